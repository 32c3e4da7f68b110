import type { Role } from '@/lib/roles';
import { formatCount } from '@/lib/words';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { givingRole } from '../sandbox-notice';
import { harmless, printJson, table } from '../terminal';

export async function createToken(
  name: string,
  options: CommonOptions & { role: Role; expires?: string },
): Promise<number> {
  const { role, expires } = options;
  const token = await givingRole(options, (client) => client.tokens.create.mutate({ name, role, expires }));
  if (options.json) printJson({ name, role, token });
  else console.log(token);
  return EXIT.succeeded;
}

export async function listTokens(options: CommonOptions): Promise<number> {
  const tokens = await withClient(options, (client) => client.tokens.list.query());
  const rows = tokens.map(({ id, name, role, person, last_used_at, expires_at }) => [
    harmless(name),
    role,
    person ?? '',
    last_used_at ?? 'never',
    expires_at ?? 'never',
    id,
  ]);
  if (options.json) printJson(tokens);
  else if (rows.length > 0) console.log(table([['NAME', 'ROLE', 'PERSON', 'LAST USED', 'EXPIRES', 'ID'], ...rows]));
  else console.log('No tokens yet. Make one with "routinely token create NAME".');
  return EXIT.succeeded;
}

export async function revokeToken(name: string, options: CommonOptions): Promise<number> {
  const count = await withClient(options, (client) => client.tokens.revoke.mutate({ name }));
  if (options.json) printJson({ name, revoked: count });
  else console.log(`Revoked ${formatCount(count, 'token')}.`);
  return EXIT.succeeded;
}
