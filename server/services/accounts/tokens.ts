import { randomBytes } from 'node:crypto';
import { hasRole, type Role } from '@/lib/roles';
import { didYouMean } from '@/lib/routine/suggest';
import { batched } from '@/server/platform/batch';
import type { Database } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { warn } from '@/server/platform/log';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { folded } from './directory';
import { claimName, requirePerson, validName, withNamesLocked } from './names';

interface NewToken {
  name: string;
  role: Role;
  /** Without it the token lasts until it is revoked. */
  seconds?: number;
}

/** The only time that the token is seen: the database keeps its hash. */
export async function createToken(app: App, actor: Actor, kind: Actor['kind'], asked: NewToken): Promise<string> {
  const { role, seconds } = asked;
  if (!hasRole(actor.role, role)) {
    throw new UserError('forbidden', `A token cannot have a role above your own, which is "${actor.role}".`);
  }
  const name = kind === 'service' ? validName(asked.name) : asked.name;
  const token = `rtn_${randomBytes(32).toString('base64url')}`;
  const expiresAt = seconds ? new Date(Date.now() + seconds * 1000) : null;
  await withNamesLocked(app.database, async (tables) => {
    if (kind === 'service') await claimName(tables, name, kind);
    const userId = kind === 'person' ? (await requirePerson(tables, actor.name)).id : null;
    await tables.token.create({ data: { hash: sha256(token), name, role, userId, expiresAt } });
  });
  const detail = { kind, role, expires_at: expiresAt?.toISOString() ?? null };
  await audit(app, actor, { action: 'token.created', subject: name, detail });
  return token;
}

/** One person's, or else everyone's and the services'. */
export async function listTokens({ database }: App, person?: string) {
  const tokens = await database.prisma.token.findMany({
    where: person ? { user: { name: person } } : {},
    include: { user: { select: { name: true } } },
    orderBy: { createdAt: 'asc' },
  });
  return tokens.map(({ id, name, role, user, createdAt, lastUsedAt, expiresAt }) => ({
    id,
    name,
    role,
    person: user?.name ?? null,
    created_at: createdAt.toISOString(),
    last_used_at: lastUsedAt?.toISOString() ?? null,
    expires_at: expiresAt?.toISOString() ?? null,
  }));
}

/** Revokes the token of that id, or every token of the service of that name. With `person`, only one of theirs. */
export async function revokeTokens(app: App, actor: Actor, nameOrId: string, person?: string): Promise<number> {
  const tokens = await listTokens(app, person);
  const services = tokens.filter((token) => !token.person).map(({ name }) => name);
  const found = tokens.filter((token) => token.id === nameOrId || (!token.person && token.name === folded(nameOrId)));
  const [first] = found;
  if (!first) throw new UserError('not-found', `There is no token "${nameOrId}".${didYouMean(nameOrId, services)}`);
  const { count } = await app.database.prisma.token.deleteMany({ where: { id: { in: found.map(({ id }) => id) } } });
  await audit(app, actor, { action: 'token.revoked', subject: first.name, detail: { person: first.person, count } });
  return count;
}

const READ_TOKENS = `
  SELECT hash, t.name, t.role, p.name AS person, p.role AS "personRole", p.groups,
    "lastUsedAt" > $2::timestamp - interval '1 minute' AS "isUseNoted"
  FROM "Token" t LEFT JOIN "User" p ON p.id = t."userId"
  WHERE hash = ANY($1::text[]) AND ("expiresAt" IS NULL OR "expiresAt" > $2::timestamp)`;

// It never waits for another server that is writing the same.
const NOTE_USE = `
  UPDATE "Token" SET "lastUsedAt" = $2::timestamp
  WHERE hash IN (SELECT hash FROM "Token" WHERE hash = ANY($1::text[]) FOR UPDATE SKIP LOCKED)`;

type TokenRow = { hash: string; name: string; role: Role; isUseNoted: boolean | null } & (
  | { person: null }
  | { person: string; personRole: Role; groups: string[] }
);

/** One query for all the calls that are waiting. A token's last use is written at most once a minute. */
export function tokenReader(database: Database): (token: string) => Promise<Actor | undefined> {
  return batched(async (tokens: string[]) => {
    const hashes = tokens.map(sha256);
    const now = new Date().toISOString();
    const rows = await database.query<TokenRow>(READ_TOKENS, [[...new Set(hashes)], now], 'tokens');
    const unnoted = rows.filter((row) => !row.isUseNoted).map((row) => row.hash);
    if (unnoted.length > 0)
      await database.query(NOTE_USE, [unnoted, now]).catch((error) => warn('cannot note the use of a token', error));
    const actors = new Map(rows.map((row) => [row.hash, actorOf(row)]));
    return hashes.map((hash) => actors.get(hash));
  });
}

function actorOf(row: TokenRow): Actor {
  if (row.person === null) return { name: `token:${row.name}`, role: row.role, kind: 'service', groups: [] };
  const role = hasRole(row.personRole, row.role) ? row.role : row.personRole;
  return { name: row.person, role, kind: 'person', groups: row.groups };
}
