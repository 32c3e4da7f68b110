import { expect, it } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { onBothJournals, shelveRun, statuses } from './testing/runs';
import { memoryShelf } from './testing/shelves';

/** Answers with each of `answers` in turn, and then with 200. */
async function flaky(...answers) {
  return serve((request, response) => {
    const answer = answers.shift() ?? 200;
    if (answer === 'drop') return request.socket.destroy();
    const [status, headers] = [answer].flat();
    response.writeHead(status, headers).end('answer');
  });
}

const fetching = (url, step = '', constraints = '') => `
constraints: { ${constraints} }
workflow:
  - { step: fetch, agent: http, inputs: { url: "${url}" }, ${step} }
`;

const charging = (url, step = '') => `
workflow:
  - { step: charge, agent: http, inputs: { url: "${url}", method: POST }, ${step} }
  - { step: rollback, agent: set, always: true, depends_on: [charge], if: workflow.charge.status == "failed" }
`;

onBothJournals(({ create, run }) => {
  it('heals a 503 with a delay, and says so in one line', async () => {
    const routine = await create(fetching((await flaky(503)).url));
    const report = await routine.drive();
    expect(report).toMatchObject({
      status: 'succeeded',
      heal_count: 1,
      steps: { fetch: { attempts: 2, error: null } },
    });
    expect(report.heals).toEqual([
      {
        step: 'fetch',
        attempt: 1,
        error_type: 'network.503',
        action: 'add_delay',
        patch: [{ op: 'add', path: '/delay_seconds', value: 2.5 }],
        status: 'success',
      },
    ]);
    expect((await routine.log()).filter((line) => line.includes('self-heal'))).toEqual([
      '[self-heal] fetch: network.503 → add_delay 2.5s → retrying',
    ]);
    const [first, second] = (await routine.state()).steps.get('fetch').attempts;
    expect(second.startedAt - first.endedAt).toBeGreaterThanOrEqual(2_500);
    expect(first.output.status).toBe(503);
  });

  it.each([
    [429, 'api.rate_limit'],
    [500, 'network.500'],
    [504, 'network.504'],
    [522, 'network.origin_down'],
    ['drop', 'network.connection_reset'],
  ])('heals a GET that met %s', async (answer, type) => {
    const report = await run(fetching((await flaky(answer)).url));
    expect(report).toMatchObject({ status: 'succeeded', heals: [{ error_type: type }] });
  });

  it('waits as long as Retry-After says', async () => {
    const report = await run(fetching((await flaky([429, { 'retry-after': '17' }])).url));
    expect(report.heals[0].patch[0].value).toBe(17);
  });

  it('backs off until the attempts are spent, then fails and opens a review', async () => {
    const server = await flaky(503, 503, 503, 503, 503);
    const routine = await create(fetching(server.url));
    const report = await routine.drive();
    expect(report.heals.map(({ patch, status }) => [patch[0].value, status])).toEqual([
      [2.5, 'failed'],
      [5, 'failed'],
      [10, 'failed'],
    ]);
    expect(report.steps.fetch).toMatchObject({ status: 'failed', attempts: 4, error: { type: 'network.503' } });
    expect((await routine.state()).steps.get('fetch').review).toMatchObject({ kind: 'failure' });

    expect(await routine.resume()).toMatchObject({ status: 'succeeded', steps: { fetch: { attempts: 6 } } });
    expect((await routine.state()).steps.get('fetch').review).toBeUndefined();
  });

  it.each([
    ['max_heal_attempts', '', 'max_heal_attempts: 1', 2],
    ['max_heal_attempts of 0', '', 'max_heal_attempts: 0', 1],
    ["the step's own limit", 'heal: { max_attempts: 2 }', 'max_heal_attempts: 1', 3],
    ['heal_timeout', '', 'heal_timeout: 7s', 2],
    ['forbidden_actions', '', 'forbidden_actions: [add_delay]', 1],
    ['heal: false', 'heal: false', '', 1],
  ])('honours %s', async (_, step, constraints, requests) => {
    const server = await flaky(503, 503, 503, 503);
    expect((await run(fetching(server.url, step, constraints))).status).toBe('failed');
    expect(server.requests).toHaveLength(requests);
  });

  it.each([400, 401, 404, 501])('does not retry %s, which waiting cannot cure', async (status) => {
    const server = await flaky(status);
    expect(await run(fetching(server.url))).toMatchObject({ status: 'failed', heals: [] });
    expect(server.requests).toHaveLength(1);
  });

  it.each([429, 503])('repeats a POST that was turned away with %s', async (status) => {
    expect((await run(charging((await flaky(status)).url))).status).toBe('succeeded');
  });

  it('repeats a POST that never connected', async () => {
    const server = await flaky();
    await server.close();
    const report = await run(charging(server.url));
    expect(report.steps.charge).toMatchObject({ attempts: 4, error: { type: 'network.connection_refused' } });
  });

  it('does not repeat a POST that was answered 504: it fails, rolls back and proposes the patch', async () => {
    const server = await flaky(504);
    const routine = await create(charging(server.url));
    const report = await routine.drive();
    expect(statuses(report)).toEqual({ charge: 'failed', rollback: 'succeeded' });
    expect(report).toMatchObject({ heal_count: 0, heals: [{ status: 'proposed' }] });
    expect((await routine.state()).steps.get('charge').review).toMatchObject({ kind: 'heal' });
    expect(server.requests).toHaveLength(1);
  });

  it.each(['idempotent: true', 'heal: { max_attempts: 1 }'])('repeats that POST when the step says %s', async (key) => {
    expect((await run(charging((await flaky(504)).url, key))).status).toBe('succeeded');
  });

  it('repeats a program whose agent says that it is idempotent', async () => {
    const script = "test -e seen && echo 1 || { touch seen; echo 'HTTP 503 Service Unavailable' >&2; exit 1; }";
    const agents = [{ name: 'sync', command: ['sh', '-c', script], idempotent: true }];
    const report = await run(JSON.stringify({ agents, workflow: [{ step: 'a', agent: 'sync' }] }));
    expect(report).toMatchObject({ status: 'succeeded', steps: { a: { attempts: 2, output: 1 } } });
  });

  it('does not repeat a script that charged a card and then met a 503', async () => {
    const routine = await create(`
workflow:
  - step: charge
    agent: shell
    inputs: { command: "echo charged >> card; echo 'curl: (22) The requested URL returned error: 503' >&2; exit 22" }
  - { step: rollback, agent: shell, always: true, depends_on: [charge], inputs: { command: echo refunded >> card } }
`);
    expect((await routine.drive()).steps.charge.error.type).toBe('network.503');
    expect(await routine.readFile('card')).toBe('charged\nrefunded\n');
    expect((await routine.state()).steps.get('charge').review).toBeDefined();
  });

  it.each(['', 'heal: { max_attempts: 2 }'])('asks a person about a POST whose reply was lost (%s)', async (key) => {
    const server = await flaky('drop');
    const routine = await create(charging(server.url, key));
    const report = await routine.drive();
    expect(report).toMatchObject({ status: 'needs_review', steps: { charge: { error: { type: 'outcome.unknown' } } } });
    expect(statuses(report)).toEqual({ charge: 'needs_review', rollback: 'pending' });

    expect((await routine.resume()).status).toBe('needs_review');
    expect(server.requests).toHaveLength(1);
    expect((await routine.resume('charge')).status).toBe('succeeded');
    expect(server.requests).toHaveLength(2);
  });
});

it('fails where it would ask a person, when the run cannot park', async () => {
  const server = await flaky('drop');
  const routine = await shelveRun((run) => memoryShelf(run, { canPark: false }), charging(server.url));
  const report = await routine.drive();
  expect(statuses(report)).toEqual({ charge: 'failed', rollback: 'succeeded' });
  expect(report.error.type).toBe('outcome.unknown');
});
