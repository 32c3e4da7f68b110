import { LRUCache } from 'lru-cache';
import type { Role } from '@/lib/roles';
import { batched } from '@/server/platform/batch';
import type { Database } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';
import type { Actor } from '../app';

const READ_SIGN_INS = `
  SELECT s.id AS "signIn", name, role, groups FROM "Session" s JOIN "User" u ON u.id = s."userId"
  WHERE s.id = ANY($1::text[]) AND "expiresAt" > $2::timestamp`;

interface SignInRow {
  signIn: string;
  name: string;
  role: Role;
  groups: string[];
}

/**
 * Who sent a request's cookies. `verify` costs more than most requests do, so its answer, the sign-in that the cookies
 * stand for, is remembered. Whether that still holds, and for whom, is read for each request.
 */
export function signInReader(
  database: Database,
  verify: (headers: Headers) => Promise<string | undefined>,
): (headers: Headers) => Promise<Actor | undefined> {
  const verified = new LRUCache<string, string>({ max: 1_000 });
  const actorOf = batched(async (ids: string[]): Promise<(Actor | undefined)[]> => {
    const rows = await database.query<SignInRow>(READ_SIGN_INS, [ids, new Date().toISOString()], 'sign-ins');
    const actors = new Map(rows.map((row) => [row.signIn, { ...row, kind: 'person' as const }]));
    return ids.map((id) => actors.get(id));
  });
  return async (headers) => {
    const cookies = sha256(headers.get('cookie') ?? '');
    const id = verified.get(cookies) ?? (await verify(headers));
    if (id === undefined) return undefined;
    verified.set(cookies, id);
    return actorOf(id);
  };
}
