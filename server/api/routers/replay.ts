import { z } from 'zod';
import { MAX_REPLAYED_RUNS } from '@/lib/replay/replay';
import { replayDraft } from '@/server/services/replay/replay';
import { startOneStep } from '@/server/services/replay/step';
import { runToTest } from '@/server/services/replay/to-test';
import { procedureFor, router } from '../trpc';
import { credentials, environment, name, position } from './inputs';

/** Without `source` or `version`, the routine's latest text. */
const draft = z.object({ name, source: z.string().optional(), version: position.optional() });

export const replay = router({
  run: procedureFor('author')
    .input(draft.extend({ last: z.number().int().min(1).max(MAX_REPLAYED_RUNS).optional() }))
    .mutation(({ ctx, input, signal }) => replayDraft(ctx.app, input, signal)),
  /** With `save`, the test is added to its routine's test file. */
  toTest: procedureFor('author')
    .input(z.object({ run: name, name: name.optional(), save: z.boolean().optional() }))
    .mutation(({ ctx, input }) => runToTest(ctx.app, ctx.actor, input)),
  step: procedureFor('author')
    .input(draft.extend({ step: name, run: name, environment: environment.optional(), ...credentials }))
    .mutation(async ({ ctx, input }) => ({
      id: await startOneStep(ctx.app, ctx.actor, { ...input, trigger: ctx.via }),
    })),
});
