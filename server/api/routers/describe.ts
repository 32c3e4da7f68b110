import { z } from 'zod';
import { MAX_WISH_LENGTH, MAX_WISHES } from '@/lib/describe/rounds';
import { hasProvider } from '@/server/services/describe/ask-model';
import { playRound } from '@/server/services/describe/round';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const round = z.object({
  file: name,
  text: z.string(),
  wishes: z.array(z.string().trim().min(1).max(MAX_WISH_LENGTH)).min(1).max(MAX_WISHES),
  retry: z.object({ fault: z.string().max(1_000).optional() }).optional(),
});

export const describe = router({
  hasProvider: procedureFor('author').query(({ ctx }) => hasProvider(ctx.app)),
  round: procedureFor('author')
    .input(round)
    .mutation(({ ctx, input, signal }) => playRound(ctx.app, input, signal)),
});
