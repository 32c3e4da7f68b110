import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Client, clientOf, signedIn, withToken } from '@/server/api/testing/client';
import type { App } from '../app';
import { openAccounts } from './auth';
import { readDirectory } from './directory';
import { removePerson } from './people';
import { countersFor, countTry } from './sign-in-limits';
import { createSignInLink, ownerNeedsLink } from './sign-in-link';
import { addPerson, insertPerson, PASSWORD, withCookiesOf } from './testing/people';
import { startProvider, visitProvider } from './testing/provider';
import { openServers } from './testing/servers';

const verified = (email, more = {}) => ({ email, email_verified: true, ...more });
const AT_PROVIDER = {
  invited: verified('Guest@elsewhere.example', { name: '访客', teams: ['/Leads', 'unknown'] }),
  colleague: verified('owner@example.org'),
  stranger: verified('stranger@sub.example.org'),
  member: verified('member@example.com'),
  unverified: { email: 'member@example.com', email_verified: false },
  silent: { email: 'silent@example.org' },
};

let servers: Awaited<ReturnType<typeof openServers>>;
let provider: Awaited<ReturnType<typeof startProvider>>;
let other: { url: string };
let app: App;
let url: string;
let owner: Client;
let nobody: Client;
beforeAll(async () => {
  servers = await openServers();
  other = await servers.start();
  ({ app, url } = await servers.start(async (address) => {
    provider = await startProvider(address, AT_PROVIDER);
    const oidc = { ROUTINELY_OIDC_DOMAINS: 'example.org', ROUTINELY_OIDC_GROUPS_CLAIM: 'teams', ...provider.env };
    return { ...oidc, ROUTINELY_TRUSTED_PROXIES: '127.0.0.1' };
  }));
  nobody = clientOf(url);
  owner = await signedIn(await createSignInLink(app));
});
afterAll(async () => {
  provider.close();
  await servers.close();
});

const tokenOf = ({ link }) => new URL(link).hash.slice(1);
const accept = (made, password = PASSWORD) => nobody.post('/api/auth/link/accept', { token: tokenOf(made), password });
const signIn = (login, password = PASSWORD, headers = {}, at = url) =>
  clientOf(at).post('/api/auth/password', { login, password }, headers);
const statusOf = async (client) => (await client.get('/api/v1/people')).status;
const expire = (table, column) => servers.database.query(`UPDATE "${table}" SET "${column}" = '2000-01-01'`, []);

