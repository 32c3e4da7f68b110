import { z } from 'zod';
import { describeRoutine, listRoutines } from '@/server/services/routines';
import { procedureFor, router } from '../trpc';
import { adHocRoutine, name, savedVersion } from './inputs';

export const routines = router({
  list: procedureFor('viewer').query(({ ctx }) => listRoutines(ctx.app)),
  get: procedureFor('viewer')
    .input(z.union([savedVersion, z.object({ name })]))
    .query(({ ctx, input }) => describeRoutine(ctx.app, input)),
  // It changes nothing, but a query would carry the text in its URL.
  check: procedureFor('author')
    .input(adHocRoutine)
    .mutation(({ ctx, input }) => describeRoutine(ctx.app, input)),
});
