import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { requirePerson } from './names';

export async function listSignIns({ database }: App, actor: Actor) {
  const sessions = await database.prisma.session.findMany({
    where: { user: { name: actor.name }, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'desc' },
  });
  return sessions.map(({ id, ipAddress, userAgent, createdAt }) => ({
    id,
    address: ipAddress || null,
    browser: userAgent || null,
    created_at: createdAt.toISOString(),
    is_current: id === actor.signIn,
  }));
}

export async function revokeSignIn(app: App, actor: Actor, id: string): Promise<void> {
  const { count } = await app.database.prisma.session.deleteMany({ where: { id, user: { name: actor.name } } });
  if (count === 0) throw new UserError('not-found', `You have no sign-in "${id}". It may have ended already.`);
  await audit(app, actor, { action: 'sign_in.revoked', subject: actor.name });
}

export async function signOutEverywhere(app: App, actor: Actor, who: string): Promise<number> {
  const { id, name } = await requirePerson(app.database.prisma, who);
  const { count } = await app.database.prisma.session.deleteMany({ where: { userId: id } });
  await audit(app, actor, { action: 'sign_in.revoked', subject: name, detail: { count } });
  return count;
}
