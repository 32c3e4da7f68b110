import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn } from '@/server/api/testing/client';
import { createWorkspace, type Workspace } from '@/server/cli/testing/workspace';

const STEP_LINES = 50_000;
const numbered = (step) => Array.from({ length: STEP_LINES }, (_, index) => `${step} ${index + 1}`);

let workspace: Workspace;
let api: Client;
let id: string;
/** As a client that followed the run from its start received them. */
const lines = [];
beforeAll(async () => {
  const step = (name) => `
  - step: ${name}
    agent: shell
    inputs:
      command: for n in $(seq 0 19); do seq -f '${name} %.0f' $((n * 2500 + 1)) $((n * 2500 + 2500)); sleep 0.03; done`;
  workspace = await createWorkspace({
    'routines/loud.yaml': `workflow:${step('left')}${step('right')}`,
    'routines/red.yaml': String.raw`workflow: [{ step: a, agent: shell, inputs: { command: 'printf "\033[31mRed\033[0m alert\n"' } }]`,
  });
  api = await signedIn((await workspace.serve()).link);
  ({ id } = await api.trpc.runs.start.mutate({ routine: 'loud' }));
  for (let events = 0, isIdle = false; !isIdle; ) {
    const news = await api.trpc.runs.follow.query({ id, events, lines: lines.length, wait: true });
    events += news.events.length;
    lines.push(...news.lines);
    isIdle = news.isIdle;
  }
});
afterAll(() => workspace.remove());

const linesOf = (step) => lines.filter((line) => step === undefined || line.step === step);

test('following a run gives each line once, in order', () => {
  expect(lines.map(({ number }) => number)).toEqual([...Array(2 * STEP_LINES).keys()]);
  for (const step of ['left', 'right']) expect(linesOf(step).map(({ text }) => text)).toEqual(numbered(step));
});

test.each([undefined, 'right'])('windows of the log (step: %s) fit together', async (step) => {
  const expected = linesOf(step);
  const total = expected.length;
  const read = [];
  while (read.length < total) {
    read.push(...(await api.trpc.logs.read.query({ id, step, from: read.length, limit: 997 })).lines);
  }
  expect(JSON.stringify(read) === JSON.stringify(expected)).toBe(true);
  for (const from of [0, 999, 1_000, total - 1, total, total + 5]) {
    const window = await api.trpc.logs.read.query({ id, step, from, limit: 2 });
    expect(window).toEqual({ total, lines: expected.slice(from, from + 2) });
  }
});

test.each([undefined, 'left'])('a search (step: %s) finds each match once, over its pages', async (step) => {
  const matches = [];
  for (let page = { cursor: 0, more: true }; page.more; ) {
    page = await api.trpc.logs.search.query({ id, step, text: 'T 4', after: page.cursor });
    matches.push(...page.lines);
  }
  expect(matches).toEqual(linesOf(step).filter(({ text }) => text.includes('t 4')));
});

test('a search and a download see through colours', async () => {
  const { id } = await api.trpc.runs.execute.mutate({ routine: 'red', wait: true });
  expect((await api.trpc.logs.search.query({ id, text: 'red alert' })).lines).toHaveLength(1);
  expect((await api.get(`/api/v1/runs/${id}/log`)).text).toMatch(/^\S+Z a \| Red alert\n$/);
});

test('the download is whole, and no browser renders it', async () => {
  const { headers, text } = await api.get(`/api/v1/runs/${id}/log?step=left`);
  expect(headers).toMatchObject({
    'content-type': 'text/plain; charset=utf-8',
    'content-disposition': `attachment; filename="${id}.log"`,
    'content-security-policy': 'sandbox',
    'x-content-type-options': 'nosniff',
  });
  expect(text.match(/(?<=\| ).*/g)).toEqual(numbered('left'));
  expect(await api.get(`/api/v1/runs/${id}/log?step=lft`)).toMatchObject({
    status: 404,
    text: expect.stringContaining('Did you mean'),
  });
});

test("the command prints it all, each step's end after its lines", async () => {
  const { stdout } = await workspace.run(`logs ${id}`);
  for (const step of ['left', 'right']) {
    const told = stdout.match(new RegExp(`(?<=^\\[${step}\\] ).*`, 'gm'));
    expect([told.shift(), told.pop()]).toEqual(['started', expect.stringMatching(/^succeeded/)]);
    expect(told).toEqual(numbered(step));
  }
  expect((await workspace.json(`logs ${id}`)).json).toHaveLength(2 * STEP_LINES);
});
