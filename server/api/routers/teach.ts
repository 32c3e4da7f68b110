import { z } from 'zod';
import { audit } from '@/server/services/audit/audit';
import { draftFromFix, previewRule, saveRule } from '@/server/services/healing/teach';
import { markIdempotent, readIdempotence } from '@/server/services/reviews/idempotent-step';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const fixedStep = z.object({ run: name, step: name });
const namedStep = z.object({ routine: name, step: name });

export const teach = router({
  draft: procedureFor('author')
    .input(fixedStep)
    .query(({ ctx, input }) => draftFromFix(ctx.app, input)),
  /** It changes nothing, but a rule's text does not fit in an address. */
  preview: procedureFor('author')
    .input(fixedStep.extend({ text: z.string() }))
    .mutation(({ ctx, input }) => previewRule(ctx.app, input)),
  save: procedureFor('author')
    .input(z.object({ name: z.string(), text: z.string() }))
    .mutation(async ({ ctx, input }) => {
      const saved = await saveRule(ctx.app, ctx.actor, input);
      await audit(ctx.app, ctx.actor, { action: 'rule.saved', subject: saved.file });
      return saved;
    }),

  idempotence: procedureFor('viewer')
    .input(namedStep)
    .query(({ ctx, input }) => readIdempotence(ctx.app, input)),
  markIdempotent: procedureFor('author')
    .input(namedStep.extend({ baseHash: z.string() }))
    .mutation(({ ctx, input }) => markIdempotent(ctx.app, ctx.actor, input)),
});
