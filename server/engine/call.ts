import { mapValues } from '@/lib/collections';
import { formatDuration } from '@/lib/duration';
import { textEntries } from '@/lib/json';
import { configFor } from '@/lib/routine/config';
import type { Step } from '@/lib/routine/model';
import { checkOutput } from '@/lib/routine/step-inputs';
import type { Failure, StepError } from '@/lib/run/failure';
import { runTimeoutError } from '@/lib/run/next';
import { fieldAt } from '@/lib/run/secret-fields';
import type { CacheHit } from '@/lib/run/state';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import { messageOf, outageIn } from '@/server/platform/errors';
import type { Agent, CallRequest, CallResult } from './agent';
import { cacheFor, type StepCache } from './cache';
import { Call } from './call-context';
import { failedCheck } from './checks';
import { after } from './clock';
import type { Effects } from './effects';
import { admitOutput } from './output-limit';
import { maskText, type RunContext, scopeWith } from './run-context';
import type { StepControl } from './step';
import { WorkspaceError } from './workspace/git';

export interface CallPlan {
  step: Step;
  agent: Agent;
  request: CallRequest;
  isPure: boolean;
  timeoutSeconds: number;
  control: StepControl;
  /** The agent only gives back a cached output. */
  isReuse?: boolean;
}

/** The call has not ended, and runs again from the top. */
type Halted = { halt: NonNullable<Effects['halt']> };

/** One attempt, from the agent's call to the step's checks. The failure that it returns is masked. */
export function performCall(run: RunContext, plan: CallPlan): Promise<CallResult | Halted> {
  const cache = plan.step.cacheSeconds && cacheFor(run, plan.step, withRenderedEnv(run, plan.request));
  return cache ? performCached(run, plan, cache) : perform(run, plan);
}

/** A kept output stands in for the agent, and must pass the step's checks again. */
async function performCached(
  run: RunContext,
  plan: CallPlan,
  cache: StepCache,
): Promise<(CallResult & { cached?: CacheHit }) | Halted> {
  const hit = await cache.find();
  if (hit) {
    const agent = { ...plan.agent, call: () => ({ output: hit.output }) };
    const reused = await perform(run, { ...plan, agent, isReuse: true });
    if (!('halt' in reused) && !reused.failure) {
      run.recorder.log(plan.step.id, 1, 'system', [`Reused the output of run ${hit.run}.`]);
      return { ...reused, cached: { run: hit.run, at: hit.at } };
    }
  }
  const result = await perform(run, plan);
  if (!('halt' in result) && !result.failure) await cache.keep(result.output);
  return result;
}

async function perform(run: RunContext, plan: CallPlan): Promise<CallResult | Halted> {
  const { step, control, timeoutSeconds } = plan;
  if (control.stopped) return { failure: { ...stopFailure(run), effect: 'none' } };

  const call = new Call(run, step, () => control.draining);
  const checksOutside = step.checks.some((check) => !('condition' in check));
  control.onStop = () => call.interrupt(stopFailure(run));
  // A child run is given the time-out, and keeps to it itself.
  const cancelTimeout =
    (plan.isPure || plan.request.agent.kind === 'routine') && !checksOutside
      ? undefined
      : after(timeoutSeconds * 1000, () => call.interrupt(timeoutFailure(timeoutSeconds)));

  const kept = call.keptResult();
  let result = kept === undefined ? await callAgent(run, plan, call) : { output: kept };
  const { halt } = call;
  if (!halt && !result.failure && step.checks.length > 0) {
    const { output } = result;
    // The agent's work is done. A crash during a check must not put that in doubt.
    if (checksOutside && kept === undefined && !plan.isReuse) await call.keepResult(output);
    const failure = await failedCheck(run, step, output, call).catch((error) => failureOfError(run, error));
    if (failure) result = { output, failure: call.interruption ?? failure };
  }
  cancelTimeout?.();
  control.onStop = undefined;
  call.endLog();
  if (halt) return { halt };
  if (!result.failure) return result;
  return { ...result, failure: { ...maskFailure(run, result.failure), graveSign: call.graveSign() } };
}

