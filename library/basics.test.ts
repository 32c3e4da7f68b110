// These entries are a few lines each, so they share the cost of one test file.
import { expect, test } from 'vitest';
import { installed } from './testing/installed';

test('fan-out counts the words of each text', async () => {
  expect((await installed('fan-out').run()).outputs).toEqual({ counts: [5, 5, 7], total: 17 });
});

test('check-ref passes a clean commit, and fails one with a conflict marker', async () => {
  const project = installed('check-ref');
  const clean = project.commit('Start');
  project.write({ 'sum.js': `// Adds.\n${'<'.repeat(7)} HEAD\n` });
  project.commit();
  expect((await project.run({ ref: clean })).outputs).toEqual({ checked: `${clean.slice(0, 7)} Start` });
  expect(await project.run()).toMatchObject({ status: 'failed', log: expect.stringContaining('sum.js:2:') });
});

test('python-repos gets its list from a child run', async () => {
  expect((await installed('python-repos').run()).outputs).toEqual({ result: ['scraper'] });
});

test('weekly-check notes the free space', async () => {
  expect((await installed('weekly-check').run()).outputs.disk).toMatch(/\d%/);
});
