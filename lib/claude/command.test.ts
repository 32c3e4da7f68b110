import { expect, test } from 'vitest';
import { LIBRARY_AGENTS } from '@/lib/routine/library/agents';
import { readToolList } from '@/lib/routine/tool-list';
import { importCommand } from './command';
import { limitedTo, readPrompt } from './prompt';
import { importSettings } from './settings';
import { expandTask } from './task';

const agentOf = (source: string) =>
  importCommand(source, '.claude/commands/git/save.md').asAgent((name) => LIBRARY_AGENTS.find((it) => it.name === name))
    .agent;

test('allowed-tools approves, and what else acts is asked about', () => {
  const agent = agentOf('---\nallowed-tools: Bash(git add:*) Read\nargument-hint: [a] [b]\n---\nStatus: !`git status`');
  expect(agent).toMatchObject({
    name: 'save',
    permissions: { allow: ['Read', 'Bash(git add:*)'], ask: ['Write', 'Edit', 'WebFetch'] },
    task: { text: 'Status: (run `git status` with Bash, and use its output here)' },
  });
});

test.each(['Explore', 'nobody'])('a command that runs as %s only reads', (name) => {
  expect(agentOf(`---\nagent: ${name}\n---\nLook.`).tools).toEqual(['Read', 'Glob', 'Grep']);
});

test.each([
  ['Fix $ARGUMENTS.', '12 now', 'Fix 12 now.'],
  ['$1, $0, $ARGUMENTS[0], $file', '"a $1" b', 'b, a $1, a $1, a $1'],
  ['$0 costs $5, \\$0, $HOME', ['a b'], 'a b costs $5, $0, $HOME'],
  ['Tidy up.', 'src', 'Tidy up.\n\nARGUMENTS: src'],
  ['Tidy up.', '', 'Tidy up.'],
])('%j with %j', (text, given, expected) => {
  expect(expandTask({ text, argumentNames: ['file'] }, { arguments: given })).toBe(expected);
});

test('a prompt names a command only with a slash and a word', () => {
  expect(readPrompt('/review 12')).toEqual({ command: 'review', prompt: '12' });
  expect(readPrompt('/etc/hosts is what?')).toEqual({ prompt: '/etc/hosts is what?' });
});

test('--allowed-tools never widens an agent', () => {
  const agent = { ...agentOf('Go.'), tools: ['Read', 'Bash'], only: ['Bash(psql:*)'] };
  const limited = (list: string) => limitedTo(agent, readToolList([list]));
  expect(limited('Bash Write')).toMatchObject({ tools: ['Bash'], approved: ['Bash(psql:*)'] });
  expect(limited('Read Bash(rm:*)').tools).toEqual(['Read']);
});

test('settings may have comments, and a broken file keeps its bans and allows nothing', () => {
  const sound =
    '{\n\t// ours\n\t"permissions": { "allow": ["Bash(curl http://a)"], "deny": ["Read(a[1])"], },\n\t"env": {}\n}';
  expect(importSettings(sound)).toMatchObject({
    permissions: { allow: ['Bash(curl http://a)'], ask: [], deny: ['Read(a[1])'] },
    findings: [{ line: 4, severity: 'warning', message: expect.stringContaining('"env"') }],
  });
  const broken = importSettings(sound.slice(0, -1));
  expect(broken.permissions).toEqual({
    allow: [],
    ask: expect.arrayContaining(['Bash', 'Edit']),
    deny: ['Read(a[1])'],
  });
  expect(broken.findings.map(({ severity }) => severity)).not.toContain('error');
});
