import { Hono } from 'hono';
import { z } from 'zod';
import type { DecisionResult } from '@/lib/review/decision';
import { UserError } from '@/server/platform/errors';
import { readJsonBody } from '../body';
import type { Http, HttpContext } from '../http-context';
import { flag, name } from '../routers/inputs';
import { decision, decisionComment, hash, reviewFilter, reviewIds } from '../routers/reviews';
import { authorised } from '../trpc';
import { procedures } from './procedures';
import { queryOf } from './query';

/** A decision's own keys lie beside these. */
function decisionWith<Shape extends z.ZodRawShape>(shape: Shape) {
  const [plain, edit, supply, approve] = decision.options;
  const more = { comment: decisionComment, ...shape };
  return z.discriminatedUnion('action', [
    plain.extend(more),
    edit.extend(more),
    supply.extend(more),
    approve.extend(more),
  ]);
}

export const decisionBody = decisionWith({
  hash: hash.optional().describe('From the review. The decision is refused if what was shown has changed.'),
});
export const bulkDecisionBody = decisionWith({
  ids: reviewIds,
  hashes: z.record(name, hash).optional().describe('The `hash` of each review, by its id.'),
});
export const assignBody = z.strictObject({
  to: name.nullable().describe("A person's name or address, or null for nobody."),
});
export const reviewQuery = reviewFilter
  .omit({ errorType: true })
  .extend({ error_type: reviewFilter.shape.errorType, mine: flag.optional() })
  .strict();

/** The role comes first, so that a stranger learns nothing from a 400. */
function operatorsBody(c: HttpContext): Promise<unknown> {
  authorised(c.var.context.actor, 'operator');
  return readJsonBody(c.env.incoming);
}

async function decideOne(
  c: HttpContext,
  subject: { ids: string[] } | { run: string; step: string },
): Promise<DecisionResult | undefined> {
  const { comment, hash, ...decision } = decisionBody.parse(await operatorsBody(c));
  const [result] = await procedures(c).reviews.decide({ ...subject, comment, hash, decision });
  if (result?.ok === false) throw new UserError(result.code, result.message, result.problems);
  return result;
}

export const restReviews = new Hono<Http>()
  .get('/reviews', async (c) => {
    const { error_type: errorType, ...filter } = reviewQuery.parse(queryOf(c, 'limit'));
    return c.json(await procedures(c).reviews.list({ ...filter, errorType }));
  })
  .get('/reviews/:id', async (c) => c.json(await procedures(c).reviews.get(c.req.param())))
  .post('/reviews/decide', async (c) => {
    const { comment, ids, hashes, ...decision } = bulkDecisionBody.parse(await operatorsBody(c));
    return c.json({ items: await procedures(c).reviews.decide({ comment, ids, hashes, decision }) });
  })
  .post('/reviews/:id/assign', async (c) => {
    const { to } = assignBody.parse(await operatorsBody(c));
    return c.json(await procedures(c).reviews.assign({ ...c.req.param(), to }));
  })
  .post('/reviews/:id/claim', async (c) => c.json(await procedures(c).reviews.claim(c.req.param())))
  .post('/reviews/:id/decide', async (c) => c.json(await decideOne(c, { ids: [c.req.param('id')] })))
  .post('/runs/:id/steps/:step/decide', async (c) =>
    c.json(await decideOne(c, { run: c.req.param('id'), step: c.req.param('step') })),
  );
