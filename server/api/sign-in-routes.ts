import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { z } from 'zod';
import { DAY_SECONDS } from '@/lib/duration';
import { localPath } from '@/lib/local-path';
import { PASSWORD_LENGTH } from '@/lib/passwords';
import { UserError } from '@/server/platform/errors';
import { ADDRESS_HEADER, cookiePrefix } from '@/server/services/accounts/cookies';
import { acceptLink, readLink } from '@/server/services/accounts/links';
import type { Oidc } from '@/server/services/accounts/oidc';
import { readOidcSettings } from '@/server/services/accounts/oidc-settings';
import { hasAnyPassword, signInWithPassword } from '@/server/services/accounts/passwords';
import { deviceCookieFor, TooManyTries, type Visitor } from '@/server/services/accounts/sign-in-limits';
import { requirePagesUrl, SIGN_IN_PATH } from '@/server/services/accounts/sign-in-link';
import type { App } from '@/server/services/app';
import { readJsonBody } from './body';
import { clientAddress, readProxies } from './client-address';
import { errorResponse, type Http, type HttpContext } from './http-context';
import { displayName, newPassword } from './routers/account-inputs';
import { name } from './routers/inputs';

const OIDC_START_PATH = '/api/auth/oidc';
const MAX_BODY_BYTES = 4096;

const passwordBody = z.object({ login: name, password: z.string().max(PASSWORD_LENGTH.max) });
const linkBody = z.object({ token: z.string() });
const acceptBody = linkBody.extend({ password: newPassword, displayName: displayName.optional() });

/** The ways in. They answer anyone. */
export function signInRoutes(app: App): Hono<Http> {
  const proxies = readProxies(app.settings.env.ROUTINELY_TRUSTED_PROXIES);
  const oidcSettings = readOidcSettings(app.settings.env);
  const deviceCookie = `${cookiePrefix(app.key)}.device`;
  let oidc: Oidc | undefined;

  function visitorOf(c: HttpContext): Visitor {
    const peer = c.env.incoming.socket.remoteAddress ?? '::';
    const address = clientAddress(peer, c.req.header('x-forwarded-for'), proxies);
    const headers = new Headers(c.req.raw.headers);
    headers.set(ADDRESS_HEADER, address);
    return { address, headers, deviceCookie: getCookie(c, deviceCookie) };
  }

  function signedIn(c: HttpContext, person: string, cookies: string[] = []): Response {
    setCookies(c, cookies);
    setCookie(c, deviceCookie, deviceCookieFor(app.key, person), {
      path: '/api/auth',
      httpOnly: true,
      sameSite: 'Strict',
      secure: app.settings.publicUrl?.startsWith('https:'),
      maxAge: 365 * DAY_SECONDS,
    });
    return c.json({ name: person });
  }

  async function provider(): Promise<Oidc> {
    if (!oidcSettings) throw new UserError('not-found', 'Single sign-on is not set up on this server.');
    oidc ??= (await import('@/server/services/accounts/oidc')).openOidc(app, oidcSettings, await requirePagesUrl(app));
    return oidc;
  }

  return new Hono<Http>()
    .get(SIGN_IN_PATH, async (c) => {
      // A link preview must not use the link up.
      if (c.env.incoming.method === 'HEAD') return c.body(null);
      const accounts = await app.accounts();
      const cookies = await accounts.signInWithToken(c.req.query('token') ?? '', visitorOf(c).headers);
      setCookies(c, cookies ?? []);
      const isSignedIn = cookies ?? (await accounts.actorOfSession(c.req.raw.headers));
      return c.redirect(isSignedIn ? '/' : '/sign-in?error=link');
    })
    .get('/api/auth/methods', async (c) => {
      // The provider returns to the pages' own address, so its cookie must be set there.
      const sso = oidcSettings && { label: oidcSettings.label, url: (await requirePagesUrl(app)) + OIDC_START_PATH };
      return c.json({ password: await hasAnyPassword(app), sso });
    })
    .post('/api/auth/password', async (c) => {
      const { login, password } = passwordBody.parse(await smallBody(c));
      try {
        const { person, cookies } = await signInWithPassword(app, login, password, visitorOf(c));
        return signedIn(c, person.name, cookies);
      } catch (error) {
        if (!(error instanceof TooManyTries)) return errorResponse(error, c);
        const body = { error: { code: 'too_many_requests', message: error.message, problems: [] } };
        return c.json(body, 429, { 'retry-after': String(error.seconds) });
      }
    })
    .post('/api/auth/link/read', async (c) => c.json(await readLink(app, linkBody.parse(await smallBody(c)).token)))
    .post('/api/auth/link/accept', async (c) => {
      const { token, password, displayName } = acceptBody.parse(await smallBody(c));
      const { name, email } = await acceptLink(app, token, password, displayName);
      return signedIn(c, name, await (await app.accounts()).signInWithPassword(email, password, visitorOf(c).headers));
    })
    .get(OIDC_START_PATH, async (c) => (await provider()).start(localPath(c.req.query('next')), visitorOf(c).headers))
    .get('/api/auth/callback/oidc', async (c) => (await provider()).finish(c.req.query(), visitorOf(c).headers));
}

function smallBody(c: HttpContext): Promise<unknown> {
  return readJsonBody(c.env.incoming, (text) => {
    if (text.length > MAX_BODY_BYTES) throw new Error(`it is longer than ${MAX_BODY_BYTES} characters`);
    return JSON.parse(text);
  });
}

export function setCookies(c: HttpContext, cookies: string[]): void {
  for (const cookie of cookies) c.header('set-cookie', cookie, { append: true });
}
