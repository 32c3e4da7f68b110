import { z } from 'zod';
import { startOneStep } from '@/server/services/replay/step';
import { procedureFor, router } from '../trpc';
import { credentials, environment, name, position } from './inputs';

/** Without `source` or `version`, the routine's latest text. */
const draft = z.object({ name, source: z.string().optional(), version: position.optional() });

export const replay = router({
  step: procedureFor('author')
    .input(draft.extend({ step: name, run: name, environment: environment.optional(), ...credentials }))
    .mutation(async ({ ctx, input }) => ({
      id: await startOneStep(ctx.app, ctx.actor, { ...input, trigger: ctx.via }),
    })),
});
