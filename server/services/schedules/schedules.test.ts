import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Hono } from 'hono';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { rest } from '@/server/api/rest/rest';
import { appRouter } from '@/server/api/router';
import { eventually } from '@/server/cli/testing/workspace';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage, POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { readSettings } from '@/server/platform/settings';
import { writeFiles } from '@/server/project/testing/folder';
import { openRuntime } from '@/server/runtime';

const MINUTE = 60_000;
const ECHO = 'workflow: [{ step: a, agent: set, inputs: { at: "{{ trigger.scheduled_at }}" } }]';

let now = 0;
const timers = new Set<{ time: number; callback(): void }>();
const clock = {
  now: () => now,
  wakeAt(time, callback) {
    const timer = { time, callback };
    if (time <= now) setImmediate(callback);
    else timers.add(timer);
    return () => timers.delete(timer);
  },
};

let dir: string;
let storage: Awaited<ReturnType<typeof createStorage>>;
let databases = [];
let runtimes = [];
let api: ReturnType<typeof appRouter.createCaller>;
const settings = () => readSettings(dir, storage.env);
const query = (text, values = []) => databases[0].query(text, values);

beforeAll(async () => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), 'routinely-schedules-')));
  storage = await createStorage();
  // Two servers. On the embedded database they can only share its one connection.
  const first = await openDatabase(settings());
  databases = [first, POSTGRES_URL ? await openDatabase(settings()) : first];
});
afterEach(async () => {
  await stop();
  rmSync(join(dir, 'routines'), { recursive: true, force: true });
  await query('DELETE FROM "Schedule"');
});
afterAll(async () => {
  for (const database of new Set(databases)) await database.close();
  await storage.remove();
  rmSync(dir, { recursive: true });
});

async function open(time, role = 'server') {
  now = Date.parse(time);
  for (const database of role === 'server' ? databases : databases.slice(0, 1))
    runtimes.push(await openRuntime(settings(), database, { role, clock }));
  api = appRouter.createCaller({ app: runtimes[0].app, actor: { name: 'ada', role: 'admin' }, via: 'api' });
  if (role === 'server') await quiet();
}

async function stop() {
  await Promise.all(runtimes.map((runtime) => runtime.close(5_000)));
  runtimes = [];
}

/** Until each server has set its timer again, and the runs have settled. */
const quiet = () =>
  vi.waitFor(
    async () => {
      expect(await query(`SELECT id FROM "Run" WHERE status IN ('queued', 'running')`)).toEqual([]);
      expect(await query(`SELECT 1 FROM "Tick" WHERE outcome = 'starting'`)).toEqual([]);
      expect(timers.size).toBe(runtimes.length);
    },
    { timeout: 30_000, interval: 5 },
  );

/** Lets time pass from one timer to the next, with the servers up. */
async function passUntil(time) {
  for (const end = Date.parse(time); now < end; ) {
    now = Math.min(end, ...[...timers].map((timer) => timer.time));
    for (const timer of [...timers]) if (timer.time <= now && timers.delete(timer)) timer.callback();
    await quiet();
    // A pass that began before the clock moved may have set its timer since.
    await eventually(async () =>
      expect(
        await query(`SELECT 1 FROM "Schedule" WHERE "nextAt" <= $1::text::timestamp`, [new Date(now).toISOString()]),
      ).toEqual([]),
    );
    await quiet();
  }
}

async function write(routines) {
  writeFiles(dir, Object.fromEntries(Object.entries(routines).map(([name, text]) => [`routines/${name}.yaml`, text])));
  await seen();
}

async function seen() {
  await Promise.all(runtimes.map(({ app }) => app.project()));
  await new Promise(setImmediate);
  if (runtimes.length > 0) await quiet();
}

async function byRest(method, path) {
  const signedIn = new Hono().use((c, next) => {
    c.set('context', { app: runtimes[0].app, actor: { name: 'ada', role: 'operator' }, via: 'api' });
    return next();
  });
  return (await signedIn.route('/', rest).request(`/schedules${path}`, { method })).json();
}

