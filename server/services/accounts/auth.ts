import { prismaAdapter } from 'better-auth/adapters/prisma';
import { betterAuth } from 'better-auth/minimal';
import { magicLink } from 'better-auth/plugins/magic-link';
import type { Role } from '@/lib/roles';
import type { Database } from '@/server/platform/database/database';
import type { Key } from '@/server/platform/secrets/key';
import type { Actor } from '../app';

export interface Accounts {
  /** For a link that signs the owner in, once. */
  createSignInToken(): Promise<string>;
  /** The cookies to set, or nothing if the token is used, expired or wrong. */
  signIn(token: string, headers: Headers): Promise<string[] | undefined>;
  signOut(headers: Headers): Promise<string[]>;
  actorOfSession(headers: Headers): Promise<Actor | undefined>;
}

const OWNER = { id: 'owner', name: 'owner', email: 'owner@routinely.invalid', emailVerified: true, role: 'admin' };
const DAY_SECONDS = 86_400;

/** better-auth's own routes are not mounted, so only what is listed here can be reached. */
export function openAccounts({ prisma }: Database, key: Key, publicUrl: string | undefined): Accounts {
  const auth = betterAuth({
    baseURL: publicUrl ?? 'http://localhost',
    secret: key.sessionSecret,
    database: prismaAdapter(prisma, { provider: 'postgresql' }),
    user: { additionalFields: { role: { type: 'string', input: false }, groups: { type: 'string[]', input: false } } },
    session: { expiresIn: 30 * DAY_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Cookies ignore the port, so two projects on one machine would sign each other out.
      cookiePrefix: `routinely-${key.fingerprint.slice(0, 8)}`,
      useSecureCookies: publicUrl?.startsWith('https:') ?? false,
    },
    telemetry: { enabled: false },
    logger: { level: 'error' },
    plugins: [
      magicLink({
        expiresIn: DAY_SECONDS,
        disableSignUp: true,
        storeToken: 'hashed',
        sendMagicLink: ({ token, metadata }) => metadata?.deliver(token),
      }),
    ],
  });

  return {
    async createSignInToken() {
      await prisma.user.createMany({ data: OWNER, skipDuplicates: true });
      return new Promise((deliver, reject) => {
        const body = { email: OWNER.email, metadata: { deliver } };
        auth.api.signInMagicLink({ body, headers: new Headers() }).catch(reject);
      });
    },
    async signIn(token, headers) {
      const response = await auth.api.magicLinkVerify({ query: { token }, headers, asResponse: true });
      return response.ok ? response.headers.getSetCookie() : undefined;
    },
    signOut: async (headers) => (await auth.api.signOut({ headers, asResponse: true })).headers.getSetCookie(),
    async actorOfSession(headers) {
      const session = await auth.api.getSession({ headers });
      return session
        ? { name: session.user.name, role: session.user.role as Role, kind: 'person', groups: session.user.groups }
        : undefined;
    },
  };
}
