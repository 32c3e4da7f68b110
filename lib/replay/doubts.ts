import { formatDuration } from '@/lib/duration';
import type { Json } from '@/lib/json';
import { dollars } from '@/lib/plan/words';
import { teamOf } from '@/lib/routine/team-of';
import { changesBetween } from '@/lib/run/compare';
import { type RunState, type StepState, workedMs } from '@/lib/run/state';
import type { Family } from './recording';

/**
 * A recorded answer comes at once, for nothing, and from nobody. So a rehearsal cannot meet a lower limit on time or
 * spending, or an agent that only works for another. This gives the first such change that bears on the run.
 */
export function doubtBeyondRecord(real: Family, draft: Family): { step: string | null; reason: string } | undefined {
  for (const [prefix, was] of real) {
    const is = draft.get(prefix);
    if (!is) continue;
    for (const [id, step] of was.steps) {
      const again = is.steps.get(id);
      const reason = again && (shorterTimeout(step, again) ?? changedWorker(was, is, step));
      if (reason) return { step: prefix + id, reason };
    }
    const reason = lowerConstraint(was, is);
    if (reason) return { step: prefix.slice(0, -1) || null, reason };
  }
  return undefined;
}

const isNowPassed = (used: number, before = Infinity, after = Infinity): boolean => after < before && after < used;

function shorterTimeout({ definition, attempts }: StepState, { definition: { timeoutSeconds } }: StepState) {
  const ms = attempts.reduce((most, { startedAt, endedAt = startedAt }) => Math.max(most, endedAt - startedAt), 0);
  return isNowPassed(ms / 1000, definition.timeoutSeconds, timeoutSeconds)
    ? `It took ${formatDuration(ms)}, and its time-out would be ${timeoutSeconds} s.`
    : undefined;
}

function changedWorker(was: RunState, is: RunState, { definition: { agent }, attempts }: StepState) {
  const shapeOf = ({ routine }: RunState, name: string): Json =>
    JSON.parse(JSON.stringify({ ...routine.agents[name], source: null }));
  const changed = attempts
    .flatMap(({ inputs }) => teamOf(was.routine.agents, agent, inputs))
    .filter(({ name }) => name !== agent)
    .find(({ name }) => changesBetween(shapeOf(was, name), shapeOf(is, name)).length > 0);
  return changed && `"${changed.name}", which works for it, has changed.`;
}

function lowerConstraint(was: RunState, is: RunState): string | undefined {
  const [before, after] = [was.routine.constraints, is.routine.constraints];
  const ms = workedMs(was, was.work.since);
  if (isNowPassed(ms / 1000, before.timeoutSeconds, after.timeoutSeconds))
    return `The run worked for ${formatDuration(ms)}, and its time-out would be ${after.timeoutSeconds} s.`;
  if (isNowPassed(was.costUsd, before.maxCostUsd, after.maxCostUsd))
    return `The run cost ${dollars(was.costUsd)}, and would stop at ${dollars(after.maxCostUsd)}.`;
  if (isNowPassed(was.unpricedTokens, before.maxTokens, after.maxTokens))
    return `The run used ${was.unpricedTokens} tokens with no price, and would stop at ${after.maxTokens}.`;
  return undefined;
}
