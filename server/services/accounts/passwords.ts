import type { User } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { folded, OWNER } from './directory';
import { findPerson, requirePerson, type Tables, withNamesLocked } from './names';
import { countersFor, countTry, deviceOf, type Visitor } from './sign-in-limits';

/** better-auth's name for the account that holds a password. */
const CREDENTIAL = 'credential';

/** Nobody has it, so better-auth refuses it, and takes as long as for a wrong password. */
const NOBODY = 'nobody@routinely.invalid';

export async function passwordHashOf(tables: Tables, name: string): Promise<string | undefined> {
  const account = await tables.account.findFirst({ where: { providerId: CREDENTIAL, user: { name } } });
  return account?.password ?? undefined;
}

export async function hasAnyPassword({ database }: App): Promise<boolean> {
  return (await database.prisma.account.count({ where: { providerId: CREDENTIAL } })) > 0;
}

/** Ends their sign-ins but `keep`, and the links that could still let someone else in as them. */
export async function storePassword(tables: Tables, { id, name }: User, password: string, keep = ''): Promise<void> {
  await tables.account.upsert({
    where: { id: `${CREDENTIAL}:${id}` },
    create: { id: `${CREDENTIAL}:${id}`, providerId: CREDENTIAL, accountId: id, userId: id, password },
    update: { password },
  });
  await tables.session.deleteMany({ where: { userId: id, id: { not: keep } } });
  await tables.accountLink.deleteMany({ where: { name } });
  if (name === OWNER) await tables.verification.deleteMany();
}

export async function changePassword(app: App, actor: Actor, password: string, current = ''): Promise<void> {
  const accounts = await app.accounts();
  const hash = await passwordHashOf(app.database.prisma, actor.name);
  if (hash) {
    const forgive = await countTry(app, [{ kind: 'device', of: `sign-in ${actor.signIn}` }]);
    if (!(await accounts.verifyPassword({ hash, password: current }))) {
      throw new UserError('invalid', 'The current password is wrong. If you forgot it, ask an admin for a reset link.');
    }
    await forgive();
  }
  const newHash = await accounts.hashPassword(password);
  await withNamesLocked(app.database, async (tables) =>
    storePassword(tables, await requirePerson(tables, actor.name), newHash, actor.signIn),
  );
  await audit(app, actor, { action: 'password.changed', subject: actor.name });
}

/** `login` is a name or an address. The answer never tells which of the two was wrong. */
export async function signInWithPassword(app: App, login: string, password: string, visitor: Visitor) {
  const person = await findPerson(app.database.prisma, login);
  const device = person ? deviceOf(app.key, person.name, visitor.deviceCookie) : undefined;
  const forgive = await countTry(app, countersFor(person?.name ?? folded(login), visitor.address, device));
  const cookies = await (await app.accounts()).signInWithPassword(person?.email ?? NOBODY, password, visitor.headers);
  if (!person || !cookies) throw new UserError('unauthenticated', 'The name or the password is wrong.');
  await forgive();
  return { person, cookies };
}
