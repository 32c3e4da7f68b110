import { expect, test } from 'vitest';
import { readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { projectFolder } from '@/server/project/testing/folder';
import { engineFor } from '@/server/runtime';
import { findRoutine } from '../launch/find-routine';
import { checkLaunch } from '../launch/launch';
import { makePlan } from './plan';

async function planOf(
  routine,
  { files = {}, inputs = {}, secrets = {}, environment = undefined, past = undefined } = {},
) {
  const dir = projectFolder({ 'routines/main.yaml': routine, ...files });
  const project = await loadProject(dir);
  const launch = checkLaunch(project, findRoutine(project, { name: 'main' }), { inputs, environment });
  const engine = engineFor(readSettings(dir, {}));
  const plan = await makePlan(project, launch, { engine, env: {}, credentials: { secrets }, trigger: 'command', past });
  const byId = (pick) => Object.fromEntries(plan.steps.map((step) => [step.id, pick(step)]));
  return {
    ...plan,
    step: byId((step) => step),
    outlooks: byId((step) => step.outlook),
    actions: byId((step) => step.calls.map((call) => call.action).join('\n')),
    counts: Object.fromEntries(plan.agents.map(({ name, count }) => [name, [count.min, count.max]])),
  };
}

const PROBE = '  - { step: probe, agent: shell, inputs: { command: ./probe, parse: json } }';

test.each([
  ['{{ workflow.probe.output.json.a.b[0] }}', '«unknown: probe»'],
  ['{{ inputs.n | plus: 1 }} of {{ workflow.probe.output.stdout | size }}', '3 of «unknown: probe»'],
  ['{{ workflow.probe.output.json.x | default: "none" }}', '«unknown: probe»'],
  ['{{ workflow.probe.status }}', '«unknown: probe»'],
  ['{{ workflow.mixed.status }} {{ workflow.mixed.output.known | upcase }}', 'succeeded YES'],
  ['{{ workflow.mixed.output.list.size }} {{ workflow.mixed.output.list.first }}', '2 1'],
  ['{{ workflow.mixed.output.list }}', [1, '«unknown: probe»']],
  ['{{ workflow.mixed.output.list | sum }}', '«unknown: probe»'],
  ['{{ workflow.mixed.output.text }}', 'is «unknown: probe»'],
  ['{{ workflow.mixed.output.text.size }}', '«unknown: probe»'],
  ['{{ inputs.list[workflow.probe.output.exit_code] }}', '«unknown: probe»'],
  ['{{ inputs.list | where_exp: "x", "x > workflow.probe.output.exit_code" }}', '«unknown: probe»'],
  ['a {% if workflow.probe.output.json.ok %}b{% else %}c{% endif %} {{ inputs.n }}', 'a «unknown: probe» 2'],
  ['a {% assign x = workflow.probe.output.stdout %}{{ x | size }}', 'a «unknown: probe»'],
  ['{% for x in inputs.list %}{{ x }}={{ workflow.probe.output.stdout }};{% endfor %}', '5=«unknown: probe»;'],
  ['{{ run.id }}', '«unknown: the run»'],
  ['{{ secrets.KEY | base64_encode }}', '«secret:KEY»'],
  ['{% if secrets.KEY %}set{% endif %} {% if secrets.OTHER %}set{% else %}unset{% endif %}', 'set unset'],
])('%s reads as %j', async (template, expected) => {
  const routine = `
inputs: { n: { default: 2 }, list: { default: [5] } }
workflow:
${PROBE}
  - step: mixed
    agent: set
    inputs: { known: "yes", list: [1, "{{ workflow.probe.output.exit_code }}"], text: "is {{ workflow.probe.output.stdout }}" }
outputs: { value: ${JSON.stringify(template)} }`;
  expect((await planOf(routine, { secrets: { KEY: 'hunter2' } })).outputs).toEqual({ value: expected });
});

test('a condition is decided where its known parts decide it, and doubt passes to the steps that follow', async () => {
  const ok = 'workflow.probe.output.json.ok';
  const plan = await planOf(`
inputs: { go: { default: false } }
workflow:
${PROBE}
  - { step: maybe, agent: set, if: ${ok}, inputs: { a: 1 } }
  - { step: never, agent: set, if: inputs.go and ${ok} }
  - { step: surely, agent: set, if: (not inputs.go) or ${ok} }
  - { step: follows, agent: set, inputs: { a: "{{ workflow.maybe.output.a | default: 0 }}" } }
  - { step: joins, agent: set, depends_on: [maybe, surely] }
  - { step: dropped, agent: set, depends_on: [never] }
  - { step: gate, agent: approval, if: ${ok}, inputs: { title: Go?, approvers: [ada] } }
  - { step: gated, agent: set, depends_on: [gate, surely] }
  - { step: undo, agent: set, always: true, if: workflow.probe.status == "failed" }`);
  expect(plan.outlooks).toEqual({
    ...{ probe: 'runs', maybe: 'may_run', never: 'skipped', surely: 'runs', follows: 'may_run', joins: 'runs' },
    ...{ dropped: 'skipped', gate: 'may_run', gated: 'may_run', undo: 'may_run' },
  });
  expect(plan.step.maybe.notes.join()).toContain('depends on "probe"');
  expect(plan.step.follows.calls[0].inputs).toEqual({ a: '«unknown: probe»' });
  expect([plan.step.probe.stage, plan.step.maybe.stage, plan.step.surely.stage, plan.step.joins.stage]).toEqual([
    1, 2, 2, 3,
  ]);
  expect(plan.counts.set).toEqual([2, 6]);
  expect(plan.approvals).toEqual([{ step: 'gate', title: 'Go?', approvers: ['ada'], count: { min: 0, max: 1 } }]);
});

test('elements and rounds are counted where they can be', async () => {
  const plan = await planOf(`
inputs: { ids: { default: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] } }
workflow:
${PROBE}
  - { step: known, agent: http, for_each: "{{ inputs.ids }}", inputs: { url: "https://a.test/{{ item }}" } }
  - { step: odd, agent: filter, inputs: { items: "{{ inputs.ids }}", where: item < 3 } }
  - { step: few, agent: shell, for_each: "{{ workflow.odd.output }}", inputs: { command: "echo $(( {{ index }} + 1 ))" } }
  - { step: some, agent: set, for_each: [1, 2, 3], if: item == 1 or workflow.probe.output.json.all }
  - { step: kept, agent: filter, inputs: { items: [1], where: item > workflow.probe.output.exit_code }, check: output.size > 5 }
  - { step: open, agent: http, for_each: "{{ workflow.kept.output }}", inputs: { url: "https://a.test/{{ item }}/{{ index }}" } }
  - { step: poll, agent: http, repeat: { until: output.status == 200, max: 4 }, inputs: { url: "https://a.test" } }
outputs: { known: "{{ workflow.known.output.size }}", open: "{{ workflow.open.output.size }}", polls: "{{ workflow.poll.output.size }}" }`);
  expect(plan.step.known).toMatchObject({ count: { min: 12, max: 12 }, calls_left_out: 2 });
  expect(plan.actions.few).toBe('echo $(( 0 + 1 ))\necho $(( 1 + 1 ))');
  expect(plan.step.some.count).toEqual({ min: 1, max: 3 });
  expect(plan.step.open).toMatchObject({ count: { min: 0, max: null }, calls: [{ id: 'open[*]' }] });
  expect(plan.actions.open).toBe('GET https://a.test/«unknown: probe»/«unknown: probe»');
  expect(plan.step.poll.count).toEqual({ min: 1, max: 4 });
  expect(plan.counts.http).toEqual([13, null]);
  expect(plan.outputs).toEqual({ known: 12, open: '«unknown: open»', polls: '«unknown: poll»' });
});

test('where data names the agent of an element, each that it may name is shown', async () => {
  const plan = await planOf(`
agents:
  - { name: a, command: [./a] }
  - { name: b, command: [./b] }
  - name: chooser
    command: [./choose]
    output_schema: { type: array, items: { enum: [a, b] } }
workflow:
  - { step: choose, agent: chooser }
  - { step: each, agent: "{{ item }}", for_each: "{{ workflow.choose.output }}" }`);
  expect(plan.actions.each).toBe('./a\n./b');
  expect(plan.counts).toEqual({ chooser: [1, 1], a: [0, null], b: [0, null] });
});

test('a called routine is planned too, with its calls, approvals, artifacts and outputs', async () => {
  const child = `
inputs: { name: { type: string }, size: { type: integer } }
artifacts: [{ name: log, type: file, path: "logs/{{ inputs.name }}.txt" }]
workflow:
  - { step: ask, agent: approval, inputs: { title: "Build {{ inputs.name }}?" } }
  - step: make
    agent: shell
    depends_on: [ask]
    outputs: [log]
    inputs: { command: "make {{ inputs.name }} -j{{ inputs.size }}" }
outputs: { name: "{{ inputs.name }}", log: "{{ workflow.make.output.stdout }}" }`;
  const plan = await planOf(
    `
workflow:
${PROBE}
  - { step: each, agent: build, for_each: [甲, b], inputs: { name: "{{ item }}", size: "{{ workflow.probe.output.exit_code }}" } }
outputs: { last: "{{ workflow.each.output.last }}" }`,
    { files: { 'routines/build.yaml': child } },
  );
  expect(plan.step.each.calls[1].steps[1].calls[0].action).toBe('make b -j«unknown: probe»');
  expect(plan.counts).toEqual({ shell: [3, 3], build: [2, 2], approval: [2, 2] });
  expect(plan.approvals.map(({ step, title }) => `${step} ${title}`)).toEqual([
    'each/ask Build 甲?',
    'each/ask Build b?',
  ]);
  expect(plan.writes).toEqual([
    { place: 'whatever its commands write', steps: ['probe', 'each/make'] },
    { place: 'logs/甲.txt', artifact: 'log', steps: ['each/make'] },
    { place: 'logs/b.txt', artifact: 'log', steps: ['each/make'] },
  ]);
  expect(plan.outputs).toEqual({ last: { name: 'b', log: '«unknown: each/make»' } });
});

test('what is known must fit the contract, and what is unknown need not', async () => {
  const plan = await planOf(`
inputs: { n: { default: 0 } }
agents:
  - name: tool
    command: [./tool]
    input_schema: { type: object, properties: { a: { type: integer, minimum: 1 }, b: { type: array } } }
workflow:
${PROBE}
  - { step: fits, agent: tool, inputs: { a: 1, b: "{{ workflow.probe.output.json }}", delay_seconds: "{{ workflow.probe.output.exit_code }}" } }
  - { step: misfits, agent: tool, inputs: { a: "{{ inputs.n }}", b: "{{ workflow.probe.output.json }}" } }
  - { step: after, agent: set, depends_on: [misfits] }`);
  expect(plan.outlooks).toEqual({ probe: 'runs', fits: 'runs', misfits: 'fails', after: 'blocked' });
  expect(plan.problems).toEqual([{ step: 'misfits', message: '"a" must be at least 1.' }]);
});

test('missing secrets and providers are listed, and no secret shows', async () => {
  const routine = `
inputs: { note: { type: string } }
agents: [{ name: writer, role: Write. }]
workflow:
  - { step: token, agent: set, secret: [value], inputs: { value: "from-{{ config.seed }}" } }
  - step: call
    agent: shell
    inputs: { command: "login {{ secrets.HELD | upcase }} {{ secrets.LOST }} {{ inputs.note }} {{ workflow.token.output.value }}" }
  - { step: write, agent: writer, if: secrets.SPARE != nil }`;
  const plan = await planOf(routine, {
    files: { 'routinely.yaml': 'config: { seed: usual }\nenvironments: { staging: { config: { seed: quiet } } }' },
    inputs: { note: 'is-hunter2' },
    secrets: { HELD: 'hunter2' },
    environment: 'staging',
  });
  expect(plan.actions.call).toBe('login «secret:HELD» «secret:LOST» is-«secret:HELD» «secret:token»');
  expect(JSON.stringify(plan)).not.toMatch(/hunter2|from-quiet/i);
  expect(Object.fromEntries(plan.secrets.map(({ name, state }) => [name, state]))).toEqual({
    HELD: 'set',
    LOST: 'missing',
    SPARE: 'optional',
  });
  expect(plan.obstacles).toEqual([
    expect.stringContaining('no key for a model'),
    expect.stringContaining('LOST --environment staging'),
  ]);
  expect(plan.outlooks.write).toBe('skipped');
});

test('the cost comes from past runs, else from prompts and prices, else it is unknown', async () => {
  const routine = (model, text, limit = 10) => `
constraints: { max_cost: ${limit} }
agents: [{ name: writer, role: Write., model: ${model}, provider: own, max_tokens: 1000 }]
workflow:
${PROBE}
  - { step: write, agent: writer, for_each: [1, 2], inputs: { text: "${text}" } }`;
  const files = {
    'routinely.yaml':
      'providers: { own: { kind: compatible, base_url: "https://llm.test", models: { sonnet: priced }, prices: { priced: { input: 10, output: 100 } } } }',
  };
  const long = 'word '.repeat(8_000);
  const priced = await planOf(routine('priced', long, 0.3), { files });
  // Two calls of about 10,000 tokens in, and 200 to 1,000 out.
  expect(priced.cost).toMatchObject({
    basis: 'prompts',
    low_usd: expect.closeTo(0.24, 1),
    high_usd: expect.closeTo(0.4, 1),
  });
  expect(priced.constraints[0]).toMatchObject({ name: 'max_cost', verdict: 'may_break' });
  expect((await planOf(routine('priced', long, 0.1), { files })).constraints[0].verdict).toBe('breaks');

  const open = await planOf(routine('priced', '{{ workflow.probe.output.stdout }}'), { files });
  expect(open.cost.high_usd).toBeNull();
  expect(open.cost.details.join()).toContain('«unknown: probe»');
  expect((await planOf(routine('other', 'x'), { files })).cost).toMatchObject({ basis: 'unknown', low_usd: null });

  const past = { costsUsd: [0.5, 0, 0.1, 0.2], durationsMs: [] };
  expect((await planOf(routine('other', 'x'), { files, past })).cost).toMatchObject({
    basis: 'past_runs',
    low_usd: 0.1,
    typical_usd: 0.2,
    high_usd: 0.5,
  });
  expect((await planOf(`workflow:\n${PROBE}`, { past })).cost).toMatchObject({ basis: 'no_model', high_usd: 0 });
});

test('a plan past the limit is refused', async () => {
  const steps = 'abcdef'.split('').map((id) => `  - { step: ${id}, agent: set, for_each: "{{ inputs.list }}" }`);
  const routine = `inputs: { list: { type: array } }\nworkflow:\n${steps.join('\n')}`;
  await expect(planOf(routine, { inputs: { list: Array(10_000).fill(0) } })).rejects.toThrow('limit of 50,000');
});
