import { expect, test } from 'vitest';
import { diffGraphs } from './graph-diff';

const BEFORE = `name: ship
agents:
  - { name: critic, role: Reviews }
workflow:
  - { step: build, agent: shell, inputs: { command: make, cwd: app } }
  - { step: lint, agent: shell, depends_on: build, inputs: { command: lint } }
  - { step: judge, agent: critic, inputs: { text: "{{ workflow.build.output.stdout }}" } }
  - { step: deploy, agent: shell, depends_on: [lint, judge], inputs: { command: deploy } }
`;

function changes(before: string | undefined, after: string | undefined): string[] | undefined {
  const diff = diffGraphs(before, after);
  if (!diff) return undefined;
  const steps = diff.steps.map(({ id, change, keys }) => [change, id, ...keys].join(' '));
  const edges = diff.edges.map(({ from, to, change }) => `${change} ${from}>${to}`);
  return [...steps, ...edges, ...diff.keys].filter((line) => !line.startsWith('same'));
}

test('finds the steps and connections that were added, removed and changed', () => {
  const after = BEFORE.replaceAll('lint', '检查')
    .replace('output.stdout', 'output.stderr')
    .replace('command: make,', 'command: make all,')
    .concat('schedule: "0 9 * * *"\n');
  expect(changes(BEFORE, after)).toEqual([
    'changed build inputs',
    'added 检查',
    'changed judge inputs',
    'changed deploy depends_on',
    'removed lint',
    'added build>检查',
    'changed build>judge',
    'added 检查>deploy',
    'removed build>lint',
    'removed lint>deploy',
    'schedule',
  ]);
});

test('a step changes with the agent that it calls, and with an anchor that it uses', () => {
  expect(changes(BEFORE, BEFORE.replace('Reviews', 'Approves all'))).toEqual(['changed judge agent critic', 'agents']);
  const anchored = 'x-run: &run { command: a }\nworkflow:\n  - { step: go, agent: shell, inputs: *run }\n';
  expect(changes(anchored, anchored.replace('command: a', 'command: b'))).toEqual(['changed go inputs', 'x-run']);
});

test('comments, line ends, spelling and order are no change', () => {
  const [head, steps = ''] = BEFORE.split('workflow:\n');
  const reversed = steps.trimEnd().split('\n').reverse().join('\n');
  const after = `\uFEFF# Ships it\n${head}steps:\n${reversed}\n`
    .replaceAll('{ step:', '{ name:')
    .replaceAll('depends_on', 'requires')
    .replace('command: make, cwd: app', 'cwd: app, command: "make"')
    .replaceAll('\n', '\r\n');
  expect(changes(BEFORE, after)).toEqual([]);
  expect(diffGraphs(BEFORE, after)?.steps).toHaveLength(4);
});

test('an absent text has no steps, and one that cannot be read gives no answer', () => {
  expect(diffGraphs(undefined, BEFORE)?.steps.map(({ change }) => change)).toEqual(Array(4).fill('added'));
  expect(diffGraphs(BEFORE, undefined)?.edges.map(({ change }) => change)).toEqual(Array(4).fill('removed'));
  expect(diffGraphs(BEFORE, 'workflow: [')).toBeUndefined();
});
