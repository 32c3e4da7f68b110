import { describe, expect, test } from 'vitest';
import { check, VARIANTS } from '@/lib/routine/testing/routines';
import { copySteps } from './copy';
import { freeId, stepIdProblem } from './ids';
import type { Intent } from './intent';
import { planEdit } from './plan';
import { valueInText } from './read';
import { edited, set, sides } from './testing/edited';

const step = { id: 'new', agent: 'shell', inputs: { command: 'make' } };
const paste = (yaml: string): Intent => ({ type: 'paste-steps', yaml });

const CASES: [name: string, intents: Intent[], diff: string][] = [
  [
    'pasted steps take the indentation of the file',
    [paste('- step: b # mine\n  inputs:\n    # why\n    list:\n      - a: |\n          one\n            two\n')],
    `
     |workflow:
     |-   step: a
     |    inputs:
     |        x: 1
    +|-   step: b # mine
    +|    inputs:
    +|        # why
    +|        list:
    +|        -   a: |
    +|              one
    +|                two`,
  ],
  [
    'a new step has the spelling, indentation and spacing of the others',
    [{ type: 'add-step', step, dependsOn: ['b'] }],
    `
     |steps:
     |-   name: a
     |
     |-   name: b
     |    requires:
     |    -   a
     |    # always: true
    +|
    +|-   name: new
    +|    agent: shell
    +|    requires:
    +|    -   b
    +|    inputs:
    +|        command: make
     |
     |# The result.
     |outputs: {}`,
  ],
  [
    'deleting all steps and adding one gives block style',
    [
      { type: 'delete-steps', ids: ['a', 'b'] },
      { type: 'add-step', step },
    ],
    `
    -|workflow: [{ step: a }, { step: b }] # all
    +|workflow: # all
    +|  - step: new
    +|    agent: shell
    +|    inputs:
    +|      command: make
     |outputs: {}`,
  ],
  [
    'a deleted step takes its own comments and its mentions in depends_on',
    [{ type: 'delete-steps', ids: ['b'] }],
    `
     |workflow:
     |  - step: a
     |    x-script: |
     |      # text
     |
     |  # A section.
    -|
    -|  # About b.
    -|  - step: b
    -|    # inside
     |
     |  - step: c
    -|    depends_on: [a, b]
    +|    depends_on: [a]
     |  - step: d
    -|    depends_on: b`,
  ],
  [
    'aliases keep their meaning when their anchor is deleted',
    [{ type: 'delete-steps', ids: ['a'] }],
    `
     |workflow:
    -|  - step: a
    -|    inputs: &all { x: 1 }
     |  - step: b
    -|    inputs: *all
    +|    inputs: &all
    +|      x: 1
     |  - step: c
     |    inputs: *all`,
  ],
  [
    'a step is inserted on an edge',
    [{ type: 'insert-step', step: { id: 'new', agent: 'set' }, from: 'a', to: 'b' }],
    `
     |workflow:
     |  - step: a
    +|  - step: new
    +|    agent: set
    +|    depends_on: [a]
     |  # About b.
     |  - step: b
    -|    depends_on: [a, c]
    +|    depends_on: [new, c]
     |  - step: c`,
  ],
  [
    'a rename changes every reference and nothing else',
    [{ type: 'rename-step', from: 'fetch', to: 'get' }],
    `
    -|x-url: &url "{{ steps.fetch.output.url }}"
    +|x-url: &url "{{ steps.get.output.url }}"
     |workflow:
     |  # fetch, as in workflow.fetch.output
    -|  - step: &id fetch # fetch
    +|  - step: get # fetch
     |    agent: fetch
     |  - step: fetch2
     |    agent: filter
    -|    description: *id
    +|    description: &id fetch
    -|    depends_on: ['fetch']
    +|    depends_on: ['get']
    -|    if: workflow.fetch.status != "fetch"
    +|    if: workflow.get.status != "fetch"
     |    inputs:
     |      url: *url
    -|      items: {{ workflow["fetch"].output.fetch }}
    +|      items: {{ workflow["get"].output.fetch }}
    -|      where: item.fetch == steps['fetch'].output.n
    +|      where: item.fetch == steps['get'].output.n
     |      text: |
     |        See workflow.fetch.output. {% raw %}{{ workflow.fetch }}{% endraw %}
    -|        {% for x in workflow.fetch.output %}{{ x }}{% endfor %}
    +|        {% for x in workflow.get.output %}{{ x }}{% endfor %}
    -|    check: [{ file: "{{ steps.fetch.output.path }}" }]
    +|    check: [{ file: "{{ steps.get.output.path }}" }]
     |outputs:
    -|  a: "\\u00e9 {{ workflow.fetch2.output }} {{workflow.fetch.output}}"
    +|  a: "\\u00e9 {{ workflow.fetch2.output }} {{workflow.get.output}}"`,
  ],
  [
    'a renamed input is written in full where its short name means something else',
    [{ type: 'rename-input', from: 'n', to: 'output' }],
    `
     |inputs:
    -|  n: {}
    +|  output: {}
     |workflow:
     |  - step: a
    -|    inputs: { x: "{{ n }} {% for n in (1..2) %}{{ n }}{% endfor %}" }
    +|    inputs: { x: "{{ output }} {% for n in (1..2) %}{{ n }}{% endfor %}" }
    -|    check: output.n > n
    +|    check: output.n > inputs.output`,
  ],
  [
    'a renamed artifact keeps its producer and its readers',
    [{ type: 'rename-artifact', from: 'log', to: 'notes' }],
    `
     |artifacts:
    -|  - { name: log, type: memory }
    +|  - { name: notes, type: memory }
    -|  - { name: copy, type: memory, requires: [log] }
    +|  - { name: copy, type: memory, requires: [notes] }
     |workflow:
    -|  - { step: a, inputs: { log: "{{ artifacts.log.previous }}" }, outputs: [log] }
    +|  - { step: a, inputs: { log: "{{ artifacts.notes.previous }}" }, outputs: [notes] }
    -|  - { step: b, depends_on: [log], for_each: "{{ artifacts['log'].value }}" }
    +|  - { step: b, depends_on: [notes], for_each: "{{ artifacts['notes'].value }}" }
     |outputs: { other: "{{ artifacts['other/log'] }}" }`,
  ],
  [
    'a renamed step is still read by lists, loops and the choice of an agent',
    [{ type: 'rename-step', from: 'a', to: 'z' }],
    `
     |workflow:
    -|  - step: a
    +|  - step: z
     |  - step: b
    -|    agent: "{{ workflow.a.output.who }}"
    +|    agent: "{{ workflow.z.output.who }}"
    -|    for_each: "{{ workflow.a.output.list }}"
    +|    for_each: "{{ workflow.z.output.list }}"
    -|    repeat: { until: output.n > workflow.a.output.n, max: 3 }
    +|    repeat: { until: output.n > workflow.z.output.n, max: 3 }`,
  ],
  [
    'a renamed input is still given by the schedule and the triggers',
    [{ type: 'rename-input', from: 'n', to: 'pr' }],
    `
    -|inputs: { n: {} }
    +|inputs: { pr: {} }
    -|schedule: { cron: 0 3 * * *, inputs: { n: 1 } }
    +|schedule: { cron: 0 3 * * *, inputs: { pr: 1 } }
     |triggers:
     |  - event: a
    -|  - { event: b, inputs: { n: "{{ trigger.body.n }}" } }
    +|  - { event: b, inputs: { pr: "{{ trigger.body.n }}" } }`,
  ],
  [
    'a renamed agent stays in a list of specialists',
    [{ type: 'rename-agent', from: 'w', to: 'writer' }],
    `
    -|agents: [{ name: w, role: w }]
    +|agents: [{ name: writer, role: w }]
     |workflow:
    -|  - { step: a, for_each: [w, x], agent: "{{ item }}" }
    +|  - { step: a, for_each: [writer, x], agent: "{{ item }}" }
     |  - { step: b, for_each: [w], agent: set }`,
  ],
  [
    'a renamed agent keeps its callers',
    [{ type: 'rename-agent', from: 'w', to: 'writer' }],
    `
    -|agents: [{ name: w, role: w }]
    +|agents: [{ name: writer, role: w }]
    -|workflow: [{ step: w, agent: w }]
    +|workflow: [{ step: w, agent: writer }]`,
  ],
  [
    'duplicates read each other, and keep their comments and aliases',
    [{ type: 'duplicate-steps', ids: ['b', 'a'] }],
    `
     |x-usual: &usual { agent: set }
     |workflow:
     |  # First.
     |  - step: a # here
     |    <<: *usual
     |  - step: b
     |    inputs: &own { x: "{{ steps.a.output }}{{ steps.c.output }}" }
    +|  # First.
    +|  - step: a-2 # here
    +|    <<: *usual
    +|  - step: b-2
    +|    inputs: { x: "{{ steps.a-2.output }}{{ steps.c.output }}" }
     |  - step: c`,
  ],
  [
    'pasted steps are fitted to the file',
    [
      paste(
        '    # Mine.\r\n    - name: a\r\n      agent: set\r\n    - name: a-2\r\n      agent: set\r\n      requires: [a, elsewhere]',
      ),
    ],
    `
     |workflow:
     |- step: a
    +|# Mine.
    +|- step: a-3
    +|  agent: set
    +|- step: a-2
    +|  agent: set
    +|  depends_on: [a-3]`,
  ],
  [
    'one step is pasted without its dash',
    [paste('# Mine.\nstep: b\nx-text: |\n  one\n\n  two\n')],
    `
     |workflow:
     |  - step: a
    +|  # Mine.
    +|  - step: b
    +|    x-text: |
    +|      one
    +|
    +|      two`,
  ],
];

