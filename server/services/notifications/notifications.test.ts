import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { appRouter } from '@/server/api/router';
import { eventually } from '@/server/cli/testing/workspace';
import { systemClock } from '@/server/engine/clock';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage, POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { serve } from '@/server/platform/http/testing/loopback';
import { readSettings } from '@/server/platform/settings';
import { writeFiles } from '@/server/project/testing/folder';
import { openRuntime } from '@/server/runtime';
import { insertPerson } from '../accounts/testing/people';
import { deliverNext } from './deliver';
import { gather } from './gather';
import { startNotifier } from './notifier';
import { serveMail } from './testing/mail-server';

const MINUTE = 60_000;
const PUBLIC_URL = 'https://routinely.example.invalid';
const HOOK = '/services/T1/B2/hookSecret';
const PASSWORD = 'the mail password';
const ROUTINES = {
  'routines/broken.yaml': `workflow: [{ step: read, agent: shell, inputs: { command: 'echo "<!channel>.txt: No space left on device" >&2; exit 1' } }]`,
  'routines/outer.yaml': 'workflow: [{ step: call, agent: broken }]',
  'routines/gate.yaml': `workflow: [{ step: ask, agent: approval, inputs: { title: "Ship <b>构建</b>?", approvers: [release] } }]`,
};

let ahead = 0;
const clock = { ...systemClock, now: () => Date.now() + ahead };
let dir: string;
let storage: Awaited<ReturnType<typeof createStorage>>;
let databases = [];
const runtimes = [];
const as = {};
let api: ReturnType<typeof appRouter.createCaller>;
const query = (text, values = []) => databases[0].query(text, values);

// Two processes that run no notifier, so that a test takes each turn itself.
beforeAll(async () => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), 'routinely-notifications-')));
  writeFiles(dir, ROUTINES);
  storage = await createStorage();
  const settings = readSettings(dir, { ...storage.env, PATH: process.env.PATH, ROUTINELY_PUBLIC_URL: PUBLIC_URL });
  const first = await openDatabase(settings);
  databases = [first, POSTGRES_URL ? await openDatabase(settings) : first];
  for (const database of databases) runtimes.push(await openRuntime(settings, database, { role: 'command', clock }));
  for (const name of ['admin', 'first', 'second', 'third']) {
    const { actor } = await insertPerson(first, name, name === 'admin' ? name : 'operator', ['release']);
    as[name] = appRouter.createCaller({ app: runtimes[0].app, actor, via: 'api' });
  }
  api = as.admin;
});
afterEach(async () => {
  ahead = 0;
  await query('DELETE FROM "Channel"');
});
afterAll(async () => {
  await Promise.all(runtimes.map((runtime) => runtime.close(5_000)));
  for (const database of new Set(databases)) await database.close();
  await storage.remove();
  rmSync(dir, { recursive: true });
});

/** Both do all that is due, side by side. */
async function turn(afterMs = 0) {
  ahead += afterMs;
  const each = (work) => Promise.all(runtimes.map(({ app }) => work(app)));
  await each(async (app) => {
    while (await gather(app));
  });
  for (const { id } of await query('SELECT id FROM "Channel"')) {
    await each(async (app) => {
      while (await deliverNext(app, id, new AbortController().signal));
    });
  }
}

async function run(routine, status = 'failed') {
  const { id } = await api.runs.start({ routine });
  await eventually(async () =>
    expect(await query('SELECT status FROM "Run" WHERE id = $1', [id])).toEqual([{ status }]),
  );
  return id;
}

async function webhook(name, interests = {}, respond = (_, response) => response.end('ok')) {
  const { url, requests } = await serve(respond);
  await api.notifications.add({ kind: 'slack', name, secret: url + HOOK, ...interests });
  const texts = () => requests.map(({ body }) => JSON.parse(body).text);
  return { texts, titles: () => texts().map((text) => text.split('\n')[0].slice(1, -1)) };
}

/** Fails copies of a run, as a commit would. */
async function fail(count, prefix) {
  await query(
    `INSERT INTO "Run" (id, routine, "snapshotHash", inputs, actor, trigger, "createdAt", status)
     SELECT $1::text || n, 'broken', (SELECT min(hash) FROM "Snapshot"), '{}', 'admin', 'api', now(), 'running' FROM generate_series(1, $2::int) n`,
    [prefix, count],
  );
  const endedAt = new Date(clock.now());
  await databases[0].prisma.run.updateMany({
    where: { id: { startsWith: prefix } },
    data: { status: 'failed', endedAt },
  });
}

