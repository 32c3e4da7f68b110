import { warningOfReach } from '@/lib/link-reach';
import { personReport } from '@/lib/person-report';
import type { Role } from '@/lib/roles';
import { formatCount } from '@/lib/words';
import { UserError } from '@/server/platform/errors';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { givingRole } from '../sandbox-notice';
import { harmless, printJson, table } from '../terminal';

function report({ json }: CommonOptions, value: unknown, text: string): number {
  if (json) printJson(value);
  else console.log(text);
  return EXIT.succeeded;
}

/** Only the link goes to standard output. */
function reportLink(options: CommonOptions, made: { name: string; link: string; expires_at: string }): number {
  if (!options.json) console.error(`For "${made.name}". It works once, until ${made.expires_at}.`);
  const warning = warningOfReach(made.link);
  if (warning && !options.json) console.error(`warning: ${warning}`);
  return report(options, made, made.link);
}

export async function list(options: CommonOptions): Promise<number> {
  const { people } = await withClient(options, (client) => client.people.directory.query());
  const rows = people.map((each) => [each.name, each.role, each.email ?? '', each.groups.join(', ')]);
  return report(options, people.map(personReport), table([['NAME', 'ROLE', 'E-MAIL', 'GROUPS'], ...rows]));
}

export async function invite(
  email: string,
  options: CommonOptions & { role: Role; name?: string; group?: string[]; expires?: string },
): Promise<number> {
  const { role, name, group: groups, expires } = options;
  const input = { email, role, name, groups, expires };
  return reportLink(options, await givingRole(options, (client) => client.people.invite.mutate(input)));
}

export async function links(options: CommonOptions): Promise<number> {
  const open = await withClient(options, (client) => client.people.links.query());
  const rows = open.map((link) => [link.name, link.kind, link.email, link.role, link.expires_at]);
  const text = table([['NAME', 'KIND', 'E-MAIL', 'ROLE', 'EXPIRES'], ...rows]);
  return report(options, open, open.length > 0 ? text : 'No invitation or reset link is open.');
}

export async function revokeLink(person: string, options: CommonOptions): Promise<number> {
  await withClient(options, (client) => client.people.revokeLink.mutate({ person }));
  return report(options, { revoked: person }, `Revoked the link for "${harmless(person)}".`);
}

export async function set(
  person: string,
  options: CommonOptions & { role?: Role; email?: string; displayName?: string },
): Promise<number> {
  const { role, email, displayName } = options;
  if ((role ?? email ?? displayName) === undefined) {
    throw new UserError('invalid', 'Say what to change: --role, --email or --display-name.');
  }
  const name = await givingRole(options, (client) => client.people.change.mutate({ person, role, email, displayName }));
  return report(options, { changed: name }, `Changed "${name}".`);
}

export async function remove(person: string, options: CommonOptions): Promise<number> {
  const name = await withClient(options, (client) => client.people.remove.mutate({ person }));
  return report(options, { removed: name }, `Removed "${name}", with their sign-ins and personal tokens.`);
}

export async function signOut(person: string, options: CommonOptions): Promise<number> {
  const count = await withClient(options, (client) => client.people.signOut.mutate({ person }));
  return report(options, { revoked: count }, `Ended ${formatCount(count, 'sign-in')}.`);
}

export async function reset(person: string, options: CommonOptions): Promise<number> {
  return reportLink(options, await withClient(options, (client) => client.people.resetLink.mutate({ person })));
}

export async function recover(person: string, options: CommonOptions): Promise<number> {
  const made = await withClient(options, async (client) => {
    await client.people.change.mutate({ person, role: 'admin' });
    return client.people.resetLink.mutate({ person });
  });
  return reportLink(options, made);
}

export async function listGroups(options: CommonOptions): Promise<number> {
  const directory = await withClient(options, (client) => client.people.directory.query());
  const groups = directory.groups.map((name) => ({
    name,
    members: directory.people.filter((person) => person.groups.includes(name)).map((person) => person.name),
  }));
  const text = table([['NAME', 'MEMBERS'], ...groups.map(({ name, members }) => [name, members.join(', ')])]);
  const hint = 'No groups yet. Make one with "routinely groups add GROUP PERSON".';
  return report(options, groups, groups.length > 0 ? text : hint);
}

function changingGroup(change: 'add' | 'remove') {
  return async (name: string, people: string[], options: CommonOptions): Promise<number> => {
    const group = await withClient(options, (client) => client.people.changeGroup.mutate({ name, [change]: people }));
    return report(options, group, `${group.name}: ${group.members.join(', ') || 'nobody'}`);
  };
}

export const addToGroup = changingGroup('add');
export const removeFromGroup = changingGroup('remove');

export async function deleteGroup(name: string, options: CommonOptions): Promise<number> {
  await withClient(options, (client) => client.people.deleteGroup.mutate({ name }));
  return report(options, { deleted: name }, `Deleted the group "${harmless(name)}".`);
}
