import { ownValue } from '@/lib/json';
import { mentionsSecret, type Opinion } from './opinion';
import { keysOf, placeOf } from './patch';
import { type Decision, decide, isNeverHealed } from './policy';
import type { Diagnosis, PatchOperation } from './record';
import { type Offer, proposeAsWritten } from './remedy';
import type { HealRequest } from './request';
import { isShownWhole } from './story-changes';

const MAX_PATCH_LENGTH = 8_000;
const MAX_DELAY_SECONDS = 300;
const MAX_TIMEOUT_FACTOR = 2;
const MODEL_PATCH = 'model_patch';

/** The built-in action that a change amounts to, so that `forbidden_actions` holds for a model too. */
const ACTION_ON: Record<string, string> = {
  delay_seconds: 'add_delay',
  jitter: 'add_delay',
  timeout_seconds: 'increase_timeout',
  headers: 'set_header',
  env: 'set_env',
};

/** A model only proposes. The policy of any heal decides, and beyond what the author allowed, a person does. */
export function decideOnOpinion(
  request: HealRequest,
  diagnosis: Diagnosis,
  { patch = [] }: Opinion,
  ignoreList: string[],
): Decision {
  // Its name for the error can forbid a retry, and never permits one.
  const label = diagnosis.model?.errorType ?? diagnosis.errorType;
  const errorType = isNeverHealed(label, ignoreList) ? label : diagnosis.errorType;
  const offers = patch.length > 0 ? [offerOf(request, patch)] : [];
  const decision = decide(request, { ...diagnosis, errorType, fixes: [] }, ignoreList, offers);
  if (decision.outcome === 'escalate' && errorType !== diagnosis.errorType) {
    return { ...decision, reason: `A model takes this error for ${label}. ${decision.reason}` };
  }
  if (!('remedy' in decision)) return decision;

  const { remedy, outcome } = decision;
  const refusals = remedy.patch.flatMap((operation) => refusalOf(request, operation) ?? []);
  if (refusals.length === 0) return decision;
  const rejected = [...decision.rejected, ...refusals.map((reason) => ({ action: remedy.action, reason }))];
  // Otherwise the harm could sit past the end of what a reviewer is shown.
  if (!isShownWhole(request.inputs, remedy.patch)) {
    return { outcome: 'fail', reason: "The model's patch is too long to be shown whole for review.", rejected };
  }
  if (outcome === 'ask' || outcome === 'observe') return { outcome, remedy, rejected };
  const reason = 'A model proposes a patch that goes beyond what it may change by itself.';
  return { outcome: 'propose', remedy, reason, rejected };
}

function offerOf(request: HealRequest, patch: NonNullable<Opinion['patch']>): Offer {
  const inputs = patch.map(({ path }) => path.split('/')[1] ?? '');
  const actions = [...new Set(inputs.map((input) => ownValue(ACTION_ON, input) ?? MODEL_PATCH))];
  const [only] = actions;
  const action = actions.length === 1 && (only === 'add_delay' || only === 'increase_timeout') ? only : MODEL_PATCH;
  return {
    action,
    propose() {
      const forbidden = [MODEL_PATCH, ...actions].find((each) => request.constraints.forbiddenActions.includes(each));
      if (forbidden) return { reason: `"${forbidden}" is in "forbidden_actions".` };
      if (JSON.stringify(patch).length > MAX_PATCH_LENGTH) return { reason: 'The patch is too large to review.' };
      if (request.holdsSecret(patch) || mentionsSecret(patch))
        return { reason: "A model's patch cannot place a secret." };
      if (request.hasProductionSecrets && actions.some((each) => each !== 'add_delay' && each !== 'increase_timeout'))
        return { reason: "The run holds production's secrets, so a model may change only a step's timing." };
      // A model seldom knows whether an optional input is there, and on a field "add" also replaces.
      const lenient = patch.map((each) =>
        each.op === 'replace' && isTopLevel(each) ? { ...each, op: 'add' as const } : each,
      );
      const names = [...new Set(patch.map(({ path }) => path.slice(1).replaceAll('/', '.') || 'all inputs'))];
      const [first] = patch;
      const seconds =
        action !== MODEL_PATCH && first && 'value' in first && typeof first.value === 'number' && first.value;
      return proposeAsWritten({ action, detail: seconds ? `${seconds}s` : names.join(', '), patch: lenient }, request);
    },
  };
}

const isTopLevel = ({ path }: PatchOperation): boolean => path.lastIndexOf('/') === 0;

function refusalOf({ step, earlier, inputs }: HealRequest, operation: PatchOperation): string | undefined {
  const keys = keysOf(operation.path);
  const name = keys.join('.');
  // From the step's own inputs, so that rounds do not compound.
  const own = earlier[0]?.inputs ?? inputs;
  const timeout = Number(own.timeout_seconds ?? step.timeoutSeconds);
  const bounds: Record<string, [least: number, most: number]> = {
    delay_seconds: [Number(own.delay_seconds ?? 0), MAX_DELAY_SECONDS],
    jitter: [typeof own.jitter === 'number' ? own.jitter : 0, MAX_DELAY_SECONDS],
    timeout_seconds: [timeout, timeout * MAX_TIMEOUT_FACTOR],
  };
  const bound = ownValue(bounds, name);
  if (bound) {
    const [least, most] = bound;
    const value = 'value' in operation ? operation.value : undefined;
    const fits = typeof value === 'number' && value >= least && value <= most;
    return fits ? undefined : `A model may set "${name}" only from ${least} to ${Math.max(least, most)}.`;
  }
  const allowed = step.heal ? (step.heal.allow ?? []) : [];
  return allowed.some((path) => covers(path, keys)) ? undefined : `"${name}" is not in "heal.allow".`;
}

function covers(path: string, keys: string[]): boolean {
  return placeOf(path).every((key, index) => key === keys[index]);
}
