import { z } from 'zod';
import { listEntries } from '@/server/services/library/catalog';
import { installEntry, previewEntry } from '@/server/services/library/install';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const entry = z.object({ name });

export const library = router({
  list: procedureFor('viewer').query(() => listEntries()),
  get: procedureFor('viewer')
    .input(entry)
    .query(({ ctx, input }) => previewEntry(ctx.app, input.name)),
  install: procedureFor('author')
    .input(entry)
    .mutation(({ ctx, input }) => installEntry(ctx.app, ctx.actor, input.name)),
});
