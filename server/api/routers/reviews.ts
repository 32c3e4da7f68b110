import { z } from 'zod';
import type { Json } from '@/lib/json';
import { MAX_BULK, MAX_HASHES } from '@/lib/review/decision';
import { REVIEW_KINDS } from '@/lib/review/review';
import { UserError } from '@/server/platform/errors';
import { assignReview, claimReview } from '@/server/services/reviews/assign';
import { decideReviews, decideStep } from '@/server/services/reviews/decide';
import { describeReview, describeStep } from '@/server/services/reviews/detail';
import { hashesOfReviews } from '@/server/services/reviews/hashes';
import { countMyReviews, listReviews } from '@/server/services/reviews/list';
import { procedureFor, router } from '../trpc';
import { credentials, jsonObject, name, position } from './inputs';

const MAX_COMMENT_LENGTH = 4_000;

export const decision = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal(['retry', 'skip', 'fail', 'accept', 'reject']) }),
  z.strictObject({ action: z.literal('edit'), inputs: jsonObject }),
  z.strictObject({
    action: z.literal('supply'),
    output: z.custom<Json>((value) => value !== undefined, 'is required'),
  }),
  z.strictObject({ action: z.literal('approve'), values: jsonObject.optional() }),
]);

export const reviewFilter = z.object({
  state: z.enum(['open', 'closed']).default('open'),
  mine: z.boolean().optional(),
  kind: z.enum(REVIEW_KINDS).optional(),
  routine: name.optional(),
  step: name.optional(),
  errorType: name.optional(),
  run: name.optional(),
  cursor: name.nullish(),
  limit: z.number().int().min(1).max(1_000).default(50),
});

export const hash = z.string().regex(/^[0-9a-f]{64}$/, 'must be the 64 characters of a review\'s "hash"');

export const reviewIds = z.array(name).min(1).max(MAX_BULK);
export const decisionComment = z
  .string()
  .max(MAX_COMMENT_LENGTH)
  .transform((text) => text.replaceAll('\0', '').trim().toWellFormed())
  .optional();

/** Names reviews by `ids`, or a step by `run` and `step`. */
const request = z.object({
  ids: reviewIds.optional(),
  run: name.optional(),
  step: name.optional(),
  seen: position.optional(),
  /** Of what was shown: `hash` for one review or step, and `hashes` by id for several. */
  hash: hash.optional(),
  hashes: z.record(name, hash).optional(),
  decision,
  comment: decisionComment,
  ...credentials,
});

export const reviews = router({
  list: procedureFor('viewer')
    .input(reviewFilter)
    .query(({ ctx, input }) => listReviews(ctx.app, ctx.actor, input)),
  /** Of the open reviews that wait for the caller. */
  count: procedureFor('viewer').query(({ ctx }) => countMyReviews(ctx.app, ctx.actor)),
  get: procedureFor('viewer')
    .input(z.union([z.object({ id: name }), z.object({ run: name, step: name })]))
    .query(({ ctx: { app, actor }, input }) =>
      'id' in input ? describeReview(app, actor, input.id) : describeStep(app, actor, input.run, input.step),
    ),
  hashes: procedureFor('operator')
    .input(z.object({ ids: z.array(name).max(MAX_HASHES) }))
    .query(({ ctx, input }) => hashesOfReviews(ctx.app, input.ids)),
  /** Answers with one result for each review or step. */
  decide: procedureFor('operator')
    .input(request)
    .mutation(async ({ ctx: { app, actor }, input: { ids, run, step, seen, hash, hashes, ...request } }) => {
      if (ids && !run && !step) return decideReviews(app, actor, ids, request, hashesOf(ids, hash, hashes));
      if (!ids && !hashes && run && step) return [await decideStep(app, actor, run, { step, seen, hash }, request)];
      throw new UserError('invalid', 'Give either "ids", or "run" and "step".');
    }),
  /** `to` is a person's name or address, or null for nobody. */
  assign: procedureFor('operator')
    .input(z.object({ id: name, to: name.nullable() }))
    .mutation(({ ctx, input }) => assignReview(ctx.app, ctx.actor, input.id, input.to)),
  claim: procedureFor('operator')
    .input(z.object({ id: name }))
    .mutation(({ ctx, input }) => claimReview(ctx.app, ctx.actor, input.id)),
});

/** A misspelt id must not leave its review unbound. */
function hashesOf(ids: string[], hash?: string, hashes?: Record<string, string>): Record<string, string> | undefined {
  if (hash) return Object.fromEntries(ids.map((id) => [id, hash]));
  const unbound = hashes && ids.find((id) => !Object.hasOwn(hashes, id));
  if (unbound)
    throw new UserError('invalid', `"hashes" has none for "${unbound}". Give one for each id, or leave it out.`);
  return hashes;
}