const ticks = async (routine) => (await api.schedules.ticks({ routine, limit: 1_000 })).items.toReversed();
const record = async (routine) =>
  (await ticks(routine)).map(({ at, outcome, reason }) => [at.slice(5, 16), outcome, reason ?? []].flat().join(' '));
const runs = async (routine) => (await api.runs.list({ routine, limit: 1_000 })).items.toReversed();

test('two servers and five saves give one run for each tick, and so does a crash', async () => {
  const text = (note) =>
    `schedule: { cron: "*/5 * * * *", inputs: { who: 世界 } }\ninputs: { who: { type: string } }\n${ECHO}\n# ${note}`;
  await open('2031-01-06T10:00:20Z');
  await write({ often: text('new') });
  for (const minute of ['05', '10', '15', '20', '25']) {
    await write({ often: text(minute) });
    await passUntil(`2031-01-06T10:${minute}:00Z`);
    await write({ often: text(`${minute} again`) });
  }
  expect(await record('often')).toEqual(['05', '10', '15', '20', '25'].map((minute) => `01-06T10:${minute} ran`));
  expect((await runs('often')).map(({ id }) => id)).toEqual((await ticks('often')).map(({ run_id }) => run_id));
  expect(await api.runs.report({ id: (await runs('often'))[0].id })).toMatchObject({
    status: 'succeeded',
    trigger: 'schedule',
    inputs: { who: '世界' },
    steps: { a: { output: { at: '2031-01-06T10:05:00.000Z' } } },
  });
  await eventually(() => expect([...timers].map(({ time }) => time - now)).toEqual([5 * MINUTE, 5 * MINUTE]));

  // A server died after it took a tick, and another after it had started the tick's run.
  await stop();
  await query(`UPDATE "Tick" SET outcome = 'starting', "runId" = NULL WHERE at = '2031-01-06T10:25'`);
  await query(
    `INSERT INTO "Tick" ("routineId", at, outcome) SELECT "routineId", '2031-01-06T10:26', 'starting' FROM "Schedule"`,
  );
  await open('2031-01-06T10:27:00Z');
  expect((await record('often')).slice(4)).toEqual(['01-06T10:25 ran', '01-06T10:26 ran']);
  expect(await runs('often')).toHaveLength(6);
});

test("New York's changes of the clock: 02:30 and 01:30 run once, and */15 goes on through the repeated hour", async () => {
  const inNewYork = (cron) => `schedule: { cron: "${cron}", timezone: America/New_York }\n${ECHO}`;
  await write({ spring: inNewYork('30 2 * 3 *') });
  await open('2031-03-08T00:00:00Z');
  await passUntil('2031-03-11T00:00:00Z');
  expect(await record('spring')).toEqual(['03-08T07:30 ran', '03-09T07:00 ran', '03-10T06:30 ran']);

  await stop();
  rmSync(join(dir, 'routines/spring.yaml'));
  await write({ autumn: inNewYork('30 1 * * *'), quarters: inNewYork('*/15 * * * *') });
  await open('2031-11-02T05:20:00Z');
  await passUntil('2031-11-02T07:00:00Z');
  expect(await record('autumn')).toEqual(['11-02T05:30 ran']);
  const times = ['05:30', '05:45', '06:00', '06:15', '06:30', '06:45', '07:00'];
  expect(await record('quarters')).toEqual(times.map((time) => `11-02T${time} ran`));
  expect([(await runs('autumn')).length, (await runs('quarters')).length]).toEqual([1, 7]);
});

