import { readDirectory } from '@/server/services/accounts/directory';
import { procedureFor, router } from '../trpc';

export const people = router({
  directory: procedureFor('viewer').query(({ ctx }) => readDirectory(ctx.app.database)),
});