test('with no channel nothing is written or polled, and a first channel wakes the notifier', async () => {
  await run('broken');
  expect(await query('SELECT 1 FROM "Happening"')).toEqual([]);
  const findMany = vi.fn(async () => []);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const idle = startNotifier({ ...runtimes[0].app, database: { prisma: { channel: { findMany } } } });
  await vi.advanceTimersByTimeAsync(10 * MINUTE);
  await idle.stop();
  vi.useRealTimers();
  expect(findMany).toHaveBeenCalledTimes(1);

  const notifier = startNotifier(runtimes[0].app);
  const hook = await webhook('ops');
  await fail(1, 'woken-');
  runtimes[0].app.bus.publish({ type: 'gap' });
  await eventually(() => expect(hook.titles()).toEqual(['broken failed']));
  await notifier.stop();
});

test('a failure in a child is told once to each channel, in the form that it asked for', async () => {
  const all = await webhook('all');
  const runs = await webhook('runs', { events: ['failed'] });
  const outer = await webhook('outer', { events: ['failed'], routines: ['outer'] });
  const production = await webhook('production', { environments: ['production'] });
  const id = await run('outer');
  const late = await webhook('late');
  await turn();
  expect(all.titles()).toEqual(['"read" in broken failed, and needs review']);
  expect(runs.titles()).toEqual(['broken failed']);
  for (const hook of [all, runs]) expect(hook.texts()[0]).toContain('&lt;!channel&gt;.txt');
  expect(outer.texts()).toEqual([expect.stringContaining(`<${PUBLIC_URL}/runs/${id}|`)]);
  expect([...production.texts(), ...late.texts()]).toEqual([]);
});

test('1,000 failures become two summaries, and hold up no missed tick', async () => {
  const hook = await webhook('ops');
  await fail(1_000, 'storm-');
  await turn();
  const { id } = await databases[0].prisma.routine.create({
    data: { name: 'nightly', latest: 0, schedule: { create: {} } },
  });
  const tick = (minutes, outcome, reason) => ({
    routineId: id,
    at: new Date(clock.now() + minutes * MINUTE),
    outcome,
    reason,
  });
  const ticks = [tick(-60, 'missed', 'down'), tick(1, 'missed', 'down'), tick(2, 'skipped', 'paused')];
  await databases[0].prisma.tick.createMany({ data: ticks });
  await fail(7, 'tail-');
  await turn();
  await turn(5 * MINUTE);
  expect(hook.titles()).toEqual(['1,000 failures', expect.stringMatching(/^nightly missed its tick of/), '7 failures']);
});

test('a delivery is retried, honours Retry-After, stops at a refusal, and can be sent again', async () => {
  const answers = [
    [500, `Cannot POST ${HOOK}`],
    [429, 'rate_limited', { 'retry-after': '600' }],
    [410, 'channel_is_archived'],
    [200, 'ok'],
  ];
  const hook = await webhook('ops', {}, (_, response) => {
    const [status, body, headers] = answers.shift();
    response.writeHead(status, headers).end(body);
  });
  const latest = async () => (await api.notifications.deliveries({}))[0];
  await fail(1, 'retried-');
  await turn();
  expect(await latest()).toMatchObject({
    status: 'retrying',
    tries: 1,
    reason: expect.stringMatching(/answered 500\.$/),
  });
  await turn(MINUTE);
  await turn(9 * MINUTE);
  expect(hook.texts()).toHaveLength(2);
  await turn(MINUTE);
  await turn(1_000 * MINUTE);
  const failed = await latest();
  expect(failed).toMatchObject({ status: 'failed', tries: 3, next_try_at: null });
  expect(await api.doctor.notifications()).toMatchObject([
    { status: 'warning', advice: expect.stringContaining('410 (channel_is_archived)') },
  ]);

  await api.notifications.resend({ id: failed.id });
  await turn();
  expect(await latest()).toMatchObject({ status: 'sent', reason: null });
  expect(await api.notifications.trouble()).toEqual([]);
  await expect(api.notifications.resend({ id: failed.id })).rejects.toThrow('this one is sent');
  const tables = await Promise.all(
    ['Channel', 'Notice', 'AuditEntry'].map((table) => query(`SELECT t::text FROM "${table}" t`)),
  );
  expect(JSON.stringify([tables, await api.notifications.channels()])).not.toContain('hookSecret');
});

