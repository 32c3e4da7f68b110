import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn, withToken } from '@/server/api/testing/client';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';

const RULES = {
  'classifiers/region.yaml': `
error_type: api.no_region
match: { contains: no region }
fixes: [{ action: set_env, parameters: { name: REGION, value: "{{ config.region }}" } }]`,
  'classifiers/busy.yaml': `
error_type: api.busy
match: { contains: too busy }
fixes: [{ action: add_delay, parameters: { delay_seconds: 0.01 } }]`,
  'routinely.yaml': 'config: { region: north }',
};

const routine = (command) => `inputs: { hard: { type: boolean, default: true } }
workflow:
  - step: work # 注释
    agent: shell
    idempotent: true
    inputs:
      command: ${command}
`;
const NEEDS_REGION = routine(`test {{ inputs.hard }} = false -o -n "$REGION" || { echo no region; exit 1; }`);
const BUSY = routine('rm once || { touch once; echo too busy; exit 1; }');

let workspace: Workspace;
let clients: Client[];
let api: Client['trpc'];
let url: string;

beforeAll(async () => {
  workspace = await createWorkspace(RULES);
  const server = await workspace.serve();
  clients = [await signedIn(server.link)];
  if (POSTGRES_URL) clients.push(await signedIn((await workspace.serve()).link));
  [api, url] = [clients[0].trpc, server.url];
});
afterAll(() => workspace.remove());

const define = (name, text) => workspace.write({ [`routines/${name}.yaml`]: text });
const onDisk = (name) => readFileSync(join(workspace.dir, `routines/${name}.yaml`), 'utf8');
const open = async (routine) => (await api.reviews.list.query({ kind: 'suggestion', routine })).items;
const decide = async (id, action, by = api) => (await by.reviews.decide.mutate({ ids: [id], decision: { action } }))[0];

async function run(routine, times, inputs = {}) {
  for (let count = 0; count < times; count++) {
    const { status } = await clients[count % clients.length].trpc.runs.execute.mutate({ routine, inputs, wait: true });
    expect(status).toBe('succeeded');
  }
}

async function suggested(name, text) {
  define(name, text);
  await run(name, 10);
  await eventually(async () => expect(await open(name)).toHaveLength(1));
  return api.reviews.get.query({ id: (await open(name))[0].id });
}

test('one opens above a fifth of ten runs, and accepting it saves the diff to the text as it is by then', async () => {
  for (const name of ['few', 'fifth']) define(name, NEEDS_REGION);
  await run('few', 9);
  await run('fifth', 8, { hard: false });
  await run('fifth', 2);
  const { review } = await suggested('region', NEEDS_REGION);
  expect([await open('few'), await open('fifth')]).toEqual([[], []]);
  expect((await workspace.run(`reviews show ${review.id}`)).stdout).toContain('+        REGION: "{{ config.region }}"');
  await run('region', 3);

  const operator = withToken(url, (await workspace.run('token create op --role operator')).stdout.trim()).trpc;
  expect(await decide(review.id, 'accept', operator)).toMatchObject({ ok: false, code: 'forbidden' });
  define('region', `# edited\n${NEEDS_REGION}`);
  const results = await Promise.all([decide(review.id, 'accept'), decide(review.id, 'accept')]);
  expect(results.map(({ ok }) => ok).sort()).toEqual([false, true]);
  expect(onDisk('region')).toBe(`# edited\n${NEEDS_REGION}      env:\n        REGION: "{{ config.region }}"\n`);
  expect((await api.files.history.query({ name: 'region' })).items[0]).toMatchObject({ origin: 'saved' });
  expect(await api.runs.execute.mutate({ routine: 'region', wait: true })).toMatchObject({ heal_count: 0 });
});

test('one that no longer fits says why, stays open, and does not come back once dismissed', async () => {
  // The heals of elements count under their step.
  const fannedOut = NEEDS_REGION.replace('    idempotent', '    for_each: [1, 2]\n    idempotent');
  const { review } = await suggested('moved', fannedOut);
  expect(review.title).toBe('"work" needed set_env in 10 of 10 runs');
  const changed = `${fannedOut}      env: { REGION: south }\n`;
  define('moved', changed);
  expect((await decide(review.id, 'accept')).message).toMatch(/no longer fits.*"inputs.env".*has changed/);
  expect([onDisk('moved'), (await open('moved')).length]).toEqual([changed, 1]);

  expect(await decide(review.id, 'reject')).toMatchObject({ ok: true });
  define('moved', NEEDS_REGION);
  await run('moved', 10);
  // Runs are looked at in order, so this one's suggestion shows that the others were seen.
  const { review: delay, suggestion, choices } = await suggested('busy', BUSY);
  expect([await open('moved'), await open('region')]).toEqual([[], []]);

  expect(suggestion.advice).toMatchObject({ type: 'hours', failed_at: { length: 10 }, passed_at: [] });
  expect(choices.find(({ action }) => action === 'accept').refusal).toMatch(/no change to apply/);
  expect(await decide(delay.id, 'accept')).toMatchObject({ ok: false, code: 'conflict' });
});

test('REST gives the figures and the rows, and names a bad filter', async () => {
  const { get } = clients[0];
  expect((await get('/api/v1/heals/report?routine=few&step=')).json.totals).toMatchObject({ runs: 9, runs_saved: 9 });
  expect((await get('/api/v1/heals/export?routine=few')).text.trim().split('\n')).toHaveLength(9);
  for (const query of ['time_zone=Mars', 'hour=24', 'from=2027-02-30', 'format=xls', 'rutine=few']) {
    const { status, text } = await get(`/api/v1/heals/export?${query}`);
    expect([status, text]).toEqual([400, expect.stringContaining(query.split('=')[0])]);
  }
  expect((await withToken(url, 'wrong').get('/api/v1/heals/export')).status).toBe(401);
});