describe.each(Object.entries(VARIANTS))('%s', (_, vary) => {
  test.each(CASES)('%s', (_name, intents, diff) => {
    const [before, after] = sides(diff);
    expect(edited(vary(before), ...intents)).toBe(vary(after));
  });
});

test.each(['', '\ufeff', '\n', '# Soon.\n', '---\n'])('a routine can be started in %j', (text) => {
  const result = edited(text, { type: 'add-step', step });
  expect(result).toBe(`${text}workflow:\n  - step: new\n    agent: shell\n    inputs:\n      command: make\n`);
  expect(check(result).findings).toEqual([]);
});

const CHAIN = `workflow:
  - { step: a, agent: set, inputs: { n: 1 } }
  - { step: b, agent: set, depends_on: [a] }
  - step: c
    agent: set
    if: workflow.b.status == "succeeded"
    inputs: { all: "{{ workflow.b.output }}" }
`;

test.each(['2', 'true', 'no', '汇总', '-', 'size', 'end-'])('a step can be renamed to %s', (to) => {
  const { routine } = check(edited(CHAIN, { type: 'rename-step', from: 'b', to }));
  expect(routine?.steps.map(({ id }) => id)).toEqual(['a', to, 'c']);
  expect(routine?.steps[2]?.dependencies.map(({ step: id }) => id)).toEqual([to]);
});

