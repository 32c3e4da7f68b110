import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn } from '@/server/api/testing/client';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';

const TOKEN = 'tok/en+of "ours" 4711';

const QUOTE = `name: quote
inputs:
  size: { type: integer }
  coupon: { type: string, default: none }
agents:
  - name: pricer
    command: [sh, price.sh]
    output_schema:
      type: object
      additionalProperties: false
      properties:
        total: { type: integer }
        discount: { type: integer }
workflow:
  - { step: price, agent: pricer, inputs: { size: "{{ inputs.size }}" } }
  - step: warn
    agent: shell
    if: workflow.price.output.total > 50
    inputs: { command: "echo large {{ workflow.price.output.total }} | tee -a calls" }
outputs:
  total: "{{ workflow.price.output.total }}"
`;

const BUSY = `name: busy
artifacts:
  - { name: count, type: memory, value: 0 }
  - { name: note, type: file, path: note.txt }
workflow:
  - step: flaky
    agent: shell
    idempotent: true
    inputs: { command: "if [ -e tried ]; then rm tried; echo fine; else touch tried; echo 'WOBBLE 繁忙' >&2; exit 1; fi" }
  - step: login
    agent: shell
    secret: [stdout]
    inputs: { command: "printf session-%s $RANDOM$RANDOM$RANDOM" }
  - step: use
    agent: shell
    inputs:
      command: "echo {{ secrets.TOKEN }} {{ secrets.TOKEN | base64_encode }} {{ workflow.login.output.stdout }} {{ run.id }}"
  - { step: notify, agent: shell, if: secrets.UNSET != nil, inputs: { command: "echo {{ secrets.UNSET }}" } }
  - { step: each, agent: child, for_each: [a, b], inputs: { word: "{{ item }}" } }
  - { step: poll, agent: shell, repeat: { until: "output.stdout == 'xx'", max: 3 }, inputs: { command: "printf {{ previous.stdout | default: '' }}x" } }
  - { step: tally, agent: set, inputs: { n: "{{ artifacts.count.previous.n | default: 0 | plus: 1 }}" }, outputs: [count] }
  - { step: write, agent: shell, inputs: { command: "echo noted > note.txt" }, check: { file: note.txt }, outputs: [note] }
  - { step: read, agent: shell, inputs: { command: "cat {{ artifacts.note.path }}" } }
  - { step: stamp, agent: set, inputs: { at: "{{ 'now' | date: '%s%L' }}" } }
  - { step: tell, agent: emit, inputs: { event: told } }
  - { step: sign, agent: approval, inputs: { title: "Go on with {{ run.id }}?" }, depends_on: [flaky, use, each, poll, read] }
outputs:
  by: "{{ workflow.sign.output.approved_by }}"
  words: "{{ workflow.each.output }}"
  n: "{{ workflow.tally.output.n }}"
  used: "{{ workflow.use.output.stdout }}"
  run: "{{ run.id }} {{ run.started_at }}"
  at: "{{ workflow.stamp.output.at }}"
`;

const CHILD = `name: child
inputs: { word: { type: string } }
workflow: [{ step: say, agent: shell, inputs: { command: "printf {{ inputs.word }}" } }]
outputs: { said: "{{ workflow.say.output.stdout }}" }
`;

const STUCK = `name: stuck
workflow:
  - { step: try, agent: shell, inputs: { command: "echo no; exit 3" }, check: output.stdout == 'yes' }
  - { step: after, agent: shell, always: true, inputs: { command: "echo {{ workflow.try.status }}" } }
outputs: { after: "{{ workflow.after.output.stdout }}" }
`;

let workspace: Workspace;
let api: Client;
let trpc: Client['trpc'];
let [small, large, discounted] = ['', '', ''];

const run = async (routine, inputs = {}) => (await trpc.runs.execute.mutate({ routine, inputs, wait: true })).id;
const onDisk = (file) => readFileSync(join(workspace.dir, file), 'utf8');

function edited(text, from, to) {
  expect(text).toContain(from);
  return text.replace(from, to);
}

/** The runs that are not the same, oldest first. */
async function replayed(name, source) {
  const { runs } = await trpc.replay.run.mutate({ name, source });
  return runs.filter(({ verdict }) => verdict !== 'same').reverse();
}

async function decide(id, decision) {
  const { items } = await trpc.reviews.list.query({ run: id });
  expect(await trpc.reviews.decide.mutate({ ids: [items[0].id], decision })).toMatchObject([{ ok: true }]);
}

beforeAll(async () => {
  workspace = await createWorkspace({
    'price.sh': `echo priced >> calls; case "$(cat)" in *1*) echo '{"total": 10}';; *6*) echo '{"total": 60}';; *) echo '{"total": 80, "discount": 10}';; esac`,
    'classifiers/wobble.yaml':
      'error_type: api.rate_limit\nmatch: { contains: WOBBLE }\nfixes: [{ action: add_delay, parameters: { delay_seconds: 0.01 } }]\n',
    ...{ 'routines/quote.yaml': QUOTE, 'routines/busy.yaml': BUSY },
    ...{ 'routines/child.yaml': CHILD, 'routines/stuck.yaml': STUCK },
  });
  api = await signedIn((await workspace.serve()).link);
  trpc = api.trpc;
  await trpc.secrets.set.mutate({ name: 'TOKEN', value: TOKEN });
  small = await run('quote', { size: 1 });
  large = await run('quote', { size: 6 });
  discounted = await run('quote', { size: 9, coupon: 'spring' });
});
afterAll(() => workspace.remove());

