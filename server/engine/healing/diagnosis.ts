import { decideOnOpinion } from '@/lib/heal/model-patch';
import { diagnosisBy, diagnostician, type Opinion } from '@/lib/heal/opinion';
import { isNeverHealed } from '@/lib/heal/policy';
import type { Heal } from '@/lib/heal/record';
import { DIAGNOSIS_PREFIX, isRepairable } from '@/lib/heal/repair';
import type { HealRequest } from '@/lib/heal/request';
import type { JsonObject } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { clip } from '@/lib/words';
import type { CallContext } from '../agent';
import type { Call } from '../call-context';
import { callWithin } from '../nested-call';
import { maskText, type RunContext } from '../run-context';
import type { StepControl } from '../step';
import { within } from '../within';
import { afterCall, excerptOf } from './after-call';

const LIMIT = { seconds: 120, lateness: 'It gave no answer within two minutes.' };
const MAX_REASON_LENGTH = 300;

/** The model to ask, if the project names one and the rules have nothing to say. */
export function modelFor(
  { snapshot }: RunContext,
  request: HealRequest,
  { errorType, rule }: Heal,
): string | undefined {
  if (request.agent.kind === 'routine') return undefined;
  if (errorType !== 'unknown' || rule !== undefined || request.step.heal === false) return undefined;
  if (isNeverHealed(errorType, snapshot.healing.ignoreList) || isRepairable(request, errorType)) return undefined;
  return snapshot.models?.diagnosisModel;
}

/** Whatever goes wrong with the model, the rules' verdict stands. Undefined when the next worker is to go on. */
export async function diagnoseByModel(
  run: RunContext,
  step: Step,
  control: StepControl,
  { model, request, byRules }: { model: string; request: HealRequest; byRules: Heal },
): Promise<Heal | undefined> {
  const question = { key: DIAGNOSIS_PREFIX, agent: diagnostician(model), inputs: questionOf(run, request) };
  const answer = await afterCall(run, step, control, LIMIT, (call) =>
    callWithin(withoutProject(call), run.engine.findAgent, question),
  );
  const failed = (why: string): Heal => {
    const reason = `It gave no diagnosis. ${clip(maskText(run, why), MAX_REASON_LENGTH)}`;
    return { ...byRules, rejected: [...byRules.rejected, { action: 'diagnosis_model', reason }] };
  };
  // The step has failed already, so nobody is asked for more budget just to explain it.
  if ('halt' in answer) return answer.halt === 'handover' ? undefined : failed("The run's budget is spent.");
  if (answer.failure) return failed(answer.failure.message);

  const opinion = answer.output as Opinion;
  const { message, text = '' } = request.failure;
  const diagnosis = diagnosisBy(model, run.vault?.mask(opinion) ?? opinion, `${message}\n${text}`);
  return { ...diagnosis, ...decideOnOpinion(request, diagnosis, opinion, run.snapshot.healing.ignoreList) };
}

function questionOf(run: RunContext, { step, inputs, failure, earlier }: HealRequest): JsonObject {
  const { message, status = null, exitCode = null, text = '' } = failure;
  return {
    step: step.id,
    agent: step.agent,
    inputs: excerptOf(run, inputs),
    may_patch: step.heal ? (step.heal.allow ?? []) : [],
    already_tried: earlier.flatMap(({ heal }) => (heal && 'remedy' in heal ? excerptOf(run, heal.remedy.patch) : [])),
    failure: { message, status, exit_code: exitCode, output: text },
  };
}

/** Only the providers are left, so the project adds nothing to the prompt and runs nothing on its account. */
function withoutProject(call: Call): CallContext {
  const bare: CallContext = {
    ...call,
    signal: call.signal,
    routineHooks: [],
    models: call.models && { ...call.models, memory: '', hooks: [], mcpServers: {}, skills: [], notices: [] },
    within: (prefix) => within(bare, prefix),
  };
  return bare;
}
