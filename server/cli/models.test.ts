import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test } from 'vitest';
import {
  bash,
  byTurn,
  edit,
  read,
  resultsOf,
  startMessagesServer,
  submit,
  text,
  thinking,
  toolUse,
} from '@/server/agents/model/testing/messages-server';
import { eventually, testWorkspace } from './testing/workspace';

const REPOSITORY = {
  'CLAUDE.md': 'Never change a test.\n',
  'src/sum.cjs': 'exports.sum = (a, b) => a - b;\n',
  'test.cjs': `require('node:fs').appendFileSync('src/tested.txt', 'once\\n');
require('node:assert').equal(require('./src/sum.cjs').sum(2, 3), 5);\n`,
  'routines/fix.yaml': `
agents:
  - name: fixer
    role: Repair the failing test.
    tools: [Read, Grep, Edit, Bash]
    write_paths: [src/]
    permissions: { allow: [Bash(node test.cjs)] }
    output_schema: { type: object, required: [cause], properties: { cause: { type: string } } }
workflow:
  - { step: fix, agent: fixer, inputs: { task: Make test.cjs pass. } }
outputs: { cause: "{{ workflow.fix.output.cause }}" }
`,
};

const RESULT = { cause: 'A minus for a plus.' };
const REPAIR = [
  [bash('node test.cjs')],
  [toolUse('Grep', { pattern: 'sum =' }), read('src/sum.cjs')],
  [edit('src/sum.cjs', 'a - b', 'a + b')],
  [bash('node test.cjs')],
  [submit(RESULT)],
];

function expectRepaired(workspace, result) {
  expect(result).toMatchObject({ code: 0, json: { status: 'succeeded', outputs: RESULT } });
  expect(workspace.lines('src/sum.cjs')).toEqual(['exports.sum = (a, b) => a + b;']);
  expect(workspace.lines('src/tested.txt')).toHaveLength(2);
}

test('a failing test is repaired through real tools, across a broken stream and kill -9, with nothing done twice', async () => {
  const replies = REPAIR.map((calls, turn) => [thinking(`Step ${turn}.`), text('Working.'), ...calls]);
  const mishaps = { 2: 'overloaded_error', 5: 'hang' };
  const script = (body) => ({ content: byTurn(replies)(body), breakOff: mishaps[server.bodies.length] });
  const server = await startMessagesServer(script, { window: 200_000 });
  const { bodies, env } = server;
  const workspace = await testWorkspace(REPOSITORY);

  const run = workspace.start('run fix', { env });
  await eventually(() => expect(bodies).toHaveLength(5));
  const { stdout, stderr } = await run.stop('SIGKILL');
  expect(stdout + stderr).toMatch(/Bash\(node test.cjs\)\n.*→ error.*Trying again.*Edit\(src\/sum.cjs\)/s);

  workspace.write({ 'CLAUDE.md': 'Changed since.\n' });
  const [{ id }] = (await workspace.json('runs list')).json;
  const resumed = await workspace.json(`resume ${id}`, { env });
  expectRepaired(workspace, resumed);
  expect(server.rejections).toEqual([]);
  expect(bodies.map(({ messages }) => messages.length)).toEqual([1, 3, 3, 5, 7, 7, 9]);
  expect(bodies[5]).toEqual(bodies[4]);
  expect(JSON.stringify(bodies[6].system)).toContain('Never change a test.');
  expect(resultsOf(bodies[6]).map(({ isError }) => isError)).toEqual([true, false, false, false, false]);

  // The broken reply had reported one token of output. The one that was killed never came to be counted.
  const paid = server.usages.with(1, { ...server.usages[1], output_tokens: 1 }).toSpliced(4, 1);
  const prices = { input_tokens: 2, output_tokens: 10, cache_read_input_tokens: 0.2, cache_creation_input_tokens: 2.5 };
  const microUsd = paid.flatMap(Object.entries).reduce((sum, [kind, tokens]) => sum + prices[kind] * tokens, 0);
  expect(resumed.json.cost_usd).toBeCloseTo(microUsd / 1e6, 6);
  expect(paid.at(-1).cache_read_input_tokens).toBeGreaterThan(0);
});

test('the same repair works against aimock, which we did not write', async () => {
  const mock = new LLMock({ port: 0 });
  for (const [turnIndex, calls] of REPAIR.entries()) {
    const toolCalls = calls.map(({ name, input }) => ({ name, arguments: JSON.stringify(input) }));
    mock.on({ turnIndex }, { toolCalls, reasoning: `Step ${turnIndex}.` });
  }
  const env = { ANTHROPIC_BASE_URL: await mock.start(), ANTHROPIC_API_KEY: 'mock' };
  onTestFinished(() => mock.stop());
  const workspace = await testWorkspace(REPOSITORY, { storage: false });
  expectRepaired(workspace, await workspace.json('run fix --local', { env }));
  expect(mock.getRequests()).toHaveLength(REPAIR.length);
});
