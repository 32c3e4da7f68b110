import { UserError } from '@/server/platform/errors';
import { audit } from '../audit/audit';
import { recordDisk } from '../files/ledger';
import { changeFolder } from '../files/write';
import type { PublishRequests } from '../reviews/decide-publish';
import { type Asked, lapseStale, planOf } from './lapse';
import { liveProject, readLiveProject } from './live';
import { addPublication, ownText, writeLiveText } from './publications';
import { testedProposal } from './tests';

const lapsed = (why: string): string => `This request has lapsed. ${why} Ask again.`;

export const publishRequests: PublishRequests = {
  async show(app, review) {
    const asked: Asked = JSON.parse(review.report ?? '');
    const { hash } = asked.proposal;
    if (review.closedAt) return { hash };
    const plan = await planOf(app.database, await liveProject(app), asked);
    return { hash, refusal: typeof plan === 'string' ? lapsed(plan) : (plan.proposal.refusal ?? undefined) };
  },

  async publish(app, actor, review, { approvers, close }) {
    const asked: Asked = JSON.parse(review.report ?? '');
    const { routine: name, version, hash } = asked.proposal;
    // What a test reads, such as a script, can change while the request does not.
    const seen = await planOf(app.database, await liveProject(app), asked);
    const { refusal = null } = typeof seen === 'string' ? {} : await testedProposal(app.engine, seen);
    if (refusal) throw new UserError('conflict', refusal);
    await changeFolder(app, async (sql, dir) => {
      await close(sql);
      await recordDisk(sql, dir, name);
      const plan = await planOf(sql, await readLiveProject(app, sql, await app.project()), asked);
      if (typeof plan === 'string') throw new UserError('conflict', lapsed(plan));
      const how = { origin: 'approved', by: asked.requestedBy, approvedBy: approvers, request: review.id } as const;
      await addPublication(sql, name, plan.definitions, how);
      const detail = { version, hash, request: review.id, approvers };
      await audit({ database: sql }, actor, { action: 'routine.published', subject: name, detail });
      await writeLiveText(sql, dir, name, ownText(plan.definitions), plan.disk);
    });
    await lapseStale(app);
  },
};
