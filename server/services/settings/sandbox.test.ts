import { expect, it, vi } from 'vitest';
import { prepareRun } from '@/server/engine/testing/runs';
import { assertConfinable, sandboxReader } from './sandbox';

vi.mock('@/server/platform/sandbox', () => ({ probeInstalled: async () => ({ fault: 'Install bubblewrap.' }) }));

const storing = (...rows) => ({ query: async () => rows });
const AUTHORS = { name: 'has-had-authors', value: 'yes' };
const OFF = { name: 'sandbox', value: '{"mode":"off"}' };

it.each([
  [true, 'workflow: [{ step: a, agent: shell, inputs: { command: ls } }]'],
  [true, 'agents: [{ name: p, command: [ls] }]\nworkflow: [{ step: a, agent: p }]'],
  [true, 'workflow: [{ step: a, agent: set, inputs: { a: 1 }, check: { command: ls } }]'],
  [false, 'workflow: [{ step: a, agent: set, inputs: { a: 1 } }]'],
])('without a sandbox, refuses a run (%s) only once there are authors: %s', async (isRefused, yaml) => {
  const { snapshot } = (await prepareRun(yaml)).stored;
  const refusal = (sql) =>
    assertConfinable({ readSandbox: sandboxReader(sql) }, snapshot).catch(({ message }) => message);
  expect(await refusal(storing(AUTHORS))).toEqual(
    isRefused ? expect.stringMatching(/Install bubblewrap.*routinely sandbox off/) : undefined,
  );
  expect([await refusal(storing()), await refusal(storing(AUTHORS, OFF))]).toEqual([undefined, undefined]);
});
