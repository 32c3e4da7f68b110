import type { JsonObject } from '@/lib/json';
import { isApproval } from '@/lib/review/approval';
import type { AgentDefinition, Step } from '@/lib/routine/model';
import { prepareCall, renderInputs } from '@/lib/routine/step-inputs';
import { findEffect, RESULT_KEY, wouldContinue } from '@/lib/run/effects';
import { isElementId } from '@/lib/run/elements';
import type { Failure, StepError } from '@/lib/run/failure';
import { type Action, type Ending, nextAction } from '@/lib/run/next';
import { type Attempt, freshRuling, stepOf } from '@/lib/run/state';
import { evaluateCondition } from '@/lib/template/condition';
import { failureOfError, performCall } from './call';
import { stopChild } from './children/news';
import { openElementReviews } from './element-reviews';
import { expand, judgeRound, scopeOfStep } from './elements';
import { heal } from './healing/heal';
import { forgetRepair, repair } from './healing/repair';
import { oversize } from './output-limit';
import { errorWithoutPerson, type PauseReview } from './pauses';
import { askForApproval, closeReview, openReview } from './reviews';
import { maskText, publishStep, type RunContext } from './run-context';

const CALLS = new Set<Action['type']>(['start', 'retry', 'continue', 'repair']);

/** The driver's hold on a step that is being advanced. */
export class StepControl {
  draining = false;
  stopped = false;
  onStop: (() => void) | undefined;

  stop(): void {
    this.stopped = true;
    this.onStop?.();
  }
}

/** Carries out the reducer's decisions for one step until it ends or waits. Returns when its wait is over. */
export async function advanceStep(run: RunContext, id: string, control: StepControl): Promise<number | undefined> {
  const { state, recorder, engine, workspace } = run;
  const step = stepOf(state, id).definition;
  for (;;) {
    const action = nextAction(state, id, engine.clock.now());
    if (workspace && !workspace.folders && CALLS.has(action.type) && !control.draining && !control.stopped) {
      control.onStop = () => workspace.interrupt();
      await workspace.open(run);
      control.onStop = undefined;
      continue;
    }
    switch (action.type) {
      case 'none':
        return undefined;
      case 'wait':
        return action.until;
      case 'end':
      case 'judge': {
        const ending = action.type === 'end' ? action : step.repeat && judgeRound(run, id, step.repeat);
        if (!ending) break;
        const produces = ending.status === 'succeeded' && step.artifacts?.outputs.length && !isElementId(id);
        endStep(run, id, (produces && (await run.artifacts?.produce(step, control))) || ending);
        return undefined;
      }
      case 'ask':
        if (run.canPark) openReview(run, id, action.review, true);
        else endStep(run, id, { status: 'failed', error: action.review.error });
        break;
      case 'cut-off': {
        const failure: Failure = { message: 'Its worker stopped while the step was running.', effect: 'unknown' };
        recorder.record({ type: 'call.ended', step: id, failure });
        break;
      }
      case 'stop-child':
        await stopChild(run, id, action.child, action.stop);
        break;
      case 'refuse':
        closeReview(run, id, action.closing);
        recorder.record({ type: 'call.ended', step: id, failure: action.failure });
        break;
      case 'heal': {
        const diagnosing = heal(run, step, control, action);
        if (diagnosing) await diagnosing;
        if (diagnosing && control.draining) return engine.clock.now();
        break;
      }
      case 'repair': {
        if (control.draining || control.stopped) return engine.clock.now();
        const question = await repair(run, step, control, action.repair);
        if (question) pauseStep(run, id, question);
        break;
      }
      case 'start':
      case 'retry':
      case 'continue':
        if (run.artifacts && !control.draining && !control.stopped) {
          const error = await run.artifacts.prepare(step, control, action.type === 'start');
          if (error) return void endWithError(run, id, error);
        }
        if (control.draining || control.stopped) return engine.clock.now();
        if (action.type === 'start') await start(run, step, control);
        else if (action.type === 'retry') await attempt(run, step, control, action);
        else {
          logRepeat(run, step, action.attempt);
          await attempt(run, step, control, { ...action.attempt, isUnderWay: true });
        }
    }
  }
}

function agentOf({ snapshot }: RunContext, step: Step): AgentDefinition {
  const agent = snapshot.routine.agents[step.agent];
  if (!agent) throw new Error(`The run's snapshot has no agent "${step.agent}".`);
  return agent;
}

/** Other agents go on from where they were. These do all their work again, in the same attempt, so only the log can tell. */
function logRepeat(run: RunContext, step: Step, cutOff: Attempt): void {
  const { kind, name } = agentOf(run, step);
  const startsOver = kind === 'program' || (kind === 'built-in' && (name === 'shell' || name === 'http'));
  if (!startsOver || findEffect(cutOff, RESULT_KEY)) return;
  const text = 'Its worker stopped while the step was running. It is safe to repeat, so it runs again.';
  run.recorder.log(step.id, cutOff.number, 'system', [text]);
}

