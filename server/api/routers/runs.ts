import { z } from 'zod';
import { RUN_SETS } from '@/lib/analytics/filter';
import { ENVIRONMENTS } from '@/lib/environments';
import { RUN_TRIGGERS } from '@/lib/run/filter';
import { RUN_STATUSES } from '@/lib/run/status';
import { readComparison } from '@/server/services/runs/comparison';
import { cancelRun, resumeRun, rootRunOf } from '@/server/services/runs/control';
import { followRun, readEvents, readValue } from '@/server/services/runs/follow';
import { describeRun, listRuns } from '@/server/services/runs/history';
import { foundRun } from '@/server/services/runs/records';
import { executeRun, startRun } from '@/server/services/runs/start';
import { slotWaitOf, withWaits } from '@/server/services/runs/waits';
import { placementOf } from '@/server/services/workers/placement';
import { procedureFor, router } from '../trpc';
import { healFilter } from './healing';
import {
  adHocRoutine,
  credentials,
  days,
  environment,
  inOrder,
  jsonObject,
  name,
  position,
  savedVersion,
  searchText,
} from './inputs';

const run = z.object({ id: name });

const start = z.object({
  routine: z
    .union([name, savedVersion, adHocRoutine])
    .transform((given) => (typeof given === 'string' ? { name: given } : given)),
  inputs: jsonObject.default({}),
  ...credentials,
  idempotencyKey: name.optional(),
  detach: z.boolean().optional(),
  environment: environment.optional(),
  noCache: z.boolean().optional(),
});

export const runFilter = z.object({
  status: z.enum(RUN_STATUSES).optional(),
  routine: name.optional(),
  person: name.optional(),
  trigger: z.enum(RUN_TRIGGERS).optional(),
  version: position.optional(),
  environment: z.enum(ENVIRONMENTS).optional(),
  error_type: name.optional(),
  text: searchText.optional(),
  ...days,
  behind: z.object({ set: z.enum(RUN_SETS), filter: healFilter }).optional(),
  parent: name.optional(),
  children: z.boolean().optional(),
  cursor: name.nullish(),
  limit: z.number().int().min(1).max(1_000).default(50),
});

export const runs = router({
  start: procedureFor('operator')
    .input(start)
    .mutation(async ({ ctx, input }) => ({ id: await startRun(ctx.app, ctx.actor, { ...input, trigger: ctx.via }) })),
  execute: procedureFor('operator')
    .input(start.extend({ wait: z.boolean().default(false) }))
    .mutation(({ ctx, input, signal }) => executeRun(ctx.app, ctx.actor, { ...input, trigger: ctx.via }, signal)),
  plan: procedureFor('operator')
    .input(start.omit({ idempotencyKey: true, detach: true }))
    .mutation(async ({ ctx, input }) => {
      const { planRun } = await import('@/server/services/plan/stored');
      return planRun(ctx.app, ctx.actor, { ...input, trigger: ctx.via });
    }),
  cancel: procedureFor('operator')
    .input(run)
    .mutation(({ ctx, input }) => cancelRun(ctx.app, ctx.actor, input.id)),
  resume: procedureFor('operator')
    .input(run.extend({ from: z.array(name).default([]), ...credentials }))
    .mutation(({ ctx, input }) => resumeRun(ctx.app, ctx.actor, input)),

  list: procedureFor('viewer')
    .input(runFilter.check(inOrder))
    .query(({ ctx, input }) => listRuns(ctx.app, input)),
  get: procedureFor('viewer')
    .input(run)
    .query(({ ctx, input }) => describeRun(ctx.app, input.id)),
  report: procedureFor('viewer')
    .input(run)
    .query(async ({ ctx, input }) => withWaits(ctx.app, foundRun(input.id, await ctx.app.readRun(input.id)))),
  compare: procedureFor('viewer')
    .input(z.object({ a: name.optional(), b: name }))
    .query(({ ctx, input }) => readComparison(ctx.app, input)),
  slot: procedureFor('viewer')
    .input(run)
    .query(({ ctx, input }) => slotWaitOf(ctx.app, input.id)),
  placement: procedureFor('viewer')
    .input(run)
    .query(({ ctx, input }) => placementOf(ctx.app, input.id)),
  root: procedureFor('viewer')
    .input(run)
    .query(({ ctx, input }) => rootRunOf(ctx.app, input.id)),
  events: procedureFor('viewer')
    .input(run.extend({ after: position }))
    .query(({ ctx, input }) => readEvents(ctx.app, input.id, input.after)),
  value: procedureFor('viewer')
    .input(run.extend({ hash: name }))
    .query(({ ctx, input }) => readValue(ctx.app, input.id, input.hash)),
  follow: procedureFor('viewer')
    .input(run.extend({ events: position, lines: position, wait: z.boolean() }))
    .query(({ ctx, input }) => followRun(ctx.app, input.id, input, input.wait)),
});
