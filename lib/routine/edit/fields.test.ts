import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Json } from '@/lib/json';
import { check, VARIANTS } from '@/lib/routine/testing/routines';
import type { Intent } from './intent';
import { planEdit } from './plan';
import { valueInText } from './read';
import { edited, remove, set, sides } from './testing/edited';

const UNTIDY = readFileSync('lib/routine/edit/testing/untidy.txt', 'utf8');

const CASES: [name: string, intents: Intent[], diff: string][] = [
  [
    'a key that no form knows survives an edit beside it',
    [set('a', ['timeout'], '5m')],
    `
     |workflow:
     |  - step: a
     |    x-owner: {team: ops}   # ours
    -|    timeout:   1m     # enough
    +|    timeout:   5m     # enough
     |    colour: red`,
  ],
  [
    'one line of a prompt',
    [{ type: 'set', owner: { agent: 'w' }, path: ['system_prompt'], value: 'One.\n\n2.\nThree.\n' }],
    `
     |agents:
     |- name: w
     |  system_prompt: |   # tuned
     |        One.
     |
    -|        Two.
    +|        2.
     |        Three.`,
  ],
  [
    'one word of a folded text',
    [{ type: 'set', owner: 'routine', path: ['description'], value: 'One two 3 and four five' }],
    `
     |description: >-
     |  One two
    -|  three four
    +|  3 and four
     |  five`,
  ],
  [
    'text of several lines becomes a block',
    [set('a', ['inputs', 'command'], 'cd x\n  make')],
    `
     |workflow:
     |    - step: a
     |      inputs:
    -|          command: "make"  # builds
    +|          command: |-  # builds
    +|              cd x
    +|                make`,
  ],
  [
    'new keys go where a reader expects them',
    [
      set('a', ['if'], 'n > 1'),
      set('a', ['heal', 'max_attempts'], 2),
      { type: 'set', owner: 'routine', path: ['inputs', 'n'], value: { type: 'integer' } },
    ],
    `
     |# A header.
    +|inputs:
    +|  n:
    +|    type: integer
     |workflow:
     |  - step: a
     |    agent: set
    +|    if: n > 1
     |    inputs: { a: 1 }
    +|    heal:
    +|      max_attempts: 2`,
  ],
  [
    'a property is written like its neighbours',
    [{ type: 'set', owner: 'routine', path: ['inputs', 'b'], value: { type: 'string', enum: ['x', 'no'] } }],
    `
     |inputs:
     |  a: {type: string, default: 'no'}
    +|  b: {type: string, enum: [x, 'no']}`,
  ],
  [
    'a whole schema is set, and only its difference is written',
    [{ type: 'set', owner: 'routine', path: ['inputs', 'a'], value: { type: 'string', enum: ['x', 'z'] } }],
    `
     |inputs:
     |  a:
     |    type: "string" # why
     |    enum:
     |      - x
    -|      - y
     |      - z # last`,
  ],
  [
    'JSON stays JSON',
    [set('a', ['inputs', 'b'], { c: 'd' })],
    `
     |{"workflow": [{"step": "a", "agent": "set", "inputs": {
    -|  "a": 1
    +|  "a": 1,
    +|  "b": {"c": "d"}
     |}}]}`,
  ],
  [
    'the second spelling',
    [set('b', ['depends_on', 1], 'c')],
    `
     |steps:
     |  - name: b
    -|    requires: [ a ]
    +|    requires: [ a, c ]`,
  ],
  [
    'a merged value is overridden where it is used',
    [set('a', ['timeout'], '5m')],
    `
     |x-usual: &usual { timeout: 1m }
     |workflow:
     |  - step: a
     |    <<: *usual
    +|    timeout: 5m
     |  - step: b
     |    <<: *usual`,
  ],
  [
    'an override that is set back goes',
    [set('a', ['timeout'], '1m')],
    `
     |x-usual: &usual { timeout: 1m }
     |workflow:
     |  - step: a
     |    <<: *usual
    -|    timeout: 5m`,
  ],
  [
    'an override that is removed gives way to the merged value',
    [remove('a', ['timeout']), remove('a', ['inputs']), remove('a', ['always'])],
    `
     |x-usual: &usual { timeout: 1m, always: true, inputs: { x: 1 } }
     |workflow:
     |  - step: a
    -|    timeout: 5m # Slow.
     |    <<: *usual
    -|    always: true
    -|    inputs:
    -|      y: 2`,
  ],
  [
    'an override that is emptied stays, to keep the merged value out',
    [remove('a', ['inputs', 'y'])],
    `
     |x-usual: &usual { inputs: { x: 1 } }
     |workflow:
     |  - step: a
     |    <<: *usual
    -|    inputs: { y: 2 }
    +|    inputs: {}`,
  ],
  [
    'a merged key is removed by writing out the others',
    [remove('a', ['timeout'])],
    `
     |x-usual: &usual { timeout: 1m, always: true }
     |workflow:
     |  - step: a
     |    # As usual.
    -|    <<: *usual
    +|    always: true`,
  ],
  [
    'an alias becomes a merge',
    [set('b', ['inputs', 'y'], 3)],
    `
     |workflow:
     |  - step: a
     |    inputs: &both { x: 1, y: 2 }
     |  - step: b
    -|    inputs: *both
    +|    inputs:
    +|      <<: *both
    +|      y: 3`,
  ],
  [
    'an anchor that is edited moves to its first alias',
    [set('a', ['inputs', 'x'], 2)],
    `
     |workflow:
     |  - step: a
    -|    inputs: &all
    -|      x: 1
    +|    inputs:
    +|      x: 2
     |  - step: b
    -|    inputs: *all
    +|    inputs: &all
    +|      x: 1
     |  - step: c
     |    inputs: *all`,
  ],
  [
    'emptied maps go, but an empty list is data',
    [remove('a', ['inputs', 'env', 'A']), remove('b', ['inputs', 'items', 0])],
    `
     |workflow:
     |  - step: a
    -|    inputs:
    -|      env: { A: b }
     |  - step: b
     |    inputs:
    -|      items: [1]
    +|      items: []`,
  ],
  [
    'an emptied schema still declares its input',
    [
      { type: 'remove', owner: 'routine', path: ['inputs', 'a', 'required', 0] },
      { type: 'remove', owner: 'routine', path: ['inputs', 'b', 'properties', 'c', 'type'] },
    ],
    `
     |inputs:
    -|  a:
    -|    required: [x]
    +|  a: {}
    -|  b: { properties: { c: { type: string } } }
    +|  b: { properties: { c: {} } }`,
  ],
  [
    'a key is renamed in its place',
    [{ type: 'rename-key', owner: 'routine', path: ['outputs', 'a'], to: 'on' }],
    `
     |outputs:
    -|  a: 1 # first
    +|  "on": 1 # first
     |  b: 2`,
  ],
];