test('a notice whose sender died is taken over when its lease ends', async () => {
  const hook = await webhook('ops');
  await fail(1, 'orphan-');
  const { app } = runtimes[0];
  await gather(app);
  const [{ id }] = await query('SELECT id FROM "Channel"');
  const dying = { ...app, database: { ...app.database, prisma: {} } };
  await expect(deliverNext(dying, id, new AbortController().signal)).rejects.toThrow();
  await turn();
  expect(hook.texts()).toEqual([]);
  await turn(MINUTE);
  expect(hook.titles()).toEqual(['broken failed']);
});

const mailTo = (port, more = {}) => ({
  host: 'localhost',
  port,
  security: 'none',
  user: 'robot',
  from: 'routinely@example.com',
  ...more,
});

test('e-mail reaches fixed addresses and those whom a review waits for, until it closes', async () => {
  const { port, letters } = await serveMail(PASSWORD);
  const mail = mailTo(port, { to: ['gone@example.com', 'First@example.com'], to_reviewers: true });
  await api.notifications.add({ kind: 'email', name: 'mail', secret: PASSWORD, mail });
  await as.third.notifications.setOwnMail({ is_on: false });
  const [{ id }] = await query('SELECT id FROM "Review" WHERE "runId" = $1', [await run('gate', 'waiting')]);
  const sentTo = () =>
    letters
      .splice(0)
      .map(({ to }) => to)
      .sort();
  await turn();
  expect(letters[0].raw).toContain('"ask" in gate needs an approval');
  // Whoever started the run cannot approve it.
  expect(sentTo()).toEqual(['first@example.com', 'second@example.com']);
  expect(await api.notifications.deliveries({ status: 'failed' })).toMatchObject([
    { recipient: 'gone@example.com', reason: expect.stringContaining('No such mailbox') },
  ]);

  await api.notifications.edit({ name: 'mail', mail: { to: [] } });
  await as.first.reviews.claim({ id });
  await turn();
  await as.first.reviews.assign({ id, to: 'second' });
  await turn();
  expect(sentTo()).toEqual(['second@example.com']);

  await as.second.reviews.assign({ id, to: 'first' });
  await gather(runtimes[0].app);
  await as.first.reviews.decide({ ids: [id], decision: { action: 'approve' } });
  await turn();
  expect(sentTo()).toEqual([]);
  expect(await api.notifications.deliveries({ status: 'dropped' })).toHaveLength(1);
});

test('the password goes only where it is safe, and shows in no error', async () => {
  const [plain, selfSigned] = [
    await serveMail(PASSWORD, { disabledCommands: ['STARTTLS'] }),
    await serveMail(PASSWORD),
  ];
  const mail = mailTo(plain.port, { host: '127.0.0.1', to: ['ops@example.com'] });
  const edit = (mail, secret = undefined) => api.notifications.edit({ name: 'mail', mail, secret });
  const outcome = async () => (await api.notifications.test({ name: 'mail' })).message;
  await api.notifications.add({ kind: 'email', name: 'mail', secret: 'a wrong one', mail });
  expect(await outcome()).toMatch(/refused the user name or the password \(535\)\.$/);
  await edit({}, PASSWORD);
  expect(await outcome()).toBe('Sent a test to admin@example.com.');

  await expect(edit({ host: 'smtp.example.invalid' }, PASSWORD)).rejects.toThrow('unencrypted');
  await expect(edit({ port: selfSigned.port })).rejects.toThrow('Give the password');
  await edit({ security: 'starttls' });
  expect(await outcome()).toContain('does not offer STARTTLS');
  await edit({ port: selfSigned.port }, PASSWORD);
  expect(await outcome()).toContain('certificate');
  expect([plain.logins.length, selfSigned.logins.length]).toEqual([2, 0]);
  expect(JSON.stringify(await query('SELECT * FROM "Channel"'))).not.toContain(PASSWORD);
});
