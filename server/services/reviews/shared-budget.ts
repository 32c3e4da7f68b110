import type { Decision } from '@/lib/review/decision';
import type { Pause } from '@/lib/run/pause';
import type { App } from '../app';

type BudgetPause = Extract<Pause, { type: 'budget' }>;

const OPEN_IN_FAMILY = `
  SELECT DISTINCT v.id, v."runId", v.step FROM "RunAccount" own
  JOIN "RunAccount" other ON other."rootId" = own."rootId" AND other."runId" <> own."runId"
  JOIN "Review" v ON v."runId" = other."runId" AND v.kind = 'budget' AND v."closedAt" IS NULL
  WHERE own."runId" = $1`;

export async function budgetPauseOf(app: App, run: string, step: string): Promise<BudgetPause | undefined> {
  const pause = (await app.readRun(run))?.state.steps.get(step)?.review?.pause;
  return pause?.type === 'budget' ? { ...pause, run: pause.run ?? run } : undefined;
}

/** The reviews in other runs of the family that ask for the budget that was just raised, and the answer to them. */
export async function alikeInFamily(app: App, run: string, raised: BudgetPause, decision: Decision) {
  const given = decision.action === 'approve' ? decision.values : undefined;
  const values = { [raised.unit]: given?.[raised.unit] ?? raised.suggested };
  const alike = [];
  for (const review of await app.database.query<{ id: string; runId: string; step: string }>(OPEN_IN_FAMILY, [run])) {
    const pause = await budgetPauseOf(app, review.runId, review.step);
    if (pause?.run === raised.run && pause?.unit === raised.unit) alike.push(review);
  }
  return { alike, decision: { action: 'approve', values } satisfies Decision };
}
