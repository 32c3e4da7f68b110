import { expect, it } from 'vitest';
import { planResume } from '@/lib/run/resume';
import { serve } from '@/server/platform/http/testing/loopback';
import { shelveRun, statuses } from './testing/runs';
import { memoryShelf } from './testing/shelves';

const create = (yaml, options = undefined) => shelveRun(memoryShelf, yaml, options);
const run = async (yaml, options = undefined) => (await create(yaml, options)).drive();
const range = (length) => Array.from({ length }, (_, n) => n);
const each = (step, field = 'status') => step.elements.map((element) => element[field]);
const over = (keys) => `inputs: { list: {} }\nworkflow:\n  - { step: each, for_each: "{{ list }}", ${keys} }\n`;

it('gives the outputs in the order of the list, with max_parallel calls at a time', async () => {
  let [now, most] = [0, 0];
  const server = await serve((request, response) => {
    most = Math.max(most, ++now);
    setTimeout(() => now-- && response.end(request.url), request.url.endsWith('/0') ? 60 : 10);
  });
  const report = await run(`
workflow:
  - { step: get, agent: http, for_each: [a, b, c, d, e, f, g], max_parallel: 3, inputs: { url: "${server.url}/{{ item }}/{{ index }}" } }
outputs: { paths: "{{ workflow.get.output | map: 'body' | join: '' }}" }`);
  expect(report.outputs.paths).toBe('/a/0/b/1/c/2/d/3/e/4/f/5/g/6');
  expect({ most, steps: Object.keys(report.steps), attempts: report.steps.get.attempts }).toEqual({
    most: 3,
    steps: ['get'],
    attempts: 7,
  });
});

it('makes 8 calls at a time by default', async () => {
  const server = await serve(() => {});
  const routine = await create(over(`agent: http, inputs: { url: "${server.url}" }`), { inputs: { list: range(10) } });
  await routine.start();
  await expect.poll(() => server.requests.length, { timeout: 20_000 }).toBeGreaterThanOrEqual(8);
  expect(each((await routine.report()).steps.each)).toEqual([...Array(8).fill('running'), 'pending', 'pending']);
});

it.each([
  [[], { status: 'succeeded', output: [] }],
  ['a,b', { status: 'failed', error: { message: expect.stringMatching(/needs a list.* gave text.*from_json/) } }],
  [{ a: 1 }, { status: 'failed', error: { type: 'contract.input' } }],
  [range(10_001), { attempts: 0, error: { message: expect.stringContaining('past the limit of 10,000') } }],
])('takes only a list, up to the limit (%#)', async (list, step) => {
  expect((await run(over('agent: set'), { inputs: { list } })).steps.each).toMatchObject(step);
});

it('asks "if" of each element when it reads item, and "check" always', async () => {
  const report = await run(`
workflow:
  - { step: odd, agent: set, for_each: [1, 2, 3], if: item != 2, inputs: { n: "{{ item }}" }, check: output.n == item }
  - { step: never, agent: set, for_each: [1], if: false }
  - { step: small, agent: set, for_each: [1, 5], inputs: { n: "{{ item }}" }, check: output.n < 3, continue_on_error: true }
  - { step: merge, agent: set, inputs: { kept: "{{ workflow.small.output | compact }}" } }`);
  expect(statuses(report)).toEqual({ odd: 'succeeded', never: 'skipped', small: 'failed', merge: 'succeeded' });
  expect(report.steps.odd.output).toEqual([{ n: 1 }, null, { n: 3 }]);
  expect(report.steps.merge.output).toEqual({ kept: [{ n: 1 }] });
  expect(report.steps.small.error.message).toMatch(/^1 of 2 elements failed\. small\[1\]: The check/);
});

it('gives each element its own time-out, and names the one that may have taken effect', async () => {
  const call =
    'agent: shell, inputs: { command: "sleep {{ item }}", timeout_seconds: "{{ index | times: -19.9 | plus: 20 }}" }';
  const routine = await create(over(call), { inputs: { list: [0, 60] } });
  expect(each((await routine.drive()).steps.each)).toEqual(['succeeded', 'failed']);
  expect(planResume(await routine.state(), []).refusal).toContain('resume from "each[1]"');
});

