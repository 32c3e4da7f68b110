import { z } from 'zod';
import { WAYS } from '@/lib/audit/entry';
import { listAudit } from '@/server/services/audit/log';
import { procedureFor, router } from '../trpc';
import { days, inOrder, name, searchText } from './inputs';

export const auditFilter = z
  .object({
    person: name.optional(),
    action: name.optional(),
    subject: name.optional(),
    via: z.enum(WAYS).optional(),
    text: searchText.optional(),
    starts: z.enum(['shown', 'hidden']).optional(),
    ...days,
  })
  .check(inOrder);

export const auditPage = auditFilter.safeExtend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, 'must be the "next_cursor" of an earlier answer')
    .nullish(),
  limit: z.number().int().min(1).max(1_000).default(50),
});

export const audit = router({
  list: procedureFor('admin')
    .input(auditPage)
    .query(({ ctx, input }) => listAudit(ctx.app, input)),
});
