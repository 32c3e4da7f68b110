import { expect, test } from 'vitest';
import { compareRuns, verdictOf } from './compare';

/** `steps` are in the order in which they ended. */
function run(status, steps, inputs = {}) {
  const reports = Object.entries(steps).map(([id, step]) => [id, { status: 'succeeded', output: null, ...step }]);
  const config = { project: {}, agents: {} };
  const report = { status, inputs, outputs: {}, config, steps: Object.fromEntries(reports) };
  return { report, source: '', order: Object.keys(steps) };
}

test('the first difference is the failure, not a step that it cancelled, whichever run is named first', () => {
  const good = run('succeeded', { beside: {}, fetch: {}, constructor: {} });
  const bad = run('failed', { fetch: { status: 'failed' }, beside: { status: 'cancelled' } });
  expect(compareRuns(bad, good).first_difference).toBe('fetch');
  const comparison = compareRuns(good, bad);
  expect(comparison.steps.map(({ differs }) => differs)).toEqual(['status', 'status', 'presence']);
  expect(verdictOf(comparison)).toContain('"fetch", which is succeeded in A and failed in B');
});

test('values are compared by path, and long ones are shown where they part', () => {
  const long = 'x'.repeat(100_000);
  const { inputs, first_difference } = compareRuns(
    run('succeeded', { a: { output: { x: 1, y: 2 } } }, { list: [1, null], text: `${long}old` }),
    run('succeeded', { a: { output: { y: 2, x: 1 } } }, { list: ['1'], text: `${long}new` }),
  );
  expect(first_difference).toBeNull();
  expect(inputs).toEqual([
    { path: 'list[0]', a: '1', b: '"1"' },
    { path: 'list[1]', a: 'null', b: null },
    { path: 'text', a: `…${'x'.repeat(40)}old"`, b: `…${'x'.repeat(40)}new"` },
  ]);
});
