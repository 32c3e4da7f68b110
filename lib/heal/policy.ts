import { formatDuration } from '@/lib/duration';
import type { JsonObject } from '@/lib/json';
import { patchBetween } from './patch';
import type { Diagnosis, Fix, Heal, Remedy, Verdict } from './record';
import { type Offer, type Proposal, propose } from './remedy';
import { offersOfStep, wasRepairedInVain } from './repair';
import type { HealRequest } from './request';

export type Decision = Verdict & Pick<Heal, 'rejected'>;

/** `ignoreList` holds error types, or whole families as `FAMILY.*`. */
export function isNeverHealed(errorType: string, ignoreList: string[] = []): boolean {
  const family = `${errorType.split('.')[0]}.*`;
  return ['resource.*', 'security.*', 'human.review_required', ...ignoreList].some(
    (entry) => entry === errorType || entry === family,
  );
}

/** Takes the first offer that the policy allows and that fits the attempt: a rule's fixes, then the `others`. */
export function decide(
  request: HealRequest,
  diagnosis: Diagnosis & { fixes: Fix[] },
  ignoreList: string[] = [],
  others: Offer[] = offersOfStep(request, diagnosis.errorType),
): Decision {
  const { errorType } = diagnosis;
  const ruled = diagnosis.fixes.map((fix) => ({ action: fix.action, propose: () => propose(fix, request, diagnosis) }));
  const fixes = [...ruled, ...others];
  const bar = barOf(request, errorType, ignoreList);
  if (bar) return { ...bar, rejected: fixes.map(({ action }) => ({ action, reason: bar.reason })) };

  const rejected: Heal['rejected'] = [];
  let stop: string | undefined;
  for (const fix of withDelaysLast(fixes, remediesFor(request, errorType))) {
    const proposal = request.constraints.forbiddenActions.includes(fix.action)
      ? { reason: 'It is in "forbidden_actions".' }
      : fix.propose();
    if ('reason' in proposal) {
      rejected.push({ action: fix.action, reason: proposal.reason });
      continue;
    }
    const limit = repetition(request, errorType, proposal) ?? spentAttempts(request) ?? lateness(request, proposal);
    const reason = limit ?? futility(request, errorType, proposal);
    if (!reason) return { ...verdictOn(request, proposal.remedy), rejected };
    rejected.push({ action: fix.action, reason });
    stop ??= limit;
  }
  if (!stop && remediesFor(request, errorType).length > 0) stop = 'The error came back, and no action is left for it.';
  if (stop) return { outcome: 'escalate', reason: stop, rejected };
  const reason = fixes.length > 0 ? 'No action for this error can be taken.' : 'No retry is known to cure this error.';
  return { outcome: 'fail', reason, rejected };
}

/** A delay is never spent, so one that has not helped would keep the fixes after it from ever being tried. */
function withDelaysLast(fixes: Offer[], tried: Remedy[]): Offer[] {
  const isDelay = ({ action }: Offer | Remedy): boolean => action === 'add_delay';
  return tried.some(isDelay) ? [...fixes.filter((fix) => !isDelay(fix)), ...fixes.filter(isDelay)] : fixes;
}

function barOf(
  { step, agent }: HealRequest,
  errorType: string,
  ignoreList: string[],
): Extract<Verdict, { outcome: 'escalate' | 'fail' }> | undefined {
  if (agent.kind === 'built-in' && step.agent === 'approval') {
    return { outcome: 'fail', reason: 'An approval is never healed.' };
  }
  if (isNeverHealed(errorType)) return { outcome: 'escalate', reason: `${errorType} is never healed.` };
  if (isNeverHealed(errorType, ignoreList)) return { outcome: 'escalate', reason: `${errorType} is in "ignore_list".` };
  return step.heal === false ? { outcome: 'fail', reason: 'The step says "heal: false".' } : undefined;
}

