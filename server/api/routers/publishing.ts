import { z } from 'zod';
import { MAX_APPROVALS } from '@/lib/publishing/publishing';
import {
  describeProtection,
  listProtections,
  previewRollback,
  protect,
  rollBack,
  unprotect,
} from '@/server/services/publishing/protection';
import { listPublications } from '@/server/services/publishing/publications';
import { push } from '@/server/services/publishing/push';
import {
  describeRequest,
  previewRequest,
  requestPublication,
  withdrawRequest,
} from '@/server/services/publishing/requests';
import { procedureFor, router } from '../trpc';
import { name, position } from './inputs';

const MAX_FILES = 5_000;

const routine = z.object({ name });
const request = z.object({ id: name });

export const pushed = z.strictObject({
  files: z
    .record(name, z.string())
    .refine((all) => Object.keys(all).length <= MAX_FILES, `must not be more than ${MAX_FILES}`),
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}(-dirty)?$/, 'must be the hash of a commit')
    .optional(),
  prune: z.boolean().optional(),
  dryRun: z.boolean().optional(),
  request: z.boolean().optional(),
});

/** A request is a review of the kind `publish`: `reviews.decide` approves and rejects it. */
export const publishing = router({
  list: procedureFor('viewer').query(({ ctx }) => listProtections(ctx.app)),
  status: procedureFor('viewer')
    .input(routine)
    .query(({ ctx, input }) => describeProtection(ctx.app, input.name)),
  protect: procedureFor('admin')
    .input(routine.extend({ approvals: z.number().int().min(1).max(MAX_APPROVALS).optional() }))
    .mutation(({ ctx, input }) => protect(ctx.app, ctx.actor, input)),
  unprotect: procedureFor('admin')
    .input(routine)
    .mutation(({ ctx, input }) => unprotect(ctx.app, ctx.actor, input.name)),

  preview: procedureFor('viewer')
    .input(routine.extend({ version: position.optional() }))
    .query(({ ctx, input }) => previewRequest(ctx.app, ctx.actor, input)),
  request: procedureFor('author')
    .input(routine.extend({ version: position, hash: name.optional(), note: z.string().max(2_000).optional() }))
    .mutation(({ ctx, input }) => requestPublication(ctx.app, ctx.actor, input)),
  get: procedureFor('viewer')
    .input(request)
    .query(({ ctx, input }) => describeRequest(ctx.app, ctx.actor, input.id)),
  withdraw: procedureFor('author')
    .input(request)
    .mutation(({ ctx, input }) => withdrawRequest(ctx.app, ctx.actor, input.id)),

  history: procedureFor('viewer')
    .input(routine)
    .query(({ ctx, input }) => listPublications(ctx.app.database, input.name)),
  previewRollback: procedureFor('viewer')
    .input(routine.extend({ to: position }))
    .query(({ ctx, input }) => previewRollback(ctx.app, ctx.actor, input)),
  /** It needs no approvals, and can bring back what was replaced for a reason. */
  rollback: procedureFor('admin')
    .input(routine.extend({ to: position.optional(), from: position.optional() }))
    .mutation(({ ctx, input }) => rollBack(ctx.app, ctx.actor, input)),

  push: procedureFor('author')
    .input(pushed)
    .mutation(({ ctx, input }) => push(ctx.app, ctx.actor, input)),
});
