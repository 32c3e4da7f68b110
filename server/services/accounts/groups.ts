import { didYouMean } from '@/lib/routine/suggest';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { folded } from './directory';
import { claimName, requirePerson, type Tables, validName, withNamesLocked } from './names';

export interface GroupChange {
  add?: string[];
  remove?: string[];
}

/** Makes the group if it is new, unless people are only taken out. Gives its members. */
export async function changeGroup(app: App, actor: Actor, text: string, { add = [], remove = [] }: GroupChange) {
  const name = validName(text);
  const members = await withNamesLocked(app.database, async (tables) => {
    if (add.length === 0 && remove.length > 0) await requireGroup(tables, name);
    await claimName(tables, name, 'group');
    for (const who of [...add, ...remove]) {
      const person = await requirePerson(tables, who);
      const others = person.groups.filter((group) => group !== name);
      const groups = remove.includes(who) ? others : [...others, name].sort();
      await tables.user.update({ where: { id: person.id }, data: { groups } });
    }
    const people = await tables.user.findMany({ where: { groups: { has: name } }, orderBy: { name: 'asc' } });
    return people.map((person) => person.name);
  });
  await audit(app, actor, { action: 'group.changed', subject: name, detail: { added: add, removed: remove } });
  return { name, members };
}

export async function deleteGroup(app: App, actor: Actor, text: string): Promise<void> {
  const name = folded(text);
  await withNamesLocked(app.database, async (tables) => {
    await requireGroup(tables, name);
    await tables.$executeRaw`UPDATE "User" SET groups = array_remove(groups, ${name}) WHERE ${name} = ANY(groups)`;
    await tables.$executeRaw`UPDATE "AccountLink" SET groups = array_remove(groups, ${name})`;
    await tables.name.delete({ where: { name } });
  });
  await audit(app, actor, { action: 'group.deleted', subject: name });
}

export async function groupNames(tables: Tables): Promise<string[]> {
  return (await tables.name.findMany({ where: { kind: 'group' }, orderBy: { name: 'asc' } })).map(({ name }) => name);
}

async function requireGroup(tables: Tables, name: string): Promise<void> {
  const names = await groupNames(tables);
  if (!names.includes(name)) throw new UserError('not-found', `There is no group "${name}".${didYouMean(name, names)}`);
}
