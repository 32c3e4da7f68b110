import type { ReviewSummary } from '@/lib/review/review';
import { refusalToVote } from '@/lib/review/voting';
import { UserError } from '@/server/platform/errors';
import { folded } from '../accounts/directory';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { alreadyClosed, readReview, summaryOf } from './list';
import { readVoters } from './votes';

/** Gives a review to a person, by name or address, or to nobody. */
export function assignReview(app: App, actor: Actor, id: string, to: string | null): Promise<ReviewSummary> {
  return handOver(app, actor, id, to, false);
}

/** Takes a review that nobody has. Of two who claim it at once, the second is told who was first. */
export function claimReview(app: App, actor: Actor, id: string): Promise<ReviewSummary> {
  return handOver(app, actor, id, actor.name, true);
}

async function handOver(
  app: App,
  actor: Actor,
  id: string,
  to: string | null,
  isClaim: boolean,
): Promise<ReviewSummary> {
  const row = await readReview(app, id);
  const people = (await readVoters(app)).filter(({ kind }) => kind === 'person');
  const able = people.filter((person) => !refusalToVote(row, person, 'approve'));
  const person = to === null ? undefined : able.find(({ name, email }) => [name, email].includes(folded(to)));
  if (to !== null && !person) {
    const others = able.length > 0 ? `These people can: ${able.map(({ name }) => name).join(', ')}.` : 'Nobody can.';
    throw new UserError('invalid', `"${to}" is not a person who can decide this review. ${others}`);
  }

  const assignee = person?.name ?? null;
  const rivals = able.map(({ name }) => name).filter((name) => isClaim && name !== assignee);
  const { count } = await app.database.prisma.review.updateMany({
    where: { id, closedAt: null, OR: [{ assignee: null }, { assignee: { notIn: rivals } }] },
    data: { assignee, assignedBy: actor.name },
  });
  const after = await readReview(app, id);
  if (count === 0) {
    if (after.closedAt) throw alreadyClosed(after);
    throw new UserError(
      'conflict',
      `${after.assignee} has this review already. To take it over, assign it to yourself.`,
    );
  }
  await audit(app, actor, { action: 'review.assigned', subject: id, detail: { routine: row.routine, to: assignee } });
  app.bus.publish({ type: 'reviews' });
  return summaryOf(after);
}
