import { expect, test } from 'vitest';
import { installed } from '../testing/installed';

test('it records what changed since the last tag, and can refuse a folder with edits', async () => {
  const { run, commit, write, git } = installed('context-snapshot', { 'yarn.lock': '' });
  expect((await run()).log).toContain('Run this in a Git repository');
  commit();
  git('tag', 'v1');
  write({ '说明 1.md': 'a' });
  const head = commit('Explain');
  expect((await run({ require_clean: true })).outputs.context).toEqual({
    commit: head,
    branch: 'main',
    base: 'v1',
    commits: [`${head.slice(0, 7)} Explain`],
    changes: [{ status: 'A', file: '说明 1.md' }],
    uncommitted: [],
    lock_files: { 'yarn.lock': expect.stringMatching(/^e3b0c442/) },
  });

  write({ '说明 1.md': 'b' });
  const bad = await run({ require_clean: true });
  expect(bad.status).toBe('failed');
  expect(bad.log).toContain('说明 1.md:1: error');
});
