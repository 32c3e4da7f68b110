import { z } from 'zod';
import { confirmRetention, previewPruning, pruneNow, retentionStatus } from '@/server/services/retention/policy';
import { procedureFor, router } from '../trpc';

const days = z.number().int().optional();

export const retention = router({
  status: procedureFor('viewer').query(({ ctx }) => retentionStatus(ctx.app)),
  preview: procedureFor('admin').query(({ ctx }) => previewPruning(ctx.app)),
  confirm: procedureFor('admin')
    .input(z.object({ runs: days, logs: days }))
    .mutation(({ ctx, input }) => confirmRetention(ctx.app, ctx.actor, input)),
  prune: procedureFor('admin').mutation(({ ctx, signal }) => pruneNow(ctx.app, ctx.actor, signal)),
});
