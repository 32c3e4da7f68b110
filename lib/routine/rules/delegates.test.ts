import { expect, test } from 'vitest';
import { importCommand } from '@/lib/claude/command';
import { edited } from '../edit/testing/edited';
import { check, routineOf } from '../testing/routines';

const ROUTINE = `agents:
  - { name: boss, subagents: [aide, general-purpose], tools: [Read], permissions: { ask: [Agent(aide)] } }
  - { name: aide, output_schema: { type: object, properties: { n: { type: integer } } } }
  - { name: tool, command: [ls] }
workflow:
  - { step: a, agent: team, inputs: { goal: aide, lead: aide, members: [boss, aide], max_size: 2 } }
outputs: { n: "{{ workflow.a.output.result.n }}" }
`;

test('a team and its subagents are pinned', () => {
  const { agents } = routineOf(ROUTINE);
  expect(Object.keys(agents)).toEqual(['team', 'aide', 'boss', 'general-purpose']);
  expect([check(ROUTINE).findings, agents.aide.isOnlySubagent]).toEqual([[], undefined]);
});

test.each([
  ['[aide, general', '[aid, general', 'There is no model agent "aid". Did you mean "aide"?'],
  ['[aide, general', '[tool, general', 'Only a model agent can be a subagent'],
  ['name: aide,', 'name: aide, tools: [Bash],', '"aide" goes without Bash'],
  ['name: aide,', 'name: aide, subagents: [general-purpose], tools: [Read],', 'one level deep'],
  ['subagents: [aide, general-purpose], ', '', 'This agent has no subagents'],
  ['[boss, aide]', '[boss, tool]', 'Only a model agent can be in a team'],
  ['[boss, aide]', '[boss, "{{ run.id }}"]', 'with no template'],
  ['max_size: 2', 'max_size: 1', 'lists 2 members, and its "max_size" is 1'],
  ['result.n', 'result.m', 'has no field "m"'],
])('with %s as %s: %s', (from, to, message) => {
  expect(check(ROUTINE.replace(from, to)).findings).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('a renamed agent is renamed as a lead, a member, a subagent and in rules', () => {
  const renamed = ROUTINE.replace(/(?<!goal: )aide/g, 'scout');
  expect(edited(ROUTINE, { type: 'rename-agent', from: 'aide', to: 'scout' })).toBe(renamed);
});

test('a command that lists Task gets the Agent tool, and no other does', () => {
  const toolsOf = (keys) =>
    importCommand(`---\n${keys}\n---\nGo.`, '.claude/commands/a.md').asAgent(() => {}).agent.tools;
  expect(toolsOf('allowed-tools: Read, Task')).toContain('Agent');
  expect(toolsOf('allowed-tools: Read')).not.toContain('Agent');
});
