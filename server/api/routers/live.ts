import { TRPCError } from '@trpc/server';
import type { Actor } from '@/server/services/app';
import { watchChanges } from '@/server/services/changes';
import { authorised, procedureFor, router } from '../trpc';

const CHECK_ACCESS_MS = 3_000;

export const live = router({
  /** Ends soon after its token is revoked, its sign-in ends or its person's role changes. */
  changes: procedureFor('viewer').subscription(async function* ({ ctx, signal }) {
    const changed = new AbortController();
    let actor: Actor | undefined = ctx.actor;
    const timer = setInterval(async () => {
      // A database that does not answer has revoked nothing.
      if (ctx.identifyAgain) actor = await ctx.identifyAgain().catch(() => actor);
      if (actor?.role !== ctx.actor.role) changed.abort();
    }, CHECK_ACCESS_MS);
    try {
      yield* watchChanges(ctx.app.bus, AbortSignal.any(signal ? [signal, changed.signal] : [changed.signal]));
    } finally {
      clearInterval(timer);
    }
    if (!changed.signal.aborted) return;
    const { role } = authorised(actor, 'viewer');
    throw new TRPCError({ code: 'FORBIDDEN', message: `Your role is now "${role}". Connect again.` });
  }),
});
