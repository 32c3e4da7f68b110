import { didYouMean } from '@/lib/routine/suggest';
import type { Database } from '@/server/platform/database/database';
import type { Prisma, User } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import { folded } from './directory';

export type Tables = Prisma.TransactionClient;
type Kind = 'person' | 'group' | 'service';

const MAX_LENGTH = 64;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u;
const HOLDERS: Record<string, string> = { person: 'a person', group: 'a group', service: 'a service token' };

/** Changes to people take turns across servers, so that two cannot take one name or remove the last two admins. */
export function withNamesLocked<Result>(
  { prisma }: Database,
  work: (tables: Tables) => Promise<Result>,
): Promise<Result> {
  return prisma.$transaction(
    async (tables) => {
      await tables.$executeRaw`LOCK TABLE "Name" IN EXCLUSIVE MODE`;
      return work(tables);
    },
    { maxWait: 30_000, timeout: 30_000 },
  );
}

export function validName(text: string): string {
  const name = folded(text);
  if (NAME.test(name) && name.length <= MAX_LENGTH) return name;
  throw new UserError(
    'invalid',
    `"${text}" cannot be a name. Use up to ${MAX_LENGTH} letters, digits, ".", "_" and "-", starting with a letter or a digit.`,
  );
}

async function holderOf(tables: Tables, name: string): Promise<string | undefined> {
  const taken = await tables.name.findUnique({ where: { name } });
  if (taken) return taken.formerEmail ? 'a person who was removed' : HOLDERS[taken.kind];
  const invited = await tables.accountLink.findFirst({ where: { name, expiresAt: { gt: new Date() } } });
  return invited ? 'someone who is invited' : undefined;
}

export async function requireFree(tables: Tables, name: string): Promise<void> {
  const holder = await holderOf(tables, name);
  if (holder) throw new UserError('conflict', `The name "${name}" belongs to ${holder}. Choose another.`);
}

/** A group or a service may claim its own name again. */
export async function claimName(tables: Tables, name: string, kind: Kind): Promise<void> {
  if (kind !== 'person' && (await tables.name.count({ where: { name, kind } }))) return;
  await requireFree(tables, name);
  await tables.name.create({ data: { name, kind } });
}

/** Makes the groups that do not exist yet. */
export async function claimGroups(tables: Tables, names: string[]): Promise<string[]> {
  const groups = [...new Set(names.map(validName))].sort();
  for (const group of groups) await claimName(tables, group, 'group');
  return groups;
}

/** `dev` for dev@example.com, or else `dev2`. */
export async function freeNameFor(tables: Tables, email: string): Promise<string> {
  const stem = /[a-z\d][\w.-]{0,39}/.exec(email)?.[0] ?? 'person';
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}${number}`;
    if (!(await holderOf(tables, name))) return name;
  }
}

export function findPerson(tables: Tables, nameOrEmail: string): Promise<User | null> {
  const text = folded(nameOrEmail);
  return tables.user.findFirst({ where: { OR: [{ name: text }, { email: text }] } });
}

export async function requirePerson(tables: Tables, nameOrEmail: string): Promise<User> {
  const person = await findPerson(tables, nameOrEmail);
  if (person) return person;
  const names = (await tables.user.findMany({ select: { name: true } })).map(({ name }) => name);
  throw new UserError('not-found', `There is no person "${nameOrEmail}".${didYouMean(nameOrEmail, names)}`);
}
