import { expect, test } from 'vitest';
import {
  bash,
  resultsOf,
  startMessagesServer,
  submit,
  textIn,
  write,
} from '@/server/agents/model/testing/messages-server';
import { testWorkspace } from './testing/workspace';

const toolsIn = ({ tools }) => tools.map(({ name }) => name).filter((name) => /^[A-Z]/.test(name));

test('run -p asks one agent or command, within its tools, and prints only the answer', async () => {
  const { env, bodies } = await startMessagesServer([bash('touch no'), bash('touch yes'), '答案', 'Fixed.']);
  const workspace = await testWorkspace({
    'CLAUDE.md': 'Use tabs.',
    '.claude/agents/Db Admin.md':
      '---\ndescription: Use: always\ntools: Bash(touch yes), Read, Write\n---\nBe careful.',
    '.claude/commands/fix.md': 'Fix issue $0.',
  });
  const args = ['run', '-p', 'Look {{ a }}', '--agent', 'Db Admin', '--allowed-tools', 'Bash,Read', 'Edit'];
  expect(await workspace.run(args, { env, stdin: 'piped\n' })).toMatchObject({ code: 0, stdout: '答案\n' });
  expect(textIn(bodies[0].messages[0].content)).toBe('Look {{ a }}\n\npiped\n');
  expect(textIn(bodies[0].system)).toMatch(/Be careful\..*Use tabs\./s);
  expect(toolsIn(bodies[0])).toEqual(['Read', 'Bash']);
  expect(resultsOf(bodies[2]).map(({ isError }) => isError)).toEqual([true, false]);
  expect([workspace.has('no'), workspace.has('yes')]).toEqual([false, true]);

  expect(await workspace.run(['run', '--local', '-p', '/fix 12'], { env })).toMatchObject({ stdout: 'Fixed.\n' });
  expect(textIn(bodies[3].messages[0].content)).toBe('Fix issue 12.');
  expect(await workspace.run(['run', '-p', '/fx'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no command or skill "/fx"'),
  });
});

test("a checklist's criteria are checked whatever the model says", async () => {
  const verdict = (passed) => submit({ passed, report: 'Read it.' });
  const work = [[bash('touch ran'), write('notes.md', 'Risks.')], 'Done.'];
  const { env, bodies } = await startMessagesServer(['Done.', ...work, verdict(false), 'Done.', verdict(true)]);
  const workspace = await testWorkspace(
    {
      '.claude/routines/ship.md':
        '## Steps\n1. Run `touch ran`\n## Done when\n- `test -f ran -a {{a}} = {{a}}` passes\n- `notes.md` names the risks',
    },
    { storage: false },
  );
  const run = async () => (await workspace.json('run ship --local', { env })).json;
  const failed = { status: 'failed', error: { type: 'check.failed' } };
  expect((await run()).steps).toMatchObject({ work: failed, verify: { status: 'blocked' } });
  expect((await run()).steps).toMatchObject({ work: { status: 'succeeded' }, verify: failed });
  expect(await run()).toMatchObject({ status: 'succeeded', outputs: { summary: 'Done.', verdict: 'Read it.' } });
  expect(textIn(bodies.at(-1).messages[0].content)).toContain('names the risks');
});
