import { randomBytes } from 'node:crypto';
import { DAY_SECONDS } from '@/lib/duration';
import type { Role } from '@/lib/roles';
import type { AccountLink, User } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { folded } from './directory';
import { claimGroups, freeNameFor, requireFree, requirePerson, type Tables, validName, withNamesLocked } from './names';
import { storePassword } from './passwords';
import { actorOf, createPerson, requireUnusedEmail } from './people';
import { requirePagesUrl } from './sign-in-link';

const RESET_SECONDS = DAY_SECONDS;

export interface Invitation {
  email: string;
  name?: string;
  role: Role;
  groups: string[];
  seconds: number;
}

/** Inviting an address again replaces its earlier link. */
export async function invite(app: App, actor: Actor, { email, role, seconds, ...asked }: Invitation) {
  const pagesUrl = await requirePagesUrl(app);
  const made = await withNamesLocked(app.database, async (tables) => {
    await requireUnusedEmail(tables, email);
    await tables.accountLink.deleteMany({ where: { OR: [{ email }, { expiresAt: { lte: new Date() } }] } });
    const groups = await claimGroups(tables, asked.groups);
    const name = asked.name ? validName(asked.name) : await freeNameFor(tables, email);
    await requireFree(tables, name);
    const link = { kind: 'invitation', name, email, role, groups, createdBy: actor.name };
    return createLink(tables, pagesUrl, link, seconds);
  });
  await audit(app, actor, {
    action: 'person.invited',
    subject: made.name,
    detail: { email, role, groups: made.groups },
  });
  return made;
}

/** The old password works until the link is used. */
export async function createResetLink(app: App, actor: Actor, who: string) {
  const pagesUrl = await requirePagesUrl(app);
  const made = await withNamesLocked(app.database, async (tables) => {
    const { name, email, role, groups } = await requirePerson(tables, who);
    await tables.accountLink.deleteMany({ where: { name } });
    const link = { kind: 'reset', name, email, role, groups, createdBy: actor.name };
    return createLink(tables, pagesUrl, link, RESET_SECONDS);
  });
  await audit(app, actor, { action: 'password.reset_link_made', subject: made.name });
  return made;
}

async function createLink(
  tables: Tables,
  pagesUrl: string,
  link: Omit<AccountLink, 'hash' | 'expiresAt'>,
  seconds: number,
) {
  const token = randomBytes(32).toString('base64url');
  const expiresAt = new Date(Date.now() + seconds * 1000);
  const row = await tables.accountLink.create({ data: { ...link, hash: sha256(token), expiresAt } });
  // A browser never sends the fragment, so no proxy logs the token and no preview can use it.
  return { ...summaryOf(row), link: `${pagesUrl}/join#${token}` };
}

function summaryOf({ kind, name, email, role, groups, createdBy, expiresAt }: AccountLink) {
  return { kind, name, email, role, groups, created_by: createdBy, expires_at: expiresAt.toISOString() };
}

export async function listLinks({ database }: App) {
  const where = { expiresAt: { gt: new Date() } };
  return (await database.prisma.accountLink.findMany({ where, orderBy: { name: 'asc' } })).map(summaryOf);
}

export async function revokeLink(app: App, actor: Actor, who: string): Promise<void> {
  const where = { OR: [{ name: folded(who) }, { email: folded(who) }] };
  const { count } = await app.database.prisma.accountLink.deleteMany({ where });
  if (count === 0) throw new UserError('not-found', `There is no invitation or reset link for "${who}".`);
  await audit(app, actor, { action: 'link.revoked', subject: folded(who) });
}

async function requireLink(tables: Tables, token: string): Promise<AccountLink> {
  const link = await tables.accountLink.findUnique({ where: { hash: sha256(token), expiresAt: { gt: new Date() } } });
  if (link) return link;
  throw new UserError('not-found', 'This link was used or revoked, or it has expired. Ask an admin for a new one.');
}

export async function readLink({ database }: App, token: string) {
  return summaryOf(await requireLink(database.prisma, token));
}

/** Uses the link up: makes the person if it is an invitation, and sets their password. */
export async function acceptLink(app: App, token: string, password: string, displayName = ''): Promise<User> {
  // A wrong link must cost no hashing.
  await requireLink(app.database.prisma, token);
  const hash = await (await app.accounts()).hashPassword(password);
  const { person, link } = await withNamesLocked(app.database, async (tables) => {
    const link = await requireLink(tables, token);
    await tables.accountLink.delete({ where: { hash: link.hash } });
    const person = await (link.kind === 'reset'
      ? requirePerson(tables, link.name)
      : createPerson(tables, { ...link, displayName }));
    await storePassword(tables, person, hash);
    return { person, link };
  });
  const action = link.kind === 'reset' ? 'password.reset' : 'person.joined';
  await audit(app, actorOf(person), { action, subject: person.name, detail: { link_from: link.createdBy } });
  return person;
}
