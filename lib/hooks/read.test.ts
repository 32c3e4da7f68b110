import { expect, test } from 'vitest';
import { Report } from '@/lib/report';
import { VARIANTS } from '@/lib/routine/testing/routines';
import { parseYaml } from '@/lib/yaml/parse';
import { compileMatcher } from './hook';
import { readHooks } from './read';

const TEXT = `SessionStart: [{ hooks: [{ type: command, command: a }] }]
PreToolUse:
  - matcher: Bash
    hooks:
      - { type: prompt, prompt: b }
      - { type: command, command: echo 检查, timeout: 5, once: true }
      - { command: c, if: "Bash(" }
  - { matcher: (?!Read), command: d }
Stop: [{ command: e, if: Bash }, { type: command }]
`;

test.each(Object.entries(VARIANTS))('names all that it leaves out (%s)', (_, vary) => {
  const report = new Report(vary(TEXT));
  expect(readHooks(parseYaml(report), report)).toEqual([
    { event: 'PreToolUse', matcher: 'Bash', command: 'echo 检查', timeoutSeconds: 5 },
  ]);
  const named = [
    '"SessionStart"',
    '"prompt"',
    '"once"',
    '"if" needs a rule',
    'lookaround',
    'never runs',
    'needs "command"',
  ];
  expect(report.findings).toMatchObject(
    named.map((words) => ({ severity: 'warning', message: expect.stringContaining(words) })),
  );
});

test('a matcher is names, or else a regular expression that cannot run away', () => {
  const matched = (matcher) => ['Edit', 'Write', 'NotebookEdit', 'mcp__db__query'].filter(compileMatcher(matcher));
  expect(['Edit', 'Edit, Write', 'Edit$', 'mcp__.*', 'mcp__db'].map(matched)).toEqual([
    ['Edit'],
    ['Edit', 'Write'],
    ['Edit', 'NotebookEdit'],
    ['mcp__db__query'],
    [],
  ]);
  expect(matched('*')).toHaveLength(4);
  expect(compileMatcher('(a+)+$')(`${'a'.repeat(100)}!`)).toBe(false);
});