test("deleting a field from a draft's contract names the past runs that it would break", async () => {
  const calls = onDisk('calls');
  expect(await replayed('quote', edited(QUOTE, '  coupon: { type: string, default: none }\n', ''))).toMatchObject([
    { id: discounted, verdict: 'breaks', step: null, reason: expect.stringContaining('coupon') },
  ]);

  workspace.write({ 'drafts/quote.yaml': edited(QUOTE, '        discount: { type: integer }\n', '') });
  const { code, stdout } = await workspace.run('replay drafts/quote.yaml');
  expect(stdout).toMatch(
    new RegExp(`${discounted} +breaks +price +.*discount.*\n3 runs replayed: 1 would break, 2 same`),
  );
  expect(code).toBe(1);
  expect(onDisk('calls')).toBe(calls);
});

test('a draft takes another path, gives other outputs, or leaves the record', async () => {
  expect(await replayed('quote', QUOTE)).toEqual([]);
  expect(await replayed('quote', edited(QUOTE, '> 50', '> 70'))).toMatchObject([
    { id: large, verdict: 'path', step: 'warn', path: [{ step: 'warn', before: 'succeeded', after: 'skipped' }] },
  ]);
  expect(await replayed('quote', edited(QUOTE, '> 50', '> 5'))).toMatchObject([
    { id: small, verdict: 'path', reason: 'It was skipped, and would run.' },
  ]);
  expect(await replayed('quote', edited(QUOTE, 'total }}"\n', 'total | at_most: 70 }}"\n'))).toMatchObject([
    { id: discounted, verdict: 'outputs', outputs: [{ path: 'total', a: '80', b: '70' }] },
  ]);
  expect(await replayed('quote', edited(QUOTE, 'echo large', 'echo huge'))).toMatchObject(
    [large, discounted].map((id) => ({
      id,
      verdict: 'unknown',
      step: 'warn',
      reason: expect.stringContaining('huge'),
    })),
  );
  const everyRun = (step, reason) =>
    Array(3).fill({ verdict: 'unknown', step, reason: expect.stringContaining(reason) });
  expect(await replayed('quote', edited(QUOTE, 'price.sh', 'other.sh'))).toMatchObject(
    everyRun('price', 'has changed'),
  );
  const added = '  - { step: more, agent: shell, inputs: { command: touch more } }\noutputs:';
  expect(await replayed('quote', edited(QUOTE, 'outputs:', added))).toMatchObject(everyRun('more', 'is new'));
  expect(workspace.has('more')).toBe(false);
  expect((await trpc.replay.run.mutate({ name: 'quote', last: 1 })).runs).toMatchObject([{ id: discounted }]);
  await expect(replayed('quote', 'workflow: 3')).rejects.toThrow('has errors');
});

test('an output that holds an id is still compared, and a limit that the run would pass is not the same', async () => {
  const source = `name: slow
workflow:
  - { step: nap, agent: shell, inputs: { command: sleep 1.1 } }
  - { step: pick, agent: set, inputs: { word: one } }
  - { step: tell, agent: emit, inputs: { event: napped } }
outputs:
  label: "{{ run.id }} {{ workflow.pick.output.word }}"
  event: "{{ workflow.tell.output }}"
`;
  workspace.write({ 'routines/slow.yaml': source });
  await run('slow');
  expect(await replayed('slow', source)).toEqual([]);
  expect(await replayed('slow', edited(source, 'agent: shell,', 'agent: shell, timeout: 50s,'))).toEqual([]);
  expect(await replayed('slow', edited(source, 'word: one', 'word: two'))).toMatchObject([
    { verdict: 'outputs', outputs: [{ path: 'label', b: expect.stringContaining('two') }] },
  ]);
  expect(await replayed('slow', edited(source, 'agent: shell,', 'agent: shell, timeout: 1s,'))).toMatchObject([
    { verdict: 'unknown', step: 'nap', reason: expect.stringContaining('time-out') },
  ]);
  expect(await replayed('slow', `${source}constraints: { timeout: 1s }`)).toMatchObject([
    { verdict: 'unknown', step: null, reason: expect.stringContaining('time-out') },
  ]);
});