function start(run: RunContext, step: Step, control: StepControl): Promise<void> | undefined {
  const scope = scopeOfStep(run, step.id);
  if (step.if !== undefined && !step.forEach?.filters && !evaluateCondition(step.if, scope)) {
    return void endStep(run, step.id, { status: 'skipped', reason: maskText(run, `"${step.if}" is false.`) });
  }
  if (step.forEach) {
    const ending = expand(run, step, step.forEach);
    return ending && void endStep(run, step.id, ending);
  }
  if (step.repeat) return void run.recorder.record({ type: 'step.repeated', step: step.id });
  const rendered = renderInputs(step, agentOf(run, step), scope);
  const error = oversize(rendered.inputs, "The step's inputs");
  return error ? void endStep(run, step.id, { status: 'failed', error }) : attempt(run, step, control, rendered);
}

interface AttemptPlan {
  inputs: JsonObject;
  authoredHost?: string;
  /** Its start was recorded by a worker that has stopped since. */
  isUnderWay?: boolean;
}

async function attempt(run: RunContext, step: Step, control: StepControl, plan: AttemptPlan): Promise<void> {
  const { recorder, engine, state } = run;
  const { inputs, authoredHost, isUnderWay } = plan;
  const definition = agentOf(run, step);
  const prepared = run.foresight?.prepareCall(definition, inputs) ?? prepareCall(definition, inputs);
  if (!prepared.ok) {
    const failure: Failure = { type: 'contract.input', message: maskText(run, prepared.message), effect: 'none' };
    recorder.record({ type: 'call.started', step: step.id, inputs, repeatable: true });
    return recorder.record({ type: 'call.ended', step: step.id, failure });
  }

  const chance = engine.rehearsal ? 0.5 : Math.random();
  const delayMs = Math.ceil((prepared.delaySeconds + chance * prepared.jitterSeconds) * 1000);
  if (delayMs > 0 && !isUnderWay && stepOf(state, step.id).waitingUntil === undefined) {
    return recorder.record({ type: 'step.waiting', step: step.id, until: engine.clock.now() + delayMs });
  }

  const agent = engine.findAgent(definition);
  const safety = agent.safety(prepared.value);
  if (!isUnderWay) {
    const repeatable = step.idempotent || safety !== 'once';
    const continues = wouldContinue(stepOf(state, step.id), inputs) || undefined;
    recorder.record({ type: 'call.started', step: step.id, inputs, repeatable, authoredHost, continues });
  }
  const answer = freshRuling(stepOf(state, step.id))?.output;
  if (isApproval(step) && answer === undefined && run.canPark) return askForApproval(run, step.id, inputs);
  if (safety !== 'pure') await recorder.commit();

  const result = await performCall(run, {
    step,
    agent,
    request: { agent: definition, inputs: prepared.value, authoredHost, answer },
    isPure: safety === 'pure',
    timeoutSeconds: prepared.timeoutSeconds ?? step.timeoutSeconds,
    control,
  });
  if (!('halt' in result)) recorder.record({ type: 'call.ended', step: step.id, ...result });
  else if (result.halt !== 'handover') pauseStep(run, step.id, result.halt);
}

/** Puts the question of a call that threw `Parked` to a person. Where nobody can be asked, the step fails. */
function pauseStep(run: RunContext, id: string, review: PauseReview): void {
  if (run.canPark) openReview(run, id, review, true);
  else endWithError(run, id, errorWithoutPerson(review));
}

export function failStep(run: RunContext, id: string, cause: unknown): void {
  endWithError(run, id, failureOfError(run, cause));
}

function endWithError(run: RunContext, id: string, { type, message }: StepError): void {
  const error = { type, message: maskText(run, message) };
  const last = stepOf(run.state, id).attempts.at(-1);
  if (last && last.endedAt === undefined) run.recorder.record({ type: 'call.ended', step: id, failure: error });
  endStep(run, id, { status: 'failed', error });
}

function endStep(run: RunContext, id: string, { status, error, reason, review, isUnstored }: Ending): void {
  closeReview(run, id, { outcome: 'cancelled' });
  const isElement = isElementId(id);
  const heldReview = isElement && review ? { ...review, title: maskText(run, review.title) } : undefined;
  run.recorder.record({ type: 'step.ended', step: id, status, error, reason, heldReview, isUnstored });
  const step = stepOf(run.state, id);
  forgetRepair(step);
  if (isElement) return;
  if (review && run.canPark) openReview(run, id, review, false);
  if (step.elements && status === 'failed' && run.canPark) openElementReviews(run, id);
  publishStep(run.scope, step);
}
