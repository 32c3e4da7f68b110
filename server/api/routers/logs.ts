import { z } from 'zod';
import { countLines, isLogPruned, MAX_WINDOW_LINES, readLog, searchLog } from '@/server/services/runs/logs';
import { procedureFor, router } from '../trpc';
import { name, position } from './inputs';

export const logName = z.object({ id: name, step: name.optional() });

export const logs = router({
  read: procedureFor('viewer')
    .input(logName.extend({ from: position, limit: position.max(MAX_WINDOW_LINES) }))
    .query(async ({ ctx, input }) => {
      // Counted first, so that a window short of its limit never claims lines that it does not hold.
      const total = await countLines(ctx.app, input);
      const limit = Math.max(0, Math.min(input.limit, total - input.from));
      return { total, lines: await readLog(ctx.app, { ...input, limit }) };
    }),
  isPruned: procedureFor('viewer')
    .input(z.object({ id: name }))
    .query(({ ctx, input }) => isLogPruned(ctx.app, input.id)),
  search: procedureFor('viewer')
    .input(logName.extend({ text: z.string().min(1).max(1_000), after: position.default(0) }))
    .query(({ ctx, input }) => searchLog(ctx.app, input)),
});
