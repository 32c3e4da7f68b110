import { randomUUID } from 'node:crypto';
import type { Role } from '@/lib/roles';
import type { User } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { claimGroups, claimName, requirePerson, type Tables, withNamesLocked } from './names';

type NewPerson = Pick<User, 'name' | 'email' | 'role' | 'groups' | 'displayName'>;

export interface PersonChange {
  role?: Role;
  /** Replaces their groups. */
  groups?: string[];
  email?: string;
  displayName?: string;
}

/** For what someone does on their way in, before any procedure knows them. */
export function actorOf({ name, role, groups }: User): Actor & { via: 'page' } {
  return { name, role: role as Role, kind: 'person', groups, via: 'page' };
}

/** The address counts as verified: an admin or the identity provider gave it, and its person cannot change it. */
export async function createPerson(tables: Tables, { name, email, role, groups, displayName }: NewPerson) {
  await claimName(tables, name, 'person');
  return tables.user.create({
    data: { id: randomUUID(), name, email, emailVerified: true, role, groups, displayName },
  });
}

export async function requireUnusedEmail(tables: Tables, email: string): Promise<void> {
  const holder = await tables.user.findUnique({ where: { email } });
  if (holder) throw new UserError('conflict', `${email} is already the address of "${holder.name}".`);
}

export async function changePerson(app: App, actor: Actor, who: string, change: PersonChange): Promise<string> {
  const { before, data } = await withNamesLocked(app.database, async (tables) => {
    const before = await requirePerson(tables, who);
    if (change.role && change.role !== 'admin') await stepDown(tables, before);
    if (change.email && change.email !== before.email) {
      await requireUnusedEmail(tables, change.email);
      await tables.accountLink.deleteMany({ where: { OR: [{ email: change.email }, { name: before.name }] } });
    }
    const data = { ...change, groups: change.groups && (await claimGroups(tables, change.groups)) };
    await tables.user.update({ where: { id: before.id }, data });
    return { before, data };
  });
  const changed = (['role', 'groups', 'email', 'displayName'] as const).flatMap((key) => {
    const to = data[key];
    return to === undefined || String(to) === String(before[key]) ? [] : [[key, { from: before[key], to }] as const];
  });
  if (changed.length > 0) {
    await audit(app, actor, { action: 'person.changed', subject: before.name, detail: Object.fromEntries(changed) });
  }
  return before.name;
}

/** Their sign-ins, tokens and password go with them. Their name stays in the history, and is never given again. */
export async function removePerson(app: App, actor: Actor, who: string): Promise<string> {
  const { name, role } = await withNamesLocked(app.database, async (tables) => {
    const person = await requirePerson(tables, who);
    await stepDown(tables, person);
    await tables.accountLink.deleteMany({ where: { name: person.name } });
    await tables.name.update({ where: { name: person.name }, data: { formerEmail: person.email } });
    return tables.user.delete({ where: { id: person.id } });
  });
  await audit(app, actor, { action: 'person.removed', subject: name, detail: { role } });
  return name;
}

/** The links that an admin made would let them back in, so those end with their role. */
async function stepDown(tables: Tables, { name, role }: User): Promise<void> {
  if (role !== 'admin') return;
  if ((await tables.user.count({ where: { role: 'admin' } })) === 1) {
    throw new UserError('conflict', `"${name}" is the only admin. Make someone else an admin first.`);
  }
  await tables.accountLink.deleteMany({ where: { createdBy: name } });
  await tables.verification.deleteMany();
}
