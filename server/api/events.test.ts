import { afterAll, beforeAll, expect, test } from 'vitest';
import { MAX_CHAIN, MAX_RETURNS } from '@/lib/triggers/trigger';
import { createWorkspace, eventually, type Server, type Workspace } from '@/server/cli/testing/workspace';
import { openDatabase } from '@/server/platform/database/open';
import { readSettings } from '@/server/platform/settings';
import { type Client, withToken } from './testing/client';

const FILES = {
  'routines/build.yaml': `
workflow:
  - { step: tell, agent: emit, inputs: { event: built, payload: { n: 1 } } }
  - { step: test, agent: set, check: "false", heal: false, depends_on: [tell] }`,
  'routines/on-built.yaml': `
inputs: { n: { type: integer } }
triggers: [{ event: built, if: trigger.body.n > 0, inputs: { n: "{{ trigger.body.n }}" } }]
workflow: [{ step: a, agent: set }]
outputs: { from: "{{ trigger.event.agent_role }}" }`,
  'routines/on-failure.yaml': `
triggers: [{ routine: { name: build, status: failed } }]
workflow: [{ step: a, agent: set }]
outputs: { ended: "{{ trigger.body }}" }`,
  'routines/on-success.yaml': 'triggers: [{ routine: build }]\nworkflow: [{ step: a, agent: set }]',
  'routines/order.yaml': `
inputs: { id: { type: string }, limit: { default: 1h } }
workflow:
  - step: paid
    agent: wait
    inputs: { event: paid, where: event.payload.id == inputs.id and event.payload.sum > 9, expires: "{{ inputs.limit }}" }
outputs: { paid: "{{ workflow.paid.output }}" }`,
  'routines/early.yaml': `
workflow:
  - { step: ask, agent: emit, inputs: { event: answered, payload: 42 } }
  - { step: hear, agent: wait, inputs: { event: answered }, depends_on: [ask] }`,
  'routines/loop.yaml': 'triggers: [{ event: again }]\nworkflow: [{ step: a, agent: say-again }]',
  'routines/say-again.yaml': 'workflow: [{ step: a, agent: emit, inputs: { event: again } }]',
  'routines/hydra.yaml': `
triggers: [{ event: grow }]
workflow: [{ step: a, agent: emit, for_each: [1, 2, 3], inputs: { event: grow } }]`,
};

let workspace: Workspace;
let servers: Server[];
let apis: Client[];
let api: Client;
let failed: string;
let parked: string;

// All this happens while no server runs. Then, on Postgres, two start.
beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  const [build, order, token] = await Promise.all([
    workspace.json('run build'),
    workspace.json('run order --input id=9223372036854775807'),
    workspace.run('token create ci'),
    workspace.run(['events', 'emit', 'built', '--payload', '{"n":2}', '--stage', 'old']),
  ]);
  expect([build, order, token]).toMatchObject([
    { code: 1 },
    { code: 3 },
    { code: 0, stdout: expect.stringMatching(/^rtn_/) },
  ]);
  [failed, parked] = [build.json.id, order.json.id];
  const database = await openDatabase(readSettings(workspace.dir, workspace.env));
  await database.prisma.streamEvent.updateMany({ where: { stage: 'old' }, data: { createdAt: new Date(0) } });
  await database.close();
  servers = await Promise.all(Array.from({ length: database.embedded ? 1 : 2 }, () => workspace.serve()));
  apis = servers.map(({ url }) => withToken(url, token.stdout.trim()));
  [api] = apis;
});
afterAll(() => workspace.remove());

const items = async (path) => (await api.get(`/api/v1/${path}`)).json.items;
const emit = (event, payload = null, through = api) => through.post('/api/v1/events', { event, payload });
const start = async (routine, inputs = {}) =>
  (await api.post(`/api/v1/routines/${routine}/runs`, { inputs, wait: true })).json;

function delivered(routine, count) {
  return eventually(async () => {
    const deliveries = await items(`deliveries?routine=${routine}&limit=1000`);
    expect(deliveries).toHaveLength(count);
    return deliveries.toReversed();
  });
}