test('an invitation gives its role and groups once, until it expires or is revoked', async () => {
  const { invite, revokeLink } = owner.trpc.people;
  const replaced = await invite.mutate({ email: 'new@example.com' });
  const made = await invite.mutate({ email: ' New@Example.com', role: 'author', groups: ['Leads', '审核'] });
  expect((await nobody.post('/api/auth/link/read', { token: tokenOf(made) })).json).toMatchObject({ name: 'new' });
  expect((await accept(made, 'short')).json.error.message).toContain('at least 10 characters');
  expect((await accept(replaced)).status).toBe(404);

  const answers = await Promise.all([accept(made), accept(made)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
  const browser = withCookiesOf(url, answers[0].status === 200 ? answers[0] : answers[1]);
  expect(await browser.trpc.session.me.query()).toMatchObject({
    name: 'new',
    role: 'author',
    groups: ['leads', '审核'],
  });

  const [revoked, late] = await Promise.all(['a', 'b'].map((name) => invite.mutate({ email: `${name}@example.com` })));
  await revokeLink.mutate({ person: 'a@example.com' });
  expect((await accept(revoked)).status).toBe(404);
  await expire('AccountLink', 'expiresAt');
  expect((await accept(late)).status).toBe(404);
  await expect(invite.mutate({ email: 'new@example.com' })).rejects.toThrow('already the address of "new"');
});

test('people, groups and services share one space of names, and a name is never given again', async () => {
  const { people, tokens } = owner.trpc;
  await insertPerson(servers.database, 'gone', 'viewer', ['ops']);
  await tokens.create.mutate({ name: 'ci', role: 'viewer' });
  await people.changeGroup.mutate({ name: 'ops', add: ['owner'] });
  expect(await readDirectory(servers.database)).toMatchObject({ groups: ['leads', 'ops', '审核'], services: ['ci'] });

  await people.remove.mutate({ person: 'gone' });
  await expect(tokens.create.mutate({ name: 'Owner', role: 'viewer' })).rejects.toThrow('belongs to a person');
  await expect(people.changeGroup.mutate({ name: 'ci' })).rejects.toThrow('belongs to a service token');
  await expect(people.invite.mutate({ email: 'x@example.com', name: 'gone' })).rejects.toThrow('was removed');
  await expect(people.invite.mutate({ email: 'x@example.com', name: 'token:ci' })).rejects.toThrow('cannot be a name');
  expect(await people.invite.mutate({ email: 'gone@example.com' })).toMatchObject({ name: 'gone2' });
  await people.deleteGroup.mutate({ name: 'ops' });
  expect((await owner.trpc.session.me.query()).groups).toEqual([]);
});

test('a personal token follows its person down and out, with their streams and links', async () => {
  const { people } = owner.trpc;
  const { api, browser } = await addPerson(url, owner, 'second', 'admin');
  const pending = await api.trpc.people.invite.mutate({ email: 'friend@example.com', role: 'admin' });
  await expect(api.trpc.account.createToken.mutate({ name: 'more' })).rejects.toThrow('A token cannot');
  const stream = await api.subscribe('live.changes');

  await people.change.mutate({ person: 'second', role: 'operator' });
  expect(await api.trpc.session.me.query()).toMatchObject({ name: 'second', role: 'operator', kind: 'person' });
  await expect(browser.trpc.account.createToken.mutate({ name: 'x', role: 'admin' })).rejects.toThrow('above your own');
  expect((await accept(pending)).status).toBe(404);
  expect((await browser.trpc.account.get.query()).tokens).toMatchObject([{ last_used_at: expect.any(String) }]);
  const [{ id }] = await owner.trpc.tokens.list.query();
  await expect(browser.trpc.account.revokeToken.mutate({ id })).rejects.toThrow('There is no token');
  await stream.ended;
  expect(stream.events().at(-1).data.data.code).toBe('FORBIDDEN');

  await people.remove.mutate({ person: 'second' });
  expect([await statusOf(api), await statusOf(browser), (await signIn('second')).status]).toEqual([401, 401, 401]);

  const brief = withToken(url, await owner.trpc.tokens.create.mutate({ name: 'ci', role: 'viewer', expires: '1h' }));
  expect(await statusOf(brief)).toBe(200);
  await expire('Token', 'expiresAt');
  expect(await statusOf(brief)).toBe(401);
});

test('cookies that were accepted are refused once their sign-in has expired', async () => {
  const { browser } = await addPerson(url, owner, 'lapsing');
  expect(await statusOf(browser)).toBe(200);
  await servers.database.script(
    `UPDATE "Session" SET "expiresAt" = '2000-01-01' WHERE "userId" = (SELECT id FROM "User" WHERE name = 'lapsing')`,
  );
  expect([await statusOf(browser), await statusOf(owner)]).toEqual([401, 200]);
});

test('a new password ends the other sign-ins, and works after the key is lost; a dump holds no credential', async () => {
  const { browser, token } = await addPerson(url, owner, 'forgetful');
  const { account } = browser.trpc;
  const [laptop, phone] = [
    withCookiesOf(url, await signIn('Forgetful')),
    withCookiesOf(url, await signIn('forgetful')),
  ];
  const { id } = (await phone.trpc.account.get.query()).signIns.find((each) => each.is_current);
  await expect(owner.trpc.account.revokeSignIn.mutate({ id })).rejects.toThrow('You have no sign-in');
  await account.revokeSignIn.mutate({ id });
  expect([await statusOf(laptop), await statusOf(phone)]).toEqual([200, 401]);

  await expect(account.setPassword.mutate({ password: '另一个很长很长很长的密码' })).rejects.toThrow('is wrong');
  await account.setPassword.mutate({ password: '另一个很长很长很长的密码', current: PASSWORD });
  expect([await statusOf(browser), await statusOf(laptop)]).toEqual([200, 401]);

  const reset = await owner.trpc.people.resetLink.mutate({ person: 'forgetful' });
  const dump = await servers.dump();
  const sessionToken = /session_token=(\w+)/.exec(browser.headers.cookie)[1];
  expect(dump).toContain('forgetful@example.com');
  for (const secret of [sessionToken, token, tokenOf(reset), PASSWORD]) expect(dump).not.toContain(secret);
  expect((await accept(reset)).status).toBe(200);
  expect(await statusOf(browser)).toBe(401);

  const keyless = await servers.start(async () => ({ ROUTINELY_SECRET_KEY: 'not the key of this database' }));
  expect(keyless.app.key.mismatch).toBeDefined();
  const answer = await signIn('forgetful@example.com', PASSWORD, {}, keyless.url);
  expect(await statusOf(withCookiesOf(keyless.url, answer))).toBe(200);
  await servers.database.query(`UPDATE "Setting" SET value = $1 WHERE name = 'pages-url'`, [url]);
});

test('wrong passwords are limited on every server, and shut out neither a known browser nor anyone for good', async () => {
  const { browser } = await addPerson(url, owner, 'target');
  const from = (address) => ({ 'x-forwarded-for': address });
  const useUp = async (address, tries) => {
    for (let done = 0; done < tries; done++) await countTry(app, countersFor('target', address, undefined));
  };
  await useUp('127.0.0.1', 8);
  // This server trusts no proxy, so the header changes nothing.
  const tries = await Promise.all([1, 2, 3, 4].map((n) => signIn('target', 'wrong', from(`192.0.2.${n}`), other.url)));
  expect(tries.map(({ status }) => status).sort()).toEqual([401, 401, 429, 429]);
  expect(await signIn('target')).toMatchObject({ status: 429, headers: { 'retry-after': expect.any(String) } });
  expect((await signIn('target', PASSWORD, from('192.0.2.1'))).status).toBe(200);

  for (const n of [1, 2, 3, 4]) await useUp(`198.51.100.${n}`, 10);
  expect((await signIn('target', PASSWORD, from('192.0.2.1'))).status).toBe(429);
  expect((await signIn('target', PASSWORD, owner.headers)).status).toBe(429);
  expect((await signIn('target', PASSWORD, browser.headers)).status).toBe(200);
  await expire('SignInCount', 'endsAt');
  expect((await signIn('target')).status).toBe(200);
});

test('the provider lets in the invited, members and allowed domains, and only by a verified address', async () => {
  async function arrive(login, next = '/runs') {
    const { callback, cookie } = await visitProvider(url, login, next);
    const answer = await nobody.get(callback, { cookie });
    const { location } = answer.headers;
    return location.includes('error')
      ? location
      : { location, ...(await withCookiesOf(url, answer).trpc.session.me.query()) };
  }
  await insertPerson(servers.database, 'member', 'author');
  await owner.trpc.people.changeGroup.mutate({ name: 'leads' });
  await owner.trpc.people.invite.mutate({ email: 'guest@elsewhere.example', role: 'operator' });

  expect(await arrive('invited')).toMatchObject({
    name: 'guest',
    role: 'operator',
    groups: ['leads'],
    location: '/runs',
  });
  AT_PROVIDER.invited = verified('renamed@elsewhere.example');
  expect(await arrive('invited', '//elsewhere.example')).toMatchObject({ name: 'guest', groups: [], location: '/' });
  expect(await arrive('unverified')).toBe('/sign-in?error=email_not_found');
  expect(await arrive('silent')).toBe('/sign-in?error=email_not_found');
  expect(await arrive('stranger')).toBe('/sign-in?error=signup_disabled');
  expect(await arrive('member')).toMatchObject({ name: 'member', role: 'author' });
  AT_PROVIDER.successor = verified('member@example.com');
  expect(await arrive('successor')).toMatch(/^\/sign-in\?error=/);
  expect(await arrive('colleague')).toMatchObject({ name: 'owner2', role: 'viewer' });
  await owner.trpc.people.remove.mutate({ person: 'owner2' });
  expect(await arrive('colleague')).toBe('/sign-in?error=signup_disabled');

  const inAnotherBrowser = await nobody.get((await visitProvider(url, 'member')).callback);
  expect(inAnotherBrowser.headers.location).toBe('/sign-in?error=state_mismatch');
  const dump = await servers.dump();
  expect(provider.issued).toHaveLength(18);
  for (const token of provider.issued) expect(dump).not.toContain(token);
});

test('each way in is audited, with its address', async () => {
  const { items } = await owner.trpc.audit.list.query({ action: 'sign_in.started' });
  expect(items.map(({ actor, detail }) => [actor, detail.with, detail.address])).toEqual(
    expect.arrayContaining([
      ['owner', 'a link', '127.0.0.1'],
      [expect.any(String), 'a password', '127.0.0.1'],
      ['guest', 'single sign-on', '127.0.0.1'],
    ]),
  );
});

test("cookies are signed with the project's key, whatever another application has left in the environment", async () => {
  process.env.BETTER_AUTH_SECRETS = `1:${'another application '.repeat(2)}`;
  onTestFinished(() => void delete process.env.BETTER_AUTH_SECRETS);
  const accounts = openAccounts(app.database, app.key, undefined);
  const cookies = await accounts.signInWithToken(await accounts.createSignInToken('member@example.com'), new Headers());
  const headers = new Headers({ cookie: cookies[0].split(';')[0] });
  expect(await (await app.accounts()).actorOfSession(headers)).toMatchObject({ name: 'member' });
});

test('a sign-out that the database does not take is no success', async () => {
  const browser = withCookiesOf(url, await signIn('new'));
  await servers.database.script(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
    CREATE TRIGGER refuse BEFORE DELETE ON "Session" EXECUTE FUNCTION refuse()`);
  const refused = await browser.post('/api/auth/sign-out');
  await servers.database.script('DROP FUNCTION refuse CASCADE');
  expect([refused.json.error.message, await statusOf(browser)]).toEqual([expect.stringContaining('is full'), 200]);
  expect([(await browser.post('/api/auth/sign-out')).status, await statusOf(browser)]).toEqual([200, 401]);
});

test("the owner's links end with their first password, and one admin always stays", async () => {
  const unused = new URL(await createSignInLink(app));
  expect(await ownerNeedsLink(app)).toBe(true);
  await owner.trpc.account.setPassword.mutate({ password: PASSWORD });
  expect(await ownerNeedsLink(app)).toBe(false);
  expect((await nobody.get(unused.pathname + unused.search)).headers.location).toBe('/sign-in?error=link');

  await expect(owner.trpc.people.change.mutate({ person: 'owner', role: 'author' })).rejects.toThrow('only admin');
  const { actor, token } = await insertPerson(servers.database, 'deputy', 'admin');
  await expect(withToken(url, token).trpc.session.createLink.mutate()).rejects.toThrow('as the owner');
  const results = await Promise.allSettled(['owner', 'deputy'].map((name) => removePerson(app, actor, name)));
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});