it('heals only the element that failed', async () => {
  const server = await serve((request, response) => {
    const isFirst = server.requests.length === 2;
    response.writeHead(isFirst ? 503 : 200).end(request.url);
  });
  const call = `agent: http, max_parallel: 1, inputs: { url: "${server.url}/{{ item }}" }`;
  const report = await run(over(call), { inputs: { list: [0, 1, 2] } });
  expect(each(report.steps.each, 'attempts')).toEqual([1, 2, 1]);
  expect(report.heals).toMatchObject([{ step: 'each[1]', status: 'success' }]);
});

it('trusts the host in an item only if the author wrote the list', async () => {
  const { url } = await serve((_, response) => response.end());
  const report = await run(
    `
inputs: { given: { type: array }, item: { default: "${url}" } }
workflow:
  - { step: written, agent: http, for_each: ["${url}"], inputs: { url: "{{ item }}" } }
  - { step: data, agent: http, for_each: "{{ given }}", inputs: { url: "{{ item }}" } }`,
    { inputs: { given: [url] } },
  );
  expect(statuses(report)).toEqual({ written: 'succeeded', data: 'failed' });
});

it("keeps each element's secret, and a secret in the list, out of storage", async () => {
  const routine = await create(
    `
workflow:
  - step: login
    agent: shell
    for_each: ["{{ secrets.USER }}", guest]
    inputs: { command: "printf '{\\"token\\":\\"tok-%s-%s\\"}' {{ index }} 9f8e7d6c", parse: json }
    secret: json.token
  - { step: use, agent: shell, for_each: "{{ workflow.login.output }}", inputs: { command: "echo {{ item.json.token }} >> used" } }`,
    { secrets: { USER: 'hidden-user-name' } },
  );
  expect((await routine.drive()).status).toBe('succeeded');
  expect((await routine.readFile('used')).split('\n').sort()).toEqual(['', 'tok-0-9f8e7d6c', 'tok-1-9f8e7d6c']);
  expect(await routine.dump()).not.toMatch(/tok-\d|hidden-user-name/);
});

it('hands each task to the agent that it names, and refuses any other before one starts', async () => {
  const yaml = `
inputs: { list: { type: array, items: { properties: { who: { enum: [echo, count] } } } } }
agents:
  - { name: echo, command: [cat] }
  - { name: count, command: [wc, -c], output_schema: { type: integer } }
workflow: [{ step: each, for_each: "{{ list }}", agent: "{{ item.who }}", inputs: { n: "{{ index }}" } }]`;
  const { steps } = await run(yaml, { inputs: { list: [{ who: 'count' }, { who: 'echo' }] } });
  expect([each(steps.each, 'agent'), steps.each.output]).toEqual([
    ['count', 'echo'],
    [expect.any(Number), { n: 1 }],
  ]);
  const refused = await run(yaml, { inputs: { list: [{ who: 'echo' }, {}] } });
  expect(refused.steps.each).toMatchObject({ attempts: 0, error: { message: expect.stringContaining('Element 1') } });
});

it('repeats until the condition holds, for each element by itself, and fails at max', async () => {
  const count = 'agent: set, inputs: { n: "{{ previous.n | default: 0 | plus: 1 }}", at: "{{ index }}" }';
  const { steps } = await run(`
workflow:
  - { step: three, ${count}, repeat: { until: output.n == 3, max: 3 } }
  - { step: short, ${count}, repeat: { until: output.n == 3, max: 2 } }
  - { step: both, ${count}, for_each: [2, 1], repeat: { until: output.n == item, max: 5 } }`);
  expect(steps.three).toMatchObject({ status: 'succeeded', output: range(3).map((at) => ({ n: at + 1, at })) });
  expect(steps.short).toMatchObject({ status: 'failed', attempts: 2, error: { type: 'check.failed' } });
  expect(steps.both.output).toEqual([
    [
      { n: 1, at: 0 },
      { n: 2, at: 0 },
    ],
    [{ n: 1, at: 1 }],
  ]);
});
