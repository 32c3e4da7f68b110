import { expect, test } from 'vitest';
import { replay } from '@/lib/run/reducer';
import { reportRun } from '@/lib/run/report';
import { systemClock } from '../clock';
import { prepareRun } from '../testing/runs';
import { driveInMemory } from './memory';

/** Drives a routine, and the `routines` that it calls, in memory. */
async function family(yaml, routines, options = {}) {
  const files = Object.fromEntries(Object.entries(routines).map(([name, text]) => [`routines/${name}.yaml`, text]));
  const { stored, engine, readFile } = await prepareRun(yaml, { files, clock: systemClock, ...options });
  const events = [];
  const { finished, send } = driveInMemory(stored, engine, (entry) => events.push(...entry.events));
  const report = finished.then(() => reportRun(stored, stored.inputs, replay(stored.snapshot.routine, events)));
  return { report, send, readFile, events };
}

const SLOW = `
workflow:
  - { step: work, agent: shell, inputs: { command: "echo started > log; exec sleep 30" } }
  - { step: tidy, agent: shell, depends_on: [work], always: true, inputs: { command: "sleep 0.1; echo child >> log" } }
`;
const MIDDLE = 'workflow: [{ step: down, agent: slow }]';
const callingMiddle = (keys = '') => `
workflow:
  - { step: call, agent: middle, ${keys} }
  - { step: tidy, agent: shell, depends_on: [call], always: true, inputs: { command: "echo parent >> log" } }
`;

test('filter-python gives a bare list, through a routine that has named outputs', async () => {
  const count = `
inputs: { repos: { type: array }, label: { type: string, default: null } }
workflow: [{ step: keep, agent: filter-python, inputs: { repos: "{{ repos }}" } }]
outputs: { kept: "{{ workflow.keep.output }}", label: "{{ label }}" }`;
  const repos = '[{ name: 蛇, language: Python }, { name: b, language: Go }, { name: c, language: null }, { name: d }]';
  const run = await family(`workflow: [{ step: a, agent: count, inputs: { repos: ${repos} } }]`, { count });
  expect((await run.report).steps.a.output).toEqual({ kept: [{ name: '蛇', language: 'Python' }], label: null });
});

test('a cancel flows down, and each run cleans up before the one above it', async () => {
  const run = await family(callingMiddle(), { middle: MIDDLE, slow: SLOW });
  await expect.poll(() => run.readFile('log'), { timeout: 20_000 }).toBe('started\n');
  run.send({ type: 'cancel', by: 'test' });
  expect(await run.report).toMatchObject({ status: 'cancelled', steps: { call: { status: 'cancelled' } } });
  expect(await run.readFile('log')).toBe('started\nchild\nparent\n');
});

test.each([
  ["the step's", callingMiddle('timeout: 0.3'), /"middle" failed. The run passed the 300 ?ms that its caller had/],
  ["the run's", `constraints: { timeout: 0.3 }${callingMiddle()}`, /passed its time-out of 0.3 s/],
])('%s time-out flows down', async (_, yaml, message) => {
  const run = await family(yaml, { middle: MIDDLE, slow: SLOW });
  expect((await run.report).error).toEqual({ type: 'process.timeout', message: expect.stringMatching(message) });
  expect(await run.readFile('log')).toMatch(/child\nparent\n$/);
});

test('secrets reach a child, and what it learns comes back usable and masked', async () => {
  const login = `
workflow:
  - step: get
    agent: shell
    secret: [stdout]
    inputs: { command: 'printf "session-%s" "$(echo "$KEY" | rev)"', env: { KEY: "{{ secrets.KEY }}" } }
outputs: { session: "{{ workflow.get.output.stdout }}", key: "{{ secrets.KEY }}" }`;
  const yaml = `
workflow:
  - { step: in, agent: login }
  - { step: use, agent: shell, inputs: { command: "echo {{ workflow.in.output.session }} | tee used" } }`;
  const run = await family(yaml, { login }, { secrets: { KEY: 'hunter2-key' } });
  expect((await run.report).steps.in.output).toEqual({ session: '«secret:get.stdout»', key: '«secret:KEY»' });
  expect(await run.readFile('used')).toBe('session-yek-2retnuh\n');
  expect(JSON.stringify(run.events)).not.toMatch(/hunter2|2retnuh/);
  await expect(family(yaml, { login })).rejects.toThrow('needs the secret KEY');
});

test("a child's error is its step's, and only a heal key retries it, from the step that failed", async () => {
  const flaky = `
workflow:
  - { step: once, agent: shell, inputs: { command: "echo once >> log" } }
  - step: fetch
    agent: shell
    depends_on: [once]
    heal: false
    inputs: { command: "test -e tried || { touch tried; echo 'curl: (22) The requested URL returned error: 503' >&2; exit 22; }" }`;
  const plain = await (await family('workflow: [{ step: a, agent: flaky }]', { flaky })).report;
  expect(plain.steps.a).toMatchObject({ attempts: 1, error: { type: 'network.503' } });
  expect(plain.error.message).toMatch(/Run \w+ of "flaky" failed. Step "fetch" failed/);

  const healed = await family('workflow: [{ step: a, agent: flaky, heal: true }]', { flaky }, { clock: undefined });
  expect((await healed.report).steps.a).toMatchObject({ status: 'succeeded', attempts: 2 });
  expect(await healed.readFile('log')).toBe('once\n');
});
