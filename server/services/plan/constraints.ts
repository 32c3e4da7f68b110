import { formatDuration } from '@/lib/duration';
import type { ConstraintCheck, CostEstimate } from '@/lib/plan/plan';
import { dollars } from '@/lib/plan/words';
import type { Constraints, Routine } from '@/lib/routine/model';
import { formatCount } from '@/lib/words';
import { describeLabels } from '@/lib/workers/labels';

/** What the routine's last runs that succeeded took. */
export interface PastRuns {
  costsUsd: number[];
  durationsMs: number[];
}

export function checkConstraints(
  { constraints, concurrency, runsOn }: Routine,
  cost: CostEstimate,
  past: PastRuns,
): ConstraintCheck[] {
  const { maxTokens, timeoutSeconds, maxHealAttempts, forbiddenActions } = constraints;
  const checks = [checkCost(constraints, cost)];
  const add = (name: string, verdict: ConstraintCheck['verdict'], detail: string) =>
    checks.push({ name, verdict, detail });
  if (cost.basis === 'unknown')
    add('max_tokens', 'unknown', `Models with no price may use ${formatCount(maxTokens, 'token')}.`);
  if (timeoutSeconds !== undefined) checks.push(checkTimeout(timeoutSeconds * 1000, past.durationsMs));
  add('max_heal_attempts', 'holds', `A step is healed ${formatCount(maxHealAttempts, 'time')} at most.`);
  if (forbiddenActions.length > 0) add('forbidden_actions', 'holds', `No heal uses ${forbiddenActions.join(', ')}.`);
  if (concurrency) {
    const others = concurrency.cancelPrevious ? 'cancels the oldest in its way' : 'waits for its turn';
    add('concurrency', 'holds', `${formatCount(concurrency.limit, 'run')} at a time: this one ${others}.`);
  }
  if (runsOn) add('runs_on', 'holds', `It waits for a worker with ${describeLabels(runsOn)}.`);
  return checks;
}

function checkCost({ maxCostUsd }: Constraints, { low_usd: low, high_usd: high }: CostEstimate): ConstraintCheck {
  const name = 'max_cost';
  const limit = dollars(maxCostUsd);
  const stop = `The run stops at ${limit}, and asks for more.`;
  if (low !== null && low > maxCostUsd)
    return { name, verdict: 'breaks', detail: `The least is ${dollars(low)}. ${stop}` };
  if (high === null) return { name, verdict: 'unknown', detail: stop };
  if (high > maxCostUsd) return { name, verdict: 'may_break', detail: stop };
  return { name, verdict: 'holds', detail: `The estimate is within ${limit}.` };
}

function checkTimeout(limitMs: number, durationsMs: number[]): ConstraintCheck {
  const name = 'timeout';
  const limit = `The run may work for ${formatDuration(limitMs)}.`;
  if (durationsMs.length === 0)
    return { name, verdict: 'unknown', detail: `${limit} No past run tells how long it takes.` };
  const longest = Math.max(...durationsMs);
  // Their waits are in these times, and do not count toward the limit.
  const verdict = longest <= limitMs ? 'holds' : 'may_break';
  return {
    name,
    verdict,
    detail: `${limit} Its last ${formatCount(durationsMs.length, 'run')} took up to ${formatDuration(longest)}.`,
  };
}
