import type { BetterAuthOptions, Session } from 'better-auth';
import { prismaAdapter } from 'better-auth/adapters/prisma';
import { DAY_SECONDS } from '@/lib/duration';
import type { Database } from '@/server/platform/database/database';
import { outageIn } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { warn } from '@/server/platform/log';
import type { Key } from '@/server/platform/secrets/key';
import { audit } from '../audit/audit';
import { ADDRESS_HEADER, cookiePrefix } from './cookies';

/** What every better-auth instance shares, so that a session made by one is read by another. */
export function authOptions(database: Database, key: Key, baseUrl: string | undefined) {
  return {
    baseURL: baseUrl ?? 'http://localhost',
    // The variable BETTER_AUTH_SECRETS would take the place of a plain `secret`.
    secrets: [{ version: 1, value: key.sessionSecret }],
    database: hashingAdapter(database),
    user: {
      additionalFields: { role: { type: 'string', input: false }, groups: { type: 'string[]', input: false } },
    },
    session: { expiresIn: 30 * DAY_SECONDS, disableSessionRefresh: true },
    databaseHooks: {
      session: { create: { after: (session, context) => auditSignIn(database, session, context?.path) } },
    },
    // It guards only better-auth's own routes, which are not mounted. See `sign-in-limits`.
    rateLimit: { enabled: false },
    advanced: {
      cookiePrefix: cookiePrefix(key),
      useSecureCookies: baseUrl?.startsWith('https:') ?? false,
      ipAddress: { ipAddressHeaders: [ADDRESS_HEADER] },
    },
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_, message, cause) => warn('sign-in', outageIn(cause) ?? message) },
  } satisfies BetterAuthOptions;
}

const WAYS_IN: Record<string, string> = {
  '/sign-in/email': 'a password',
  '/magic-link/verify': 'a link',
  '/callback/:id': 'single sign-on',
};

/** If this fails, no cookie is given. */
async function auditSignIn(database: Database, { userId, ipAddress }: Session, path = ''): Promise<void> {
  const { name } = await database.prisma.user.findUniqueOrThrow({ where: { id: userId } });
  const detail = { with: WAYS_IN[path], address: ipAddress || undefined };
  await audit({ database }, { name, via: 'page' }, { action: 'sign_in.started', subject: name, detail });
}

type Adapter = ReturnType<ReturnType<typeof prismaAdapter>>;
type Query = Parameters<Adapter['delete']>[0];

/** better-auth would store a session's token as it is. Through this the database sees only its hash. */
function hashingAdapter({ prisma }: Database): (options: BetterAuthOptions) => Adapter {
  return (options) => {
    const adapter = prismaAdapter(prisma, { provider: 'postgresql' })(options);
    const tokenIn = ({ model, where }: Partial<Query>) =>
      model === 'session' ? where?.find(({ field }) => field === 'token') : undefined;

    function hashed<Asked extends Partial<Query>>(query: Asked): Asked {
      const token = tokenIn(query);
      if (!token) return query;
      const value = sha256(String(token.value));
      return { ...query, where: query.where?.map((clause) => (clause === token ? { ...clause, value } : clause)) };
    }

    return {
      ...adapter,
      async create<Data extends Record<string, unknown>, Row>(query: { model: string; data: Omit<Data, 'id'> }) {
        if (query.model !== 'session') return adapter.create<Data, Row>(query);
        const { token } = query.data;
        const data = { ...query.data, token: sha256(String(token)) };
        return { ...(await adapter.create<Data, Row>({ ...query, data })), token };
      },
      findOne: (query) => adapter.findOne(hashed(query)),
      findMany: (query) => adapter.findMany(hashed(query)),
      delete: (query) => adapter.delete(hashed(query)),
    };
  };
}