test('ticks that pass with no server are recorded as ran, skipped or missed, and a long outage is one row', async () => {
  const hourly = (more = '') => `schedule: { cron: "0 * 6 1 *"${more} }\n${ECHO}`;
  await write({
    latest: hourly(),
    none: hourly(', catch_up: none'),
    all: hourly(', catch_up: all, overlap: allow'),
    rested: hourly(),
    changed: hourly(),
    minutely: `schedule: "* * * * *"\n${ECHO}`,
  });
  await open('2032-01-06T09:30:00Z');
  await stop();

  // A command fires nothing, but it can pause and resume.
  await open('2032-01-06T10:30:00Z', 'command');
  await api.schedules.pause({ routine: 'rested' });
  now += 100 * MINUTE;
  await api.schedules.resume({ routine: 'rested' });
  expect(await record('latest')).toEqual([]);
  await stop();

  await write({ changed: `schedule: 15 * 6 1 *\n${ECHO}`, fresh: hourly() });
  await open('2032-01-06T12:30:00Z');
  const [ten, eleven, noon] = ['10', '11', '12'].map((hour) => `01-06T${hour}:00`);
  expect(await record('latest')).toEqual([`${ten} missed down`, `${eleven} missed down`, `${noon} ran down`]);
  expect(await record('all')).toEqual([ten, eleven, noon].map((time) => `${time} ran down`));
  for (const name of ['none', 'changed'])
    expect(await record(name)).toEqual([ten, eleven, noon].map((time) => `${time} missed down`));
  expect(await record('rested')).toEqual([`${ten} missed down`, `${eleven} skipped paused`, `${noon} skipped paused`]);
  expect(await record('fresh')).toEqual([]);
  const counts = await Promise.all(
    ['latest', 'all', 'none', 'changed', 'rested'].map(async (name) => (await runs(name)).length),
  );
  expect(counts).toEqual([1, 3, 0, 0, 0]);

  await stop();
  const before = (await ticks('minutely')).length;
  rmSync(join(dir, 'routines/all.yaml'));
  await open('2035-01-01T00:00:30Z');
  const added = (await ticks('minutely')).slice(before);
  expect(added).toHaveLength(101);
  expect(added[0]).toMatchObject({
    at: '2032-01-06T12:31:00.000Z',
    until: '2034-12-31T22:20:00.000Z',
    outcome: 'missed',
  });
  expect(added.at(-1)).toMatchObject({ at: '2035-01-01T00:00:00.000Z', outcome: 'ran', reason: null });
  expect([(await runs('minutely')).length, (await runs('all')).length]).toEqual([2, 3]);

  const page = await byRest('GET', '/latest/ticks?limit=2');
  const next = await byRest('GET', `/latest/ticks?limit=2&cursor=${page.next_cursor}`);
  expect([...page.items, ...next.items]).toEqual((await ticks('latest')).toReversed().slice(0, 4));
});

test('a waiting run holds its schedule back, also after a rename, and one that needs a review does not', async () => {
  const gate = 'workflow: [{ step: a, agent: approval, inputs: { title: Go } }]';
  await write({
    gated: `schedule: "@hourly"\n${gate}`,
    eager: `schedule: { cron: "@hourly", overlap: allow }\n${gate}`,
    failing:
      'schedule: "@hourly"\nworkflow: [{ step: a, agent: shell, heal: { mode: ask }, idempotent: true, inputs: { command: "echo HTTP 503 Service Unavailable >&2; exit 1" } }]',
    taken: ECHO,
  });
  await open('2036-01-07T09:30:00Z');
  await passUntil('2036-01-07T11:00:00Z');
  const statuses = async (name) => (await runs(name)).map(({ status }) => status);
  expect(await statuses('failing')).toEqual(['needs_review', 'needs_review']);
  expect(await statuses('eager')).toEqual(['waiting', 'waiting']);
  const [{ id }] = await runs('gated');
  expect((await ticks('gated'))[1]).toMatchObject({ reason: 'overlap', run_id: id, run_status: 'waiting' });

  // The new name is that of a deleted routine, whose history it joins.
  rmSync(join(dir, 'routines/taken.yaml'));
  await api.files.rename({ name: 'gated', to: 'taken' });
  await seen();
  await passUntil('2036-01-07T12:00:00Z');
  await api.runs.cancel({ id });
  await eventually(async () => expect(await statuses('gated')).toEqual(['cancelled']));
  await passUntil('2036-01-07T13:00:00Z');
  expect((await record('taken')).map((line) => line.slice(6))).toEqual([
    '10:00 ran',
    '11:00 skipped overlap',
    '12:00 skipped overlap',
    '13:00 ran',
  ]);
});