describe.each(Object.entries(VARIANTS))('%s', (_, vary) => {
  test.each(CASES)('%s', (_name, intents, diff) => {
    const [before, after] = sides(diff);
    expect(edited(vary(before), ...intents)).toBe(vary(after));
  });
});

test('setting what is already there changes no byte, and one field changes one line', () => {
  const whole = valueInText(UNTIDY, 'routine', []) as Json;
  expect(planEdit(UNTIDY, { type: 'set', owner: 'routine', path: [], value: whole })).toEqual({
    edits: [],
    text: UNTIDY,
    added: [],
  });
  expect(edited(UNTIDY, set('dump', ['agent'], 'http'))).toBe(UNTIDY.replace('"shell"', '"http"'));
});

test.each<[Json, string]>([
  ['plain words', 'plain words'],
  ['每日构建', '每日构建'],
  ['{{ inputs.n }}', '"{{ inputs.n }}"'],
  ['{{ a | default: "b" }}', `'{{ a | default: "b" }}'`],
  ['no', '"no"'],
  ['1.0', '"1.0"'],
  ['1.2.3', '1.2.3'],
  ['12:30', '"12:30"'],
  ['2027-01-04', '"2027-01-04"'],
  ['', '""'],
  ['a: b', '"a: b"'],
  ['a #b', '"a #b"'],
  ['\u001b[0m', '"\\u001b[0m"'],
  [1.5, '1.5'],
  [null, 'null'],
])('%j is written as %s', (value, written) => {
  expect(edited('workflow:\n- step: a\n  x: old\n', set('a', ['x'], value))).toBe(
    `workflow:\n- step: a\n  x: ${written}\n`,
  );
});