async function callAgent(run: RunContext, { step, agent, request }: CallPlan, call: Call): Promise<CallResult> {
  let result: CallResult;
  try {
    result = await agent.call(withRenderedEnv(run, request), call);
  } catch (error) {
    result = { failure: failureOfError(run, error) };
  }
  const settling = call.settle();
  if (settling) await settling;
  if (call.halt) return result;
  if (result.failure && call.interruption) result = { output: result.output, failure: call.interruption };

  const excess = result.output === undefined ? undefined : admitOutput(run, step, result.output);
  if (excess) result = { failure: excess };
  if (step.secretFields.length > 0) result = learnSecretFields(run, step, result, call);
  if (result.failure) return result;

  const checked = checkOutput(request.agent, result.output);
  if (checked.ok) return { output: checked.value };
  return { output: result.output, failure: { type: 'contract.output', message: checked.message } };
}

export function withRenderedEnv(run: RunContext, request: CallRequest): CallRequest {
  if (request.agent.kind !== 'program') return request;
  const scope = scopeWith(run.scope, { config: configFor(request.agent, run.snapshot.config) });
  const rendered = mapValues(request.agent.env, (template) => renderValue(template, scope));
  const env = Object.fromEntries(textEntries(rendered));
  return { ...request, agent: { ...request.agent, env } };
}

/** Where a secret field cannot be found, nobody knows what to mask, so the output is not kept. */
function learnSecretFields({ vault }: RunContext, step: Step, result: CallResult, call: Call): CallResult {
  let missing: string | undefined;
  for (const path of step.secretFields) {
    const value = fieldAt(result.output, path);
    if (value === undefined) missing ??= path;
    else vault?.learn(`${step.id}.${path}`, value);
  }
  call.releaseLog({ withOutput: missing === undefined });
  if (missing === undefined) return result;
  if (result.failure) return { failure: call.interruption ?? withoutOutput(result.failure) };
  const message = `The output has no field "${missing}", which "secret" names. The output was not kept, since it may hold the secret elsewhere.`;
  return { failure: { type: 'contract.output', message } };
}

/** A failure's message quotes what the call printed or was answered, unless the call never took place. */
function withoutOutput(failure: Failure): Failure {
  const { status, exitCode, code, type, effect } = failure;
  if (status === undefined && (effect === 'none' || code !== undefined)) return failure;
  const what = status
    ? `The answer was ${status}.`
    : exitCode
      ? `It exited with code ${exitCode}.`
      : `It failed with ${type}.`;
  return {
    ...failure,
    text: undefined,
    json: undefined,
    message: `${what} Its output is not shown, since it may hold what "secret" names.`,
  };
}

/** A lost or busy database is no fault of the step. The run is put down with nothing more written, and goes on as after a crash. */
export function failureOfError(run: RunContext, error: unknown): StepError {
  const outage = outageIn(error);
  if (run.canPark && outage && outage.reason !== 'full') run.recorder.giveUp(error);
  if (error instanceof WorkspaceError) return { type: error.type, message: error.message };
  if (error instanceof TemplateError) return { type: 'contract.template', message: error.message };
  return { type: 'code.internal', message: `Routinely met an error of its own: ${messageOf(error)}` };
}

function stopFailure({ state }: RunContext): Failure {
  const error =
    state.stopping === 'timeout' ? runTimeoutError(state) : { type: 'human.cancelled', message: 'Cancelled.' };
  return { ...error, effect: 'unknown' };
}

function timeoutFailure(seconds: number): Failure {
  return {
    type: 'process.timeout',
    message: `The step passed its time-out of ${formatDuration(seconds * 1000)}. Raise its "timeout" if it needs longer.`,
  };
}

function maskFailure(run: RunContext, failure: Failure): Failure {
  const { message, text, json } = failure;
  return {
    ...failure,
    message: maskText(run, message),
    text: text && maskText(run, text),
    json: json && (run.vault?.mask(json) ?? json),
  };
}