export function verdictOn(
  { step, failure, repeatable }: Pick<HealRequest, 'step' | 'failure' | 'repeatable'>,
  remedy: Remedy,
): Verdict {
  const mode = step.heal ? step.heal.mode : undefined;
  if (mode === 'ask' || mode === 'observe') return { outcome: mode, remedy };
  if (repeatable || failure.effect === 'none') return { outcome: 'retry', remedy };
  // A `heal` key vouches for repeating a step that failed, not one that may have succeeded unseen.
  if (step.heal && failure.effect !== 'unknown') return { outcome: 'retry', remedy };
  const reason = 'The step may have had an effect already. If it is safe to repeat, give it "idempotent: true".';
  return { outcome: 'propose', remedy, reason };
}

function remediesFor({ earlier }: HealRequest, errorType?: string): Remedy[] {
  return earlier.flatMap(({ heal }) =>
    heal && 'remedy' in heal && heal.errorType === (errorType ?? heal.errorType) ? heal.remedy : [],
  );
}

/** A delay is never the same repair: each one adds to the time that the other side has had to recover. */
function repetition(request: HealRequest, errorType: string, { remedy, patched }: Proposal): string | undefined {
  if (remedy.action === 'add_delay' || remedy.rung !== undefined) return undefined;
  if (remedy.repair) return wasRepairedInVain(request) ? 'The same error came back after the repair.' : undefined;
  const repairOf = ({ patch }: Remedy) => JSON.stringify(patch.filter(({ path }) => path !== '/delay_seconds'));
  const tried = remediesFor(request, errorType).filter(({ action }) => action === remedy.action);
  const isSame = (other: Remedy) => !isRepair(request.inputs, patched) || repairOf(other) === repairOf(remedy);
  return !waitsLonger(request.inputs, patched) && tried.some(isSame)
    ? 'The same repair met the same error twice.'
    : undefined;
}

function futility({ failure, inputs }: HealRequest, errorType: string, proposal: Proposal): string | undefined {
  const { remedy, patched } = proposal;
  if (remedy.repair || remedy.rung !== undefined) return undefined;
  if (errorType === 'check.failed' || failure.type === 'check.failed') {
    const given = ({ timeout_seconds: _, ...rest }: JsonObject) => rest;
    if (!isRepair(given(inputs), given(patched))) return 'A failed check is never retried with nothing changed.';
  }
  const helps = remedy.action === 'add_delay' || waitsLonger(inputs, patched) || isRepair(inputs, patched);
  return helps ? undefined : 'It would change nothing.';
}

function waitsLonger(before: JsonObject, after: JsonObject): boolean {
  return Number(after.delay_seconds ?? 0) > Number(before.delay_seconds ?? 0);
}

/** Something other than the wait differs. */
function isRepair(before: JsonObject, after: JsonObject): boolean {
  const withoutWait = ({ delay_seconds: _delay, jitter: _jitter, ...rest }: JsonObject) => rest;
  return patchBetween(withoutWait(before), withoutWait(after)).length > 0;
}

function spentAttempts(request: HealRequest): string | undefined {
  const { step, constraints } = request;
  const max = (step.heal ? step.heal.maxAttempts : undefined) ?? constraints.maxHealAttempts;
  if (remediesFor(request).length < max) return undefined;
  return `The limit of ${max} heal ${max === 1 ? 'attempt' : 'attempts'} is reached.`;
}

function lateness({ elapsedSeconds, constraints }: HealRequest, { waitSeconds }: Proposal): string | undefined {
  if (elapsedSeconds + waitSeconds <= constraints.healTimeoutSeconds) return undefined;
  const [wait, timeout] = [waitSeconds, constraints.healTimeoutSeconds].map((s) => formatDuration(s * 1000));
  return waitSeconds > 0
    ? `Waiting ${wait} would pass the "heal_timeout" of ${timeout}.`
    : `The "heal_timeout" of ${timeout} has passed.`;
}
