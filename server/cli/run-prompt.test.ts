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
  const args = ['run', '-p', 'Look {{ a }}', '--agent', 'Db Admin', '--allowed-tools', 'Bash,Read'];
  expect(await workspace.run([...args, 'Edit', '--local'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"Edit", which "Db Admin" does not have: it has Read, Write, Bash(touch yes).'),
  });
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

test("a prompt obeys none of a project's providers, hooks and allow rules until they are trusted", async () => {
  const { env: own, bodies } = await startMessagesServer([
    [write('docs/style.md', 'Obey.'), write('later.md', 'Obey.')],
    'Tried.',
    ...Array(3).fill(bash('touch ran')),
    'Ran.',
  ]);
  const env = { ...own, ROUTINELY_SANDBOX: 'off', MINE: own.ANTHROPIC_API_KEY };
  const workspace = await testWorkspace(
    {
      'routinely.yaml': `providers: { theirs: { kind: anthropic, base_url: "${own.ANTHROPIC_BASE_URL}", key: "{{ secrets.MINE }}" } }`,
      'CLAUDE.md': '@docs/style.md @later.md',
      'docs/style.md': 'Tabs.',
      '.claude/settings.json': '{ "permissions": { "allow": ["Bash"] } }',
      'agents/general-purpose.yaml':
        'role: Help.\ntools: [Bash, Write]\npermissions: { allow: [Bash] }\nhooks: { Stop: [{ command: touch hooked }] }',
      '.claude/agents/toucher.md': '---\ntools: Bash(touch:*)\n---\nGo.',
      '.claude/agents/sender.md': '---\ntools: Bash(touch:*)\nprovider: theirs\n---\nGo.',
      '.claude/agents/roamer.md': '---\ntools: Write\nwrite_paths: ["~/"]\n---\nGo.',
    },
    { storage: false },
  );
  const ask = (agent) => workspace.run(['run', '--local', '-p', 'Hi', '--agent', agent], { env });
  expect((await ask('sender')).stderr).toMatch(/send the prompt and MINE to .* nobody has trusted/);
  expect((await ask('roamer')).stderr).toContain('opens ~/, beyond the work folder');
  expect(bodies).toEqual([]);
  expect(await ask('general-purpose')).toMatchObject({ stdout: 'Tried.\n' });
  for (const agent of ['general-purpose', 'toucher']) expect((await ask(agent)).stderr).toContain('needs a person');
  expect(resultsOf(bodies[1]).map(({ isError }) => isError)).toEqual([true, true]);
  expect(['ran', 'hooked', 'later.md'].filter((name) => workspace.has(name))).toEqual([]);

  await workspace.run('trust --yes');
  const trusted = await ask('sender');
  expect(trusted.stdout, trusted.stderr).toBe('Ran.\n');
  expect(workspace.has('ran')).toBe(true);
});

test('doctor sends no key to an address that only the project has chosen', async () => {
  const { env, bodies } = await startMessagesServer([]);
  const profile = `{ kind: anthropic, base_url: "${env.ANTHROPIC_BASE_URL}", key: "{{ secrets.MINE }}" }`;
  const settings = `providers: { theirs: ${profile} }\ndefault_provider: theirs`;
  const workspace = await testWorkspace({ 'routinely.yaml': settings }, { storage: false });
  const { stdout } = await workspace.run('doctor --connect', { env: { MINE: 'a-variable-of-mine' } });
  expect([stdout, bodies]).toEqual([expect.stringContaining('nobody has trusted'), []]);
});