test('a batch is one set of edits, and names the steps that it leaves added', () => {
  const intents: Intent[] = [
    { type: 'duplicate-steps', ids: ['a'] },
    { type: 'rename-step', from: 'a-2', to: 'z' },
    set('z', ['inputs', 'n'], 2),
  ];
  const text = '  - { step: z, agent: set, inputs: { n: 2 } }\n';
  const start = CHAIN.indexOf('  - { step: b');
  expect(planEdit(CHAIN, { type: 'batch', intents })).toMatchObject({
    edits: [{ start, end: start, text }],
    added: ['z'],
  });
});

test.each<[Intent, string]>([
  [{ type: 'connect', from: 'c', to: 'a' }, 'These steps would wait for each other: a → b → c → a.'],
  [{ type: 'connect', from: 'a', to: 'a' }, 'Step "a" cannot wait for itself.'],
  [
    { type: 'disconnect', from: 'b', to: 'c' },
    'Step "c" reads status and output of "b", so it has to wait for it. To part them, change "if" and the input "all" in "c".',
  ],
  [{ type: 'rename-step', from: 'a', to: 'b' }, 'Another step is named "b". Choose another id.'],
  [{ type: 'add-step', step: { id: 'a b', agent: 'set' } }, `A step's id can hold only letters, digits, "-" and "_".`],
  [{ type: 'add-agent', agent: { name: 'shell' } }, '"shell" is the name of a built-in agent. Choose another.'],
  [
    paste('Dear team, see below.'),
    'What was pasted holds no steps. Paste steps as YAML, each with "step" and "agent".',
  ],
  [
    paste('- step: x\n- name: an-agent\n'),
    'Item 2 of what was pasted is not a step. Paste steps as YAML, each with "step" and "agent".',
  ],
  [
    paste('workflow:\n\t- step: x'),
    'What was pasted cannot be read at line 2. YAML cannot be indented with tabs. Use spaces.',
  ],
])('%j is refused', (intent, refusal) => {
  expect(planEdit(CHAIN, intent)).toEqual({ refusal });
});

test.each([
  '- step: z\n    agent: set\n',
  'step: z\n    agent: set',
  '\ufeffstep: z\r\nagent: set\r\n',
  '---\nname: other\nsteps:\n-   name: z\n    agent: set\n',
  '[{ "step": "z", "agent": "set" }]',
])('%j can be pasted', (yaml) => {
  expect(valueInText(edited(CHAIN, paste(yaml)), { step: 'z' }, [])).toEqual({ step: 'z', agent: 'set' });
});

test('copied steps stand alone', () => {
  const text = 'x-usual: &usual\n  agent: set\nworkflow:\n  # First.\n  - step: a\n    <<: *usual\n  - step: b\n';
  expect(copySteps(text, ['a'])).toBe('# First.\n- step: a\n  agent: set\n');
});

test('free ids count on, and are valid', () => {
  expect(['a', 'a-2', 'b', 'My agent!', '??'].map((base) => freeId(base, ['a', 'a-2']))).toEqual([
    'a-3',
    'a-3',
    'b',
    'My-agent',
    'step',
  ]);
  expect(stepIdProblem('', [])).toBe('A step needs an id.');
  expect(stepIdProblem('汇总', ['a'])).toBeUndefined();
});
