import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { describeContext } from '@/server/services/files/check-context';
import { createRoutine, importRoutine, listExamples } from '@/server/services/files/create';
import { findSuccessor, listVersions, readVersion } from '@/server/services/files/history';
import { archiveRoutine, listArchived, renameRoutine, unarchiveRoutine } from '@/server/services/files/move';
import { readPositions, writePositions } from '@/server/services/files/positions';
import { readEditable, restoreVersion, saveRoutine } from '@/server/services/files/write';
import { procedureFor, router } from '../trpc';
import { name, position } from './inputs';

const routine = z.object({ name });
const target = routine.extend({ baseHash: z.string().nullable() });
const positions = z
  .record(z.string(), z.object({ x: z.number(), y: z.number() }))
  .refine((all) => Object.keys(all).length <= LIMITS.steps, `must not hold more than ${LIMITS.steps} steps`);

export const files = router({
  read: procedureFor('viewer')
    .input(routine)
    .query(({ ctx, input }) => readEditable(ctx.app, input.name)),
  context: procedureFor('viewer').query(({ ctx }) => describeContext(ctx.app)),
  save: procedureFor('author')
    .input(target.extend({ text: z.string() }))
    .mutation(({ ctx, input }) => saveRoutine(ctx.app, ctx.actor, input)),

  history: procedureFor('viewer')
    .input(routine.extend({ cursor: position.optional() }))
    .query(({ ctx, input }) => listVersions(ctx.app, input)),
  version: procedureFor('viewer')
    .input(routine.extend({ number: position }))
    .query(({ ctx, input }) => readVersion(ctx.app, input)),
  restore: procedureFor('author')
    .input(target.extend({ number: position }))
    .mutation(({ ctx, input }) => restoreVersion(ctx.app, ctx.actor, input)),

  examples: procedureFor('viewer').query(() => listExamples()),
  create: procedureFor('author')
    .input(routine.extend({ example: name.optional() }))
    .mutation(({ ctx, input }) => createRoutine(ctx.app, ctx.actor, input)),
  import: procedureFor('author')
    .input(routine.extend({ fileName: name, text: z.string() }))
    .mutation(({ ctx, input }) => importRoutine(ctx.app, ctx.actor, input)),
  rename: procedureFor('author')
    .input(routine.extend({ to: name }))
    .mutation(({ ctx, input }) => renameRoutine(ctx.app, ctx.actor, input)),
  successor: procedureFor('viewer')
    .input(z.object({ hash: z.hash('sha256') }))
    .query(({ ctx, input }) => findSuccessor(ctx.app, input.hash)),

  archived: procedureFor('viewer').query(({ ctx }) => listArchived(ctx.app)),
  archive: procedureFor('author')
    .input(routine)
    .mutation(({ ctx, input }) => archiveRoutine(ctx.app, ctx.actor, input.name)),
  unarchive: procedureFor('author')
    .input(routine.extend({ file: z.string() }))
    .mutation(({ ctx, input }) => unarchiveRoutine(ctx.app, ctx.actor, input)),

  positions: procedureFor('viewer')
    .input(routine)
    .query(({ ctx, input }) => readPositions(ctx.app, input.name)),
  setPositions: procedureFor('author')
    .input(routine.extend({ positions }))
    .mutation(({ ctx, input }) => writePositions(ctx.app, input.name, input.positions)),
});
