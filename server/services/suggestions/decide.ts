import type { Sql } from '@/server/platform/database/database';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { readAndRecord } from '../files/ledger';
import { changeFolder, overwrite } from '../files/write';
import { closeReview } from '../reviews/close';
import { editOf, fitEdit } from './fit';

/** Closes an open suggestion. The caller has checked the role. Throws a `UserError`, such as when another was first. */
export async function decideSuggestion(
  app: App,
  actor: Actor,
  review: Review,
  { action, comment }: { action: 'accept' | 'reject'; comment?: string },
): Promise<void> {
  const close = (sql: Sql) => closeReview(sql, review.id, { outcome: action, by: actor.name, comment });
  await (action === 'accept' ? apply(app, actor, review, close) : close(app.database));
  app.bus.publish({ type: 'reviews' });
}

/** The review closes in the transaction that saves the version, so a refusal leaves it open. */
async function apply(app: App, actor: Actor, review: Review, close: (sql: Sql) => Promise<void>): Promise<void> {
  const { routine, step, report } = review;
  const edit = editOf(JSON.parse(report ?? ''));
  const project = await app.project();
  const misfit = (why: string) => new UserError('conflict', `The suggestion no longer fits. ${why}`);
  await changeFolder(app, async (sql, dir) => {
    await close(sql);
    const disk = await readAndRecord(sql, dir, routine);
    if (disk.state === 'missing') throw misfit(`There is no routine "${routine}" any more.`);
    if (disk.state === 'unreadable') throw misfit(disk.fault);
    const fitted = fitEdit(project, disk.file, disk.text, step, edit);
    if (fitted.refusal !== undefined) throw misfit(fitted.refusal);
    const saved = await overwrite(sql, dir, routine, disk, fitted.text, { origin: 'saved', author: actor.name });
    if (saved.state !== 'text' || saved.text !== fitted.text) {
      throw new UserError('conflict', `${disk.file} changed just now, and was left as it is. Try again.`);
    }
  });
}
