import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { betterAuth } from 'better-auth/minimal';
import { magicLink } from 'better-auth/plugins/magic-link';
import { DAY_SECONDS } from '@/lib/duration';
import type { Database } from '@/server/platform/database/database';
import type { Key } from '@/server/platform/secrets/key';
import type { Actor } from '../app';
import { authOptions } from './auth-options';
import { signInReader } from './sign-in-reader';

/** Those that sign someone in give the cookies to set, or nothing if the credential is wrong. */
export interface Accounts {
  /** For a link that signs that person in, once. */
  createSignInToken(email: string): Promise<string>;
  signInWithToken(token: string, headers: Headers): Promise<string[] | undefined>;
  signInWithPassword(email: string, password: string, headers: Headers): Promise<string[] | undefined>;
  signOut(headers: Headers): Promise<string[]>;
  actorOfSession(headers: Headers): Promise<Actor | undefined>;
  /** scrypt, with no key: passwords outlive a lost one. */
  hashPassword(password: string): Promise<string>;
  verifyPassword(stored: { hash: string; password: string }): Promise<boolean>;
}

/** better-auth's own routes are not mounted, so only what is listed here can be reached. */
export function openAccounts(database: Database, key: Key, publicUrl: string | undefined): Accounts {
  const auth = betterAuth({
    ...authOptions(database, key, publicUrl),
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: [
      magicLink({
        expiresIn: DAY_SECONDS,
        disableSignUp: true,
        storeToken: 'hashed',
        sendMagicLink: ({ token, metadata }) => metadata?.deliver(token),
      }),
    ],
  });
  const cookiesOf = (response: Response) => (response.ok ? response.headers.getSetCookie() : undefined);
  const sessionIdIn = async (headers: Headers) => (await auth.api.getSession({ headers }))?.session.id;

  return {
    hashPassword,
    verifyPassword,
    createSignInToken: (email) =>
      new Promise((deliver, reject) => {
        auth.api.signInMagicLink({ body: { email, metadata: { deliver } }, headers: new Headers() }).catch(reject);
      }),
    signInWithToken: async (token, headers) =>
      cookiesOf(await auth.api.magicLinkVerify({ query: { token }, headers, asResponse: true })),
    signInWithPassword: async (email, password, headers) =>
      cookiesOf(await auth.api.signInEmail({ body: { email, password }, headers, asResponse: true })),
    async signOut(headers) {
      // If better-auth cannot delete the session, it still clears the cookie and reports success.
      const id = await sessionIdIn(headers);
      if (id) await database.prisma.session.deleteMany({ where: { id } });
      return (await auth.api.signOut({ headers, asResponse: true })).headers.getSetCookie();
    },
    actorOfSession: signInReader(database, sessionIdIn),
  };
}
