import { z } from 'zod';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { usesEnvironments } from '@/server/services/environments';
import { listSecrets } from '@/server/services/secrets/overview';
import { removeSecret, setSecret } from '@/server/services/secrets/store';
import { procedureFor, router } from '../trpc';
import { environment, name } from './inputs';

const place = z.object({ name, environment: environment.default(DEFAULT_ENVIRONMENT) });

/** No procedure gives a value back. */
export const secrets = router({
  /** Any viewer can read the names in the routines. */
  list: procedureFor('viewer').query(({ ctx }) => listSecrets(ctx.app)),
  usesEnvironments: procedureFor('viewer').query(({ ctx }) => usesEnvironments(ctx.app)),
  set: procedureFor('admin')
    .input(place.extend({ value: z.string() }))
    .mutation(({ ctx, input }) => setSecret(ctx.app, ctx.actor, input)),
  remove: procedureFor('admin')
    .input(place)
    .mutation(({ ctx, input }) => removeSecret(ctx.app, ctx.actor, input)),
});
