import { z } from 'zod';
import { MAX_COMMENT_LENGTH } from '@/lib/comments';
import { addComment, listComments, removeComment } from '@/server/services/comments';
import { procedureFor, router } from '../trpc';
import { name, position } from './inputs';

const subject = z.object({ kind: z.enum(['run', 'review']), id: name });

export const commentText = z
  .string()
  .max(MAX_COMMENT_LENGTH, `must not be longer than ${MAX_COMMENT_LENGTH} characters`)
  .transform((given) => given.replaceAll('\0', '').replaceAll('\r\n', '\n').trim().toWellFormed())
  .refine((given) => given !== '', 'must not be empty');

export const comments = router({
  list: procedureFor('viewer')
    .input(subject)
    .query(({ ctx, input }) => listComments(ctx.app, input)),
  add: procedureFor('operator')
    .input(subject.extend({ text: commentText }))
    .mutation(({ ctx, input }) => addComment(ctx.app, ctx.actor, input, input.text)),
  remove: procedureFor('operator')
    .input(z.object({ id: position }))
    .mutation(({ ctx, input }) => removeComment(ctx.app, ctx.actor, input.id)),
});
