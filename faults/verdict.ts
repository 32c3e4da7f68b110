import type { RunEvent } from '@/lib/run/events';
import { followClaims, leftBy, type Tenure } from './claims';
import type { Effect, Evidence, Fault } from './evidence';
import { isUnsafe } from './routines';
import { afterFinish, type StepCase, stepCases, wasCaughtMidCall } from './steps';

const TAKEOVER_MS = 15_000;
export const LATE_TAKEOVERS = `runs that took over ${TAKEOVER_MS / 1000} s to move`;
const MINUTE_MS = 60_000;

export interface Verdict {
  /** What was tried. */
  counts: Record<string, number>;
  /** For each check, the cases that break it. */
  breaches: Record<string, string[]>;
}

export function judge(evidence: Evidence): Verdict {
  const { accepted, runs, effects, faults, writes } = evidence;
  const steps = stepCases(evidence);
  const stepsWhere = (isBroken: (step: StepCase) => unknown): string[] =>
    steps.filter(isBroken).map(({ name }) => name);
  const stored = new Set(runs.map(({ id }) => id));
  const { tenures, strays } = followClaims(writes);
  const takeovers = takeoversIn(faults, tenures);
  const ticks = groupBy(effects, ({ step, tag }) => step === 'unsafe-tick' && tag);
  const asked = new Set(accepted);

  const counts = {
    ...Object.fromEntries([...groupBy(faults, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])),
    'runs accepted': accepted.length,
    'runs, with children and ticks': runs.length,
    'side effects': effects.length,
    'safe steps repeated': stepsWhere(({ step, effects }) => !isUnsafe(step) && effects.length > 1).length,
    'unsafe steps put to a person': runs.flatMap(({ events }) => events).filter(isCutOff).length,
    'calls caught by a freeze, made on waking': stepsWhere((step) => wasCaughtMidCall(step, evidence)).length,
    ticks: ticks.size,
    'takeovers timed': takeovers.length,
    'slowest takeover, ms': Math.round(Math.max(0, ...takeovers.map(({ ms }) => ms))),
  };
  const breaches = {
    'accepted runs lost': accepted.filter((id) => !stored.has(id)),
    'runs left open, or failed': runs
      .filter(({ status }) => status !== 'succeeded')
      .map(({ id, routine, status }) => `${id} of ${routine} is ${status}`),
    'runs doubled': [
      ...runs
        .filter(({ id, routine, caller }) => !asked.has(id) && !caller && !routine.startsWith('tick'))
        .map(({ id }) => id),
      ...keysOfSeveral(groupBy(runs, ({ caller }) => caller)),
    ],
    'finished steps repeated': stepsWhere(
      (step) =>
        step.starts.length > (step.finish?.starts ?? step.starts.length) ||
        afterFinish(step).length > Number(wasCaughtMidCall(step, evidence)),
    ),
    'unsafe steps repeated without a person': stepsWhere(
      ({ step, starts, effects, refusals, retries }) =>
        isUnsafe(step) && Math.max(starts.length - refusals, effects.length) > 1 + retries,
    ),
    'side effects with no committed start': stepsWhere(
      ({ step, effects, starts, handovers }) => effects.length > starts.length + (isUnsafe(step) ? 0 : handovers),
    ),
    'outputs with no side effect': stepsWhere(
      ({ finish, effects }) => finish && !effects.some(({ receipt }) => receipt === finish.receipt),
    ),
    'ticks doubled': keysOfSeveral(
      new Map([...ticks].map(([tick, made]) => [tick, [...new Set(made.map(({ run }) => run))]])),
    ),
    'ticks left out': gapsIn([...ticks.keys()]),
    'concurrency limits passed': overlapsIn(steps),
    'writes without the claim': strays.map(({ run, by }) => `${by} wrote to run ${run}`),
    'commands that outlived their worker': evidence.survivors,
    'processes that ended by themselves': evidence.crashes,
    [LATE_TAKEOVERS]: takeovers
      .filter(({ ms }) => ms > TAKEOVER_MS)
      .map(({ what, ms }) => `${what}: ${Math.round(ms)} ms`),
  };
  return { counts, breaches };
}

function isCutOff(event: RunEvent): boolean {
  return event.type === 'review.opened' && event.review.error?.type === 'outcome.unknown';
}

/** From a kill or a freeze until the next process takes the run. Nothing can move while Postgres is away, so such a takeover is not timed. */
function takeoversIn(faults: Fault[], tenures: Tenure[]): { what: string; ms: number }[] {
  const outages = faults.filter(({ victim }) => !victim);
  return faults.flatMap(({ victim, at, until = Number.POSITIVE_INFINITY }) =>
    leftBy(victim, tenures).flatMap(({ run, movedAt = 0 }) => {
      const metOutage = outages.some((outage) => outage.at < movedAt && (outage.until ?? movedAt) > at);
      return movedAt < at || movedAt > until || metOutage ? [] : { what: `run ${run} of ${victim}`, ms: movedAt - at };
    }),
  );
}

/** Each tick is a routine's name and an instant. */
function gapsIn(ticks: string[]): string[] {
  return ticks
    .sort()
    .filter((tick, index) => {
      const [routine, instant = ''] = tick.split(' ');
      const [nextRoutine, next = ''] = ticks[index + 1]?.split(' ') ?? [];
      return routine === nextRoutine && Date.parse(next) - Date.parse(instant) > MINUTE_MS;
    })
    .map((tick) => `after ${tick}`);
}

/** Only the calls that gave an output count: the sink goes on with one whose worker is gone. */
function overlapsIn(steps: StepCase[]): string[] {
  const calls = steps
    .filter(({ step }) => step === 'safe-alone')
    .flatMap(({ effects, finish }) => effects.filter(({ receipt }) => receipt === finish?.receipt));
  const overlap = (one: Effect, other: Effect): boolean =>
    one.tag === other.tag && one.at < other.at && other.at < (one.until ?? 0);
  return calls.flatMap((one) => calls.filter((other) => overlap(one, other)).map(({ run }) => `${one.run} and ${run}`));
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string | false | null | undefined): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key) groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
}

function keysOfSeveral(groups: Map<string, unknown[]>): string[] {
  return [...groups].filter(([, { length }]) => length > 1).map(([key]) => key);
}
