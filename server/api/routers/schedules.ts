import { z } from 'zod';
import { setPaused } from '@/server/services/schedules/pause';
import { describeSchedule, listSchedules, listTicks } from '@/server/services/schedules/reports';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const one = z.object({ routine: name });

const cursor = z.iso.datetime('must be the "next_cursor" of an earlier answer').regex(/^[1-9]/, 'is too early');

export const ticksPage = z.strictObject({
  cursor: cursor.optional(),
  limit: z.number().int().min(1).max(1_000).default(50),
});

export const schedules = router({
  list: procedureFor('viewer').query(({ ctx }) => listSchedules(ctx.app)),
  get: procedureFor('viewer')
    .input(one)
    .query(({ ctx, input }) => describeSchedule(ctx.app, input.routine)),
  ticks: procedureFor('viewer')
    .input(one.extend(ticksPage.shape))
    .query(({ ctx, input }) => listTicks(ctx.app, input)),
  pause: procedureFor('operator')
    .input(one)
    .mutation(({ ctx, input }) => setPaused(ctx.app, ctx.actor, input.routine, true)),
  resume: procedureFor('operator')
    .input(one)
    .mutation(({ ctx, input }) => setPaused(ctx.app, ctx.actor, input.routine, false)),
});
