import { z } from 'zod';
import { PERIODS } from '@/lib/analytics/filter';
import { HEAL_RESULTS } from '@/lib/heal/facts';
import { healingReport } from '@/server/services/healing/report';
import { previewSuggestion } from '@/server/services/suggestions/fit';
import { procedureFor, router } from '../trpc';
import { days, inOrder, name } from './inputs';

function wholeNumber(min: number, max: number) {
  const message = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number<string | number>(message).int(message).min(min, message).max(max, message);
}

/** Takes text for every field, as an address gives it. */
export const healFilter = z
  .strictObject({
    ...days,
    period: z.string().pipe(z.enum(PERIODS)).optional(),
    weekday: wholeNumber(1, 7).optional(),
    hour: wholeNumber(0, 23).optional(),
    routine: name.optional(),
    step: name.optional(),
    error_type: name.optional(),
    action: name.optional(),
    result: z.string().pipe(z.enum(HEAL_RESULTS)).optional(),
    message: name.optional(),
  })
  .check(inOrder);

export const healing = router({
  report: procedureFor('viewer')
    .input(healFilter)
    .query(({ ctx, input }) => healingReport(ctx.app, input)),
  preview: procedureFor('viewer')
    .input(z.object({ id: name }))
    .query(({ ctx, input }) => previewSuggestion(ctx.app, input.id)),
});
