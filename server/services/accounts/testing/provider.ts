import Provider from 'oidc-provider';
import { listen } from '@/server/api/listen';

/** A real OpenID provider on loopback that demands PKCE. `people` gives the claims of each login. */
export async function startProvider(serverUrl, people) {
  const port = await listen('127.0.0.1', 0);
  const client = { client_id: 'routinely', client_secret: 'the secret of the client' };
  const provider = new Provider(port.url, {
    clients: [{ ...client, redirect_uris: [`${serverUrl}/api/auth/callback/oidc`] }],
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['name', 'teams'] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });
  const issued = [];
  provider.on('grant.success', ({ body }) => issued.push(body.access_token, body.id_token));
  port.serve(provider.callback());
  const env = {
    ROUTINELY_OIDC_ISSUER: port.url,
    ROUTINELY_OIDC_CLIENT_ID: client.client_id,
    ROUTINELY_OIDC_CLIENT_SECRET: client.client_secret,
  };
  return { env, issued, close: port.close };
}

/** Goes through the provider's forms as a browser would, and stops before the callback. */
export async function visitProvider(serverUrl, login, next = '/') {
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');
  async function go(url, form = undefined) {
    const post = form && { method: 'POST', body: new URLSearchParams(form) };
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: cookie() }, ...post });
    for (const line of response.headers.getSetCookie()) jar.set(...line.match(/^([^=]+)=([^;]*)/).slice(1));
    const location = response.headers.get('location');
    return { location: location && new URL(location, url).href, page: await response.text() };
  }
  let url = `${serverUrl}/api/auth/oidc?next=${encodeURIComponent(next)}`;
  while (!url.includes('/api/auth/callback/')) {
    const { location, page } = await go(url);
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (!location && !prompt) throw new Error(`Stuck at ${url}: ${page}`);
    url = location ?? (await go(url, { prompt, login, password: 'any' })).location;
  }
  return { callback: url.slice(serverUrl.length), cookie: cookie() };
}
