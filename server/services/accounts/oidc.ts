import { betterAuth } from 'better-auth/minimal';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import type { App } from '../app';
import { authOptions } from './auth-options';
import { admit, PROVIDER, subjectOf, verifiedEmailIn } from './oidc-admission';
import type { OidcSettings } from './oidc-settings';

/** Both answer with a redirect, and its cookies. */
export interface Oidc {
  start(next: string, headers: Headers): Promise<Response>;
  finish(query: Record<string, string>, headers: Headers): Promise<Response>;
}

/** An instance of its own, since it waits for the provider when it starts, and passwords must not. */
export function openOidc(app: App, settings: OidcSettings, pagesUrl: string): Oidc {
  const { issuer, clientId, clientSecret, scopes } = settings;
  const auth = betterAuth({
    ...authOptions(app.database, app.key, pagesUrl),
    // `admit` alone makes and links accounts, and the provider's tokens are never stored.
    account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false, storeStateStrategy: 'cookie' },
    onAPIError: { errorURL: '/sign-in' },
    plugins: [
      genericOAuth({
        config: [
          {
            providerId: PROVIDER,
            discoveryUrl: `${issuer}/.well-known/openid-configuration`,
            clientId,
            clientSecret,
            authentication: clientSecret ? 'basic' : undefined,
            scopes,
            pkce: true,
            requireIdTokenVerification: true,
            disableSignUp: true,
            accountSubject: ({ profile }) => subjectOf(settings, profile),
            // With no address better-auth answers "email_not_found", and for a stranger's "signup_disabled".
            mapProfileToUser: async (claims) => ({
              email: (await admit(app, settings, claims))?.email ?? verifiedEmailIn(claims),
            }),
          },
        ],
      }),
    ],
  });

  return {
    async start(next, headers) {
      const body = { provider: PROVIDER, callbackURL: next };
      const response = await auth.api.signInSocial({ body, headers, asResponse: true });
      const location = response.headers.get('location') ?? '/sign-in?error=provider_not_found';
      const cookies = response.headers.getSetCookie().map((cookie): [string, string] => ['set-cookie', cookie]);
      return new Response(null, { status: 302, headers: [['location', location], ...cookies] });
    },
    finish: (query, headers) =>
      auth.api.callbackOAuth({ method: 'GET', params: { id: PROVIDER }, query, headers, asResponse: true }),
  };
}
