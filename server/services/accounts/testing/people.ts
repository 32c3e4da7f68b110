import { randomUUID } from 'node:crypto';
import { clientOf, withToken } from '@/server/api/testing/client';
import { sha256 } from '@/server/platform/hash';

export const PASSWORD = 'a password for tests';

/** Straight into a database. Gives the person's `actor` and a personal `token`; they have no password. */
export async function insertPerson({ prisma }, name, role = 'operator', groups = []) {
  const [email, token] = [`${name}@example.com`, `rtn_${randomUUID()}`];
  const names = [{ name, kind: 'person' }, ...groups.map((group) => ({ name: group, kind: 'group' }))];
  await prisma.name.createMany({ data: names, skipDuplicates: true });
  const tokens = { create: { hash: sha256(token), name: 'test', role } };
  await prisma.user.create({ data: { id: name, name, email, emailVerified: true, role, groups, tokens } });
  return { name, email, token, actor: { name, role, kind: 'person', groups } };
}

/**
 * Through a server's API, as a person would join. `admin` is a client of server/api/testing/client.
 * `browser` is a client with their cookie, and `api` one with their personal token.
 */
export async function addPerson(url, admin, name, role = 'operator', groups = []) {
  const email = `${name}@example.com`;
  const { link } = await admin.trpc.people.invite.mutate({ email, role, groups });
  const body = { token: new URL(link).hash.slice(1), password: PASSWORD };
  const browser = withCookiesOf(url, await clientOf(url).post('/api/auth/link/accept', body));
  const token = await browser.trpc.account.createToken.mutate({ name: 'test' });
  return { name, email, password: PASSWORD, token, browser, api: withToken(url, token) };
}

export function withCookiesOf(url, { headers, text }) {
  if (!headers['set-cookie']) throw new Error(`No cookie came with: ${text}`);
  return clientOf(url, { cookie: headers['set-cookie'].map((cookie) => cookie.split(';')[0]).join('; ') });
}
