import type { Comment, CommentSubject } from '@/lib/comments';
import { timestamp } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from './app';
import { audit } from './audit/audit';
import { foundRun } from './runs/records';

const MAX_COMMENTS = 500;
const COLUMNS = { run: 'runId', review: 'reviewId' } as const;

/** Oldest first. */
export async function listComments(app: App, subject: CommentSubject): Promise<Comment[]> {
  await routineOf(app, subject);
  const where = { [COLUMNS[subject.kind]]: subject.id };
  const rows = await app.database.prisma.comment.findMany({ where, orderBy: { id: 'asc' } });
  return rows.map(({ id, author, text, createdAt }) => ({ id, author, text, created_at: createdAt.toISOString() }));
}

export async function addComment(app: App, actor: Actor, subject: CommentSubject, text: string): Promise<Comment> {
  const routine = await routineOf(app, subject);
  const column = COLUMNS[subject.kind];
  const now = Date.now();
  const id = await app.database.transaction(async (sql) => {
    const [row] = await sql.query<{ id: number }>(
      `INSERT INTO "Comment" ("${column}", author, text, "createdAt") SELECT $1::text, $2::text, $3::text, $4::timestamp
       WHERE (SELECT count(*) FROM "Comment" WHERE "${column}" = $1) < ${MAX_COMMENTS} RETURNING id`,
      [subject.id, actor.name, text, timestamp(now)],
    );
    if (!row) throw new UserError('conflict', `This ${subject.kind} has ${MAX_COMMENTS} comments, and takes no more.`);
    const detail = { routine, comment: row.id };
    await audit({ database: sql }, actor, { action: `${subject.kind}.commented`, subject: subject.id, detail });
    return row.id;
  });
  app.bus.publish({ type: 'comments' });
  return { id, author: actor.name, text, created_at: new Date(now).toISOString() };
}

/** The text is not in the audit log, so that a pasted secret can be taken back. */
export async function removeComment(app: App, actor: Actor, id: number): Promise<void> {
  const comment = await app.database.prisma.comment.findUnique({ where: { id } });
  if (!comment) throw new UserError('not-found', `There is no comment ${id}. It may have been removed already.`);
  if (comment.author !== actor.name && actor.role !== 'admin')
    throw new UserError('forbidden', `Only ${comment.author}, who wrote it, or an admin can remove this comment.`);
  const subject: CommentSubject =
    comment.runId === null ? { kind: 'review', id: comment.reviewId ?? '' } : { kind: 'run', id: comment.runId };
  const detail = { routine: await routineOf(app, subject), comment: id, author: comment.author };
  await app.database.transaction(async (sql) => {
    const removed = await sql.query('DELETE FROM "Comment" WHERE id = $1 RETURNING id', [id]);
    if (removed.length === 0) return;
    await audit({ database: sql }, actor, { action: `${subject.kind}.comment_removed`, subject: subject.id, detail });
  });
  app.bus.publish({ type: 'comments' });
}

async function routineOf({ database: { prisma } }: App, { kind, id }: CommentSubject): Promise<string> {
  const query = { where: { id }, select: { routine: true } };
  if (kind === 'run') return foundRun(id, await prisma.run.findUnique(query)).routine;
  const review = await prisma.review.findUnique(query);
  if (!review) throw new UserError('not-found', `There is no review "${id}". "routinely reviews" lists them.`);
  return review.routine;
}