test('what happened while no server ran starts its routines, unless it is too old', async () => {
  const deliveries = await delivered('on-built', 2);
  expect(deliveries.map(({ outcome }) => outcome).sort()).toEqual(['stale', 'started']);
  const heard = await api.reaches(deliveries.find(({ run }) => run).run, 'succeeded');
  expect(heard).toMatchObject({ trigger: 'event', inputs: { n: 1 }, outputs: { from: 'build' } });
  const [{ run }] = await delivered('on-failure', 1);
  expect((await api.reaches(run, 'succeeded')).outputs.ended).toMatchObject({
    run_id: failed,
    status: 'failed',
    error: { type: 'check.failed' },
  });
  await api.post(`/api/v1/runs/${failed}/resume`);
  await delivered('on-failure', 2);
  expect(await items('runs?routine=on-success')).toEqual([]);
});

test('events sent at once start one run each, and a reader that follows the stream misses none', async () => {
  const [{ number }] = await items('events?limit=1');
  const numbers = Array.from({ length: 30 }, (_, index) => index + 100);
  const sending = Promise.all(numbers.map((n) => emit('built', { n }, apis[n % apis.length])));
  const seen = [];
  while (seen.length < numbers.length)
    seen.push(...(await items(`events?name=built&after=${seen.at(-1)?.number ?? number}`)));
  expect(seen.map(({ payload }) => payload.n).sort()).toEqual(numbers);
  await sending;
  await delivered('on-built', 32);
  expect(await items('runs?routine=on-built')).toHaveLength(31);
});

test('an Idempotency-Key stores one event, and a bad event is refused', async () => {
  const keyed = (payload) =>
    api.post('/api/v1/events', { name: '付款', payload, stage: 's' }, { 'idempotency-key': 'k' });
  const answers = await Promise.all([keyed('\0'), keyed('\0'), keyed('\0')]);
  expect(await items(`events?name=${encodeURIComponent('付款')}`)).toEqual([answers[0].json]);
  expect(answers[2].json).toMatchObject({
    event_id: answers[0].json.event_id,
    stage: 's',
    payload: '\0',
    actor: 'token:ci',
  });
  expect((await keyed('other')).status).toBe(409);
  for (const body of [{}, { event: 'a b' }, { event: 'a', paylod: 1 }, { event: 'a', payload: 'x'.repeat(2 ** 20) }])
    expect((await api.post('/api/v1/events', body)).status).toBe(400);
});

test('a parked run wakes for its own event, even one that came first, or fails at its limit', async () => {
  const [other, brief, early] = await Promise.all([
    start('order', { id: 'b' }),
    start('order', { id: 'c', limit: '0.2s' }),
    start('early'),
  ]);
  expect(early.steps.hear.output).toBe(42);
  expect(brief.error).toMatchObject({ type: 'outcome.no_event', message: expect.stringContaining('within 200 ms') });
  for (const sum of [1, 10])
    await api.post('/api/v1/events', `{"event":"paid","payload":{"id":9223372036854775807,"sum":${sum}}}`);
  expect((await api.reaches(parked, 'succeeded')).outputs.paid).toEqual({ id: '9223372036854775807', sum: 10 });
  expect((await api.get(`/api/v1/runs/${other.id}`)).json).toEqual(other);

  await emit('paid', { id: 'c', sum: 10 });
  await api.post(`/api/v1/runs/${brief.id}/resume`);
  await api.reaches(brief.id, 'succeeded');
  await api.post(`/api/v1/runs/${other.id}/cancel`);
  await api.reaches(other.id, 'cancelled');
  expect((await emit('paid', { id: 'b', sum: 10 })).status).toBe(200);
});

test('a loop is stopped, through a child too, and so is one that branches', async () => {
  await Promise.all([emit('again'), emit('grow')]);
  const deliveries = await delivered('loop', MAX_CHAIN + 2);
  expect(deliveries.map(({ outcome }) => outcome)).toEqual([...Array(MAX_CHAIN + 1).fill('started'), 'loop']);
  const runs = await eventually(async () => {
    const all = await items('deliveries?routine=hydra&limit=1000');
    const started = all.filter(({ run }) => run).length;
    expect(all).toHaveLength(1 + 3 * started);
    return started;
  });
  expect(runs).toBeGreaterThan(MAX_RETURNS);
  expect(runs).toBeLessThanOrEqual(MAX_RETURNS + servers.length);
});