test('a draft that leaves other artifacts is not the same', async () => {
  const source = `name: report
artifacts:
  - { name: receipt, type: memory }
  - { name: page, type: file, path: out/page.md, value: "{{ output.text }}" }
workflow:
  - { step: tell, agent: emit, inputs: { event: reported }, outputs: [receipt] }
  - { step: write, agent: set, inputs: { text: "{{ run.id }} one", unused: 1 }, outputs: [page] }
`;
  workspace.write({ 'routines/report.yaml': source });
  await run('report');
  expect(await replayed('report', edited(source, 'unused: 1', 'unused: 2'))).toEqual([]);
  for (const [from, to, change] of [
    ['}} one', '}} two', 'would have other content'],
    ['out/page.md', 'out/other.md', 'would be stored at out/other.md'],
    [', outputs: [page]', '', 'would not be stored'],
  ]) {
    const draft = edited(source, from, to);
    expect(await replayed('report', to ? draft : draft.replace(/.*name: page.*\n/, ''))).toMatchObject([
      { verdict: 'outputs', step: 'write', reason: `The artifact "page" ${change}.` },
    ]);
  }
});

test('one step of a draft runs for real, after what a past run gave', async () => {
  const calls = onDisk('calls');
  const request = { name: 'quote', source: edited(QUOTE, 'echo large', 'echo huge'), step: 'warn', run: large };
  const report = await api.reaches((await trpc.replay.step.mutate(request)).id, 'succeeded');
  expect(report).toMatchObject({ routine: 'step:quote', steps: { price: { output: { total: 60 } } } });
  expect(onDisk('calls')).toBe(`${calls}huge 60\n`);
  await expect(trpc.replay.step.mutate({ ...request, step: 'wran' })).rejects.toThrow('no step "wran"');
  await expect(trpc.replay.step.mutate({ ...request, source: undefined, name: 'stuck' })).rejects.toThrow(
    'is of "quote"',
  );
});

test('runs that healed, fanned out, called children, held secrets and waited for people replay, and become tests', async () => {
  const ids = [];
  for (const action of ['approve', 'reject']) {
    const id = await run('busy');
    expect(await trpc.replay.toTest.mutate({ run: id })).toMatchObject({ isSaved: false, failures: [] });
    await eventually(() => decide(id, { action }));
    await api.reaches(id, action === 'approve' ? 'succeeded' : 'failed');
    ids.push(id);
  }
  expect(await replayed('busy', BUSY)).toEqual([]);
  expect(await replayed('busy', edited(BUSY, 'idempotent: true', 'heal: false'))).toMatchObject(
    ids.map((id) => ({ id, verdict: 'breaks', step: 'flaky' })),
  );
  workspace.write({ 'routines/child.yaml': edited(CHILD, '}}" } }]', `}}" }, check: output.stdout == 'a' }]`) });
  expect(await replayed('busy', BUSY)).toMatchObject(ids.map(() => ({ verdict: 'breaks', step: 'each[1]/say' })));
  workspace.write({ 'routines/child.yaml': CHILD });

  const step = (id, more = {}) => trpc.replay.step.mutate({ name: 'busy', run: ids[0], step: id, ...more });
  workspace.write({ 'note.txt': 'changed since' });
  expect((await api.reaches((await step('read')).id, 'succeeded')).steps.read.output.stdout).toContain('noted');
  const tally = await step('tally', { run: ids[1] });
  expect((await api.reaches(tally.id, 'succeeded')).steps.tally.output).toEqual({ n: 2 });
  await expect(step('use')).rejects.toThrow('"login", which gave a secret');
  await trpc.secrets.set.mutate({ name: 'UNSET', environment: 'production', value: 'only for the published' });
  await expect(step('notify', { environment: 'production' })).rejects.toThrow('never one step of a draft');

  ids.push(await run('stuck'));
  for (const decision of [
    { action: 'skip' },
    { action: 'supply', output: { exit_code: 0, stdout: 'by hand', stderr: '' } },
  ]) {
    const id = await run('stuck');
    await trpc.reviews.decide.mutate({ run: id, step: 'try', decision });
    await api.reaches(id, 'succeeded');
    ids.push(id);
  }
  expect(await replayed('stuck', STUCK)).toEqual([]);

  const own =
    '\uFEFF# 我们的\r\ntests:\r\n- name: mine   # stays\r\n  steps: { try: { output: { stdout: "yes" } }, after: { output: {} } }\r\n\r\nx-note: end';
  workspace.write({ 'routines/stuck.test.yaml': own });
  for (const id of [...ids, large])
    expect(await trpc.replay.toTest.mutate({ run: id, save: true })).toMatchObject({ isSaved: true, failures: [] });
  const [head, tail] = own.split('\r\nx-note');
  expect(onDisk('routines/stuck.test.yaml')).toSatisfy(
    (text) => text.startsWith(head) && text.endsWith(`\r\nx-note${tail}`),
  );
  expect(onDisk('routines/stuck.test.yaml')).not.toMatch(/[^\r]\n/);
  expect(onDisk('routines/busy.test.yaml')).not.toMatch(/4711|session-\d/);
  expect(onDisk('routines/busy.test.yaml')).toContain('api.rate_limit');
  await expect(trpc.replay.toTest.mutate({ run: large, save: true })).rejects.toThrow('already has a test');
  expect((await workspace.run('test')).stdout).toContain('7 passed, 0 failed');
});
