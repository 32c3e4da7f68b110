import { listWorkers } from '@/server/services/workers/list';
import { procedureFor, router } from '../trpc';

export const workers = router({
  list: procedureFor('viewer').query(({ ctx }) => listWorkers(ctx.app)),
});
