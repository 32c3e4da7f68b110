import { z } from 'zod';
import { describeArticle, explain, listArticles } from '@/server/services/healing/knowledge';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

export const knowledge = router({
  list: procedureFor('viewer')
    .input(z.object({ search: z.string().max(1_000).optional() }))
    .query(async ({ ctx, input }) => listArticles((await ctx.app.project()).healingFiles, input.search)),

  get: procedureFor('viewer')
    .input(z.object({ errorType: name }))
    .query(async ({ ctx, input }) => describeArticle(await ctx.app.project(), input.errorType)),

  /** It changes nothing, but pasted text is too long and too private for an address. */
  classify: procedureFor('viewer')
    .input(z.object({ text: z.string() }))
    .mutation(async ({ ctx, input }) => {
      const { healingFiles, settings } = await ctx.app.project();
      return explain(healingFiles, settings.ignoreList, input.text);
    }),
});
