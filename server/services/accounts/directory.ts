import type { Role } from '@/lib/roles';
import type { Sql } from '@/server/platform/database/database';

export interface Person {
  name: string;
  displayName: string;
  /** Null for the owner, until an address is given. */
  email: string | null;
  role: Role;
  groups: string[];
}

export interface Directory {
  people: Person[];
  groups: string[];
  /** Names of service tokens, without `token:`. */
  services: string[];
}

export const OWNER = 'owner';

/** better-auth needs an address for everyone. */
export const NO_ADDRESS = 'owner@routinely.invalid';

/** Names and addresses are compared in this form. */
export function folded(text: string): string {
  return text.normalize('NFKC').trim().toLowerCase();
}

/** Takes any `Sql`, so that it can be read inside a transaction. */
export async function readDirectory(sql: Sql): Promise<Directory> {
  const people = await sql.query<Person>(
    `SELECT name, COALESCE(NULLIF("displayName", ''), name) AS "displayName", NULLIF(email, $1) AS email, role, groups
     FROM "User" ORDER BY name`,
    [NO_ADDRESS],
  );
  const names = await sql.query<{ name: string; kind: string }>(
    `SELECT name, kind FROM "Name" WHERE kind = 'group'
     UNION SELECT name, 'service' FROM "Token" WHERE "userId" IS NULL ORDER BY name`,
    [],
  );
  const namesOf = (kind: string): string[] => names.filter((row) => row.kind === kind).map((row) => row.name);
  return { people, groups: namesOf('group'), services: namesOf('service') };
}
