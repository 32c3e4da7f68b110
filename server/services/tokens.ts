import { randomBytes } from 'node:crypto';
import { hasRole, type Role } from '@/lib/roles';
import { didYouMean } from '@/lib/routine/suggest';
import { batched } from '@/server/platform/batch';
import type { Database } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import type { Actor } from './app';

export interface TokenSummary {
  name: string;
  role: string;
  created_at: string;
}

/** The only time that the token is seen: the database keeps its hash. */
export async function createToken({ prisma }: Database, name: string, role: Role): Promise<string> {
  const token = `rtn_${randomBytes(32).toString('base64url')}`;
  await prisma.token.create({ data: { hash: sha256(token), name, role } });
  return token;
}

export async function listTokens({ prisma }: Database): Promise<TokenSummary[]> {
  const tokens = await prisma.token.findMany({ orderBy: { createdAt: 'asc' } });
  return tokens.map(({ name, role, createdAt }) => ({ name, role, created_at: createdAt.toISOString() }));
}

/** Revokes every token of that name, and returns how many there were. */
export async function revokeTokens(database: Database, name: string): Promise<number> {
  const { count } = await database.prisma.token.deleteMany({ where: { name } });
  if (count > 0) return count;
  const names = (await listTokens(database)).map((token) => token.name);
  throw new UserError('not-found', `There is no token "${name}".${didYouMean(name, names)}`);
}

// Last use is written at most once a minute, and never waits for another server that is writing it.
const READ_TOKENS = `
  WITH found AS (
    SELECT * FROM "Token" WHERE hash = ANY($1::text[]) AND ("expiresAt" IS NULL OR "expiresAt" > $2::timestamp)
  ), used AS (
    UPDATE "Token" SET "lastUsedAt" = $2::timestamp WHERE hash IN (
      SELECT hash FROM "Token" WHERE hash IN (
        SELECT hash FROM found WHERE "lastUsedAt" IS NULL OR "lastUsedAt" < $2::timestamp - interval '1 minute'
      ) FOR UPDATE SKIP LOCKED
    )
  )
  SELECT hash, found.name, found.role, person.name AS person, person.role AS "personRole", person.groups
  FROM found LEFT JOIN "User" person ON person.id = found."userId"`;

type TokenRow = { hash: string; name: string; role: Role } & (
  | { person: null }
  | { person: string; personRole: Role; groups: string[] }
);

export function tokenReader(database: Database): (token: string) => Promise<Actor | undefined> {
  return batched(async (tokens: string[]) => {
    const hashes = tokens.map(sha256);
    const rows = await database.query<TokenRow>(
      READ_TOKENS,
      [[...new Set(hashes)], new Date().toISOString()],
      'tokens',
    );
    const actors = new Map(rows.map((row) => [row.hash, actorOf(row)]));
    return hashes.map((hash) => actors.get(hash));
  });
}

function actorOf(row: TokenRow): Actor {
  if (row.person === null) return { name: `token:${row.name}`, role: row.role, kind: 'service', groups: [] };
  const role = hasRole(row.personRole, row.role) ? row.role : row.personRole;
  return { name: row.person, role, kind: 'person', groups: row.groups };
}