test.each([
  ['workflow:\n  - step: a\n    inputs:\n      x: old\n\n  - step: b\n'],
  ['workflow:\n  - { step: a, inputs: { x: old, y: { z: 1 }}}\n'],
])('a text can be typed key by key in %j', (start) => {
  const typed = 'no: {{ inputs.a }}\n\n  "b" # c\nend';
  let text = start;
  for (let length = 0; length <= typed.length; length++) {
    text = edited(text, set('a', ['inputs', 'x'], typed.slice(0, length)));
    expect(valueInText(text, { step: 'a' }, ['inputs', 'x'])).toBe(typed.slice(0, length));
  }
  expect(edited(text, set('a', ['inputs', 'x'], 'old'))).toBe(start);
});

test('a numeric reference in a numeric field is accepted', () => {
  const start =
    'inputs: { n: { type: integer } }\nworkflow:\n  - { step: a, agent: set, inputs: { delay_seconds: 1 } }\n';
  expect(check(edited(start, set('a', ['inputs', 'delay_seconds'], '{{ inputs.n }}'))).findings).toEqual([]);
});

test('a new line ends like the one before it, and the others stay', () => {
  const text = 'workflow:\r\n- step: a\n  agent: set\r\n- step: b\n  agent: set';
  expect(edited(text, set('a', ['always'], true), set('b', ['always'], true))).toBe(
    'workflow:\r\n- step: a\n  agent: set\r\n  always: true\r\n- step: b\n  agent: set\n  always: true',
  );
});

test('values are read in either spelling and through aliases, and keep their identity', () => {
  expect(valueInText(UNTIDY, { step: 'large' }, ['depends_on'])).toEqual(['dump-all', '报告']);
  expect(valueInText(UNTIDY, { step: 'dump' }, ['timeout'])).toBe('5m');
  expect(valueInText(UNTIDY, { step: 'dump' }, ['inputs', 'env'])).toBe(
    valueInText(UNTIDY, { step: 'dump' }, ['inputs', 'env']),
  );
  expect(valueInText(UNTIDY, { step: 'dump' }, ['constructor'])).toBeUndefined();
  expect(valueInText('a: [', 'routine', ['a'])).toBeUndefined();
});

test.each<[string, Intent, string]>([
  ['a: [\n', set('a', ['x'], 1), 'Mend line 2 in the text first. This is not valid YAML'],
  ['- a\n', set('a', ['x'], 1), 'This is not a routine.'],
  ['workflow: []\n', set('a', ['x'], 1), 'There is no step "a".'],
  ['workflow: [{ step: a }]\n', set('a', ['x'], 2 ** 60), 'cannot be kept exactly'],
  ['workflow: [{ step: a }]\n', set('a', ['x', 2], 1), 'This list has no place 3'],
  ['workflow: [{ step: a }]\n', set('a', ['x'], 'x'.repeat(3_000_000)), 'larger than the limit'],
  [
    'outputs: { a: 1, b: 2 }\n',
    { type: 'rename-key', owner: 'routine', path: ['outputs', 'a'], to: 'b' },
    '"b" is already there.',
  ],
  [
    'workflow: [{ step: a }]\n',
    { type: 'batch', intents: [set('a', ['x'], 1), set('b', ['x'], 1)] },
    'There is no step "b".',
  ],
])('refusal %#', (text, intent, reason) => {
  expect(planEdit(text, intent)).toEqual({ refusal: expect.stringContaining(reason) });
});
