import { z } from 'zod';
import { readTestFile, saveTestFile } from '@/server/services/files/test-file';
import { runDraftTests } from '@/server/services/routine-tests/draft';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

export const tests = router({
  read: procedureFor('viewer')
    .input(z.object({ name }))
    .query(({ ctx, input }) => readTestFile(ctx.app, input.name)),
  run: procedureFor('author')
    .input(z.object({ name, source: z.string(), tests: z.string(), mayRunPrograms: z.boolean() }))
    .mutation(({ ctx, input, signal }) => runDraftTests(ctx.app, input, signal)),
  save: procedureFor('author')
    .input(z.object({ name, text: z.string(), baseHash: z.string().nullable() }))
    .mutation(({ ctx, input }) => saveTestFile(ctx.app, ctx.actor, input)),
});
