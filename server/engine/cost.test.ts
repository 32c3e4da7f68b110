import { expect, test } from 'vitest';
import { startMessagesServer, submit, write } from '@/server/agents/model/testing/messages-server';
import { shelveRun } from './testing/runs';
import { memoryShelf } from './testing/shelves';

const ROUTINE = `
agents:
  - name: counter
    model: claude-sonnet-4-6
    output_schema: { type: object, required: [n], properties: { n: { type: integer } } }
  - { name: fixer, model: claude-sonnet-4-6, tools: [Write] }
workflow:
  - { step: count, agent: counter, cache: 1h }
  - { step: again, agent: counter, cache: 1h, depends_on: [count] }
  - { step: make, agent: set, depends_on: [again], check: { file: made }, heal: { repair: fixer } }`;

const USD_FOR_A_MILLION = {
  input_tokens: 3,
  output_tokens: 15,
  cache_creation_input_tokens: 3.75,
  cache_read_input_tokens: 0.3,
};

test('through a retry, a second try at the result, a repair and both caches, a run costs what the provider reported', async () => {
  const model = await startMessagesServer([
    { status: 529 },
    { content: submit({ n: 'one' }), usage: { cache_creation_input_tokens: 4_000 } },
    { content: submit({ n: 1 }), usage: { cache_read_input_tokens: 4_000 } },
    write('made', 'x'),
    'Made it.',
  ]);
  const run = await shelveRun(memoryShelf, ROUTINE, { env: model.env });
  const outputs = new Map();
  run.engine.cache = { get: async (key) => outputs.get(key), put: async (key, value) => void outputs.set(key, value) };
  const { status, cost_usd, steps } = await run.drive();

  expect([status, model.bodies.length]).toEqual(['succeeded', 5]);
  expect(steps.again).toMatchObject({ cached: true, output: { n: 1 }, cost_usd: 0 });
  const reported = model.usages.flatMap(Object.entries);
  const usd = reported.reduce((sum, [kind, tokens]) => sum + (tokens * USD_FOR_A_MILLION[kind]) / 1e6, 0);
  expect([cost_usd, steps.count.cost_usd + steps.make.cost_usd]).toEqual(Array(2).fill(expect.closeTo(usd, 8)));
  expect(steps.count.tokens + steps.make.tokens).toBe(reported.reduce((sum, [, tokens]) => sum + tokens, 0));
});