test("a draft's run holds no schedule back", async () => {
  await write({ guarded: `schedule: "@hourly"\n${ECHO}` });
  await open('2036-06-02T09:30:00Z');
  await api.publishing.protect({ name: 'guarded' });
  const source = 'workflow: [{ step: a, agent: approval, inputs: { title: Go } }]';
  const draft = await api.runs.execute({ routine: { file: 'routines/guarded.yaml', source }, wait: true });
  await passUntil('2036-06-02T10:00:00Z');
  await api.publishing.unprotect({ name: 'guarded' });
  expect([draft.status, ...(await record('guarded'))]).toEqual(['waiting', '06-02T10:00 ran']);
});

test('a pause, a broken save and a missing secret skip ticks, and an archived routine has none', async () => {
  const sound = `schedule: 0 * * * *\n${ECHO}`;
  await write({ report: sound, plain: ECHO });
  await open('2037-01-05T09:30:00Z');
  const viewer = appRouter.createCaller({ app: runtimes[0].app, actor: { name: 'bo', role: 'viewer' }, via: 'api' });
  await expect(viewer.schedules.pause({ routine: 'report' })).rejects.toThrow('"operator"');
  await expect(api.schedules.pause({ routine: 'plain' })).rejects.toThrow('Add "schedule" to routines/plain.yaml');
  await expect(api.schedules.ticks({ routine: 'reprot' })).rejects.toThrow('Did you mean "report"');

  await byRest('POST', '/report/pause');
  await write({ report: 'workflow: [' });
  expect(await viewer.schedules.list()).toMatchObject([
    { words: 'Every hour', has_errors: true, paused: { by: 'ada' } },
  ]);
  await passUntil('2037-01-05T10:30:00Z');
  expect(await byRest('POST', '/report/resume')).toMatchObject({ paused: null, last_tick: { reason: 'paused' } });
  await passUntil('2037-01-05T11:30:00Z');
  await write({ report: sound.replace('trigger.scheduled_at', 'secrets.TOKEN') });
  await passUntil('2037-01-05T12:30:00Z');
  await write({ report: sound });

  const { file } = await api.files.archive({ name: 'report' });
  await seen();
  expect(await byRest('GET', '')).toEqual({ items: [] });
  await passUntil('2037-01-05T14:30:00Z');
  await api.files.unarchive({ file, name: 'report' });
  await seen();
  await passUntil('2037-01-05T15:30:00Z');
  expect((await record('report')).map((line) => line.slice(6))).toEqual([
    '10:00 skipped paused',
    '11:00 skipped errors',
    '12:00 skipped setup',
    '15:00 ran',
  ]);
  expect((await ticks('report'))[2].detail).toContain('needs the secret TOKEN');
});

test('a pause follows a file that is renamed on disk, at once or in two steps', async () => {
  const [one, two] = [`schedule: 5 * * * *\n${ECHO}`, `schedule: 6 * * * *\n${ECHO}`];
  await write({ one, two: `name: two\n${two}` });
  await open('2038-01-05T09:30:00Z');
  for (const routine of ['one', 'two']) await api.schedules.pause({ routine });
  await eventually(async () =>
    expect(await query(`SELECT 1 FROM "Routine" WHERE name = 'two' AND latest > 0`)).toHaveLength(1),
  );
  for (const name of ['one', 'two']) rmSync(join(dir, `routines/${name}.yaml`));
  await write({ first: `description: Edited too.\n${one}` });
  await write({ second: `name: second\n${two}`, other: `description: Another.\n${two}` });
  await passUntil('2038-01-05T10:30:00Z');
  const outcomes = await Promise.all(['first', 'second', 'other'].map(record));
  expect(outcomes.flat().map((line) => line.slice(6))).toEqual([
    '10:05 skipped paused',
    '10:06 skipped paused',
    '10:06 ran',
  ]);
});
