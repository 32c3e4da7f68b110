import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { Hider } from './hider';
import { EXAMPLE, languageReference } from './reference';
import { applyReplacements, inStyleOf, plainText } from './replacements';
import { draftInRounds, MAX_ROUNDS } from './rounds';

test('the reference has a correct example, the keys and every built-in', () => {
  expect(checkRoutine(EXAMPLE, { file: 'routines/summarise-page.yaml', agents: new Map() }).findings).toEqual([]);
  const reference = languageReference();
  for (const part of ['- depends_on (texts, or requires)', '## http', '- exit_code ('])
    expect(reference).toContain(part);
  expect(reference.length).toBeLessThan(16_000);
});

const SECRETS = [`ghp_${'a1B2'.repeat(9)}`, 'two words', 'hunter2', 'MIIEvQIBADANBg', 'pw0rd', 'sid=abc', 'plainvalue'];
const WITH_SECRETS = `# was ${SECRETS[0]}
inputs:
  password: { type: string, default: hunter2 }
workflow:
  - step: call
    agent: http
    secret: [json.token]
    inputs:
      url: https://me:pw0rd@example.com/«hidden:1»?q=plainvalue
      headers:
        Authorization: Bearer {{ secrets.TOKEN }}
        Cookie: sid=abc
        X-Api-Key: "{{ secrets.KEY }}"
      body:
        passphrase: 'two words'
        note: it is two words
        pem: |
          -----BEGIN PRIVATE KEY-----
          MIIEvQIBADANBg
          -----END PRIVATE KEY-----
`;

test.each([
  ['a routine', WITH_SECRETS],
  [
    'YAML that does not parse',
    `${WITH_SECRETS.replace('password: { type: string, default: hunter2 }', 'password: hunter2')}]: [`,
  ],
])('secrets written out in %s are hidden, and come back as they were', (_, text) => {
  const hider = new Hider(['plainvalue'], [text]);
  const hidden = hider.hide(text);
  for (const secret of SECRETS) expect(hidden).not.toContain(secret);
  for (const kept of ['Bearer {{ secrets.TOKEN }}', '"{{ secrets.KEY }}"', '[json.token]'])
    expect(hidden).toContain(kept);
  expect(hidden.split('\n')).toHaveLength(text.split('\n').length);
  expect(hider.restore(hidden)).toBe(text);
});

test('any text comes back from hiding, and from a model that changes nothing, byte for byte', () => {
  const piece = fc.constantFrom(
    'token: ',
    'abcdefgh',
    '«hidden:2»',
    '"',
    ' ',
    '\n',
    '\r\n',
    '\r',
    '汇总',
    '\uFEFF',
    '- ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const text = pieces.join('');
      const hider = new Hider([], [plainText(text)]);
      expect(inStyleOf(text, hider.restore(hider.hide(plainText(text))))).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('untouched lines keep their own ends, and new ones take the common one', () => {
  const original = '\uFEFFa: 1 # 一\r\nb: 2\nc: 3\r\nd: 4';
  const { text } = applyReplacements(plainText(original), [{ old: 'c: 3\n', new: 'c: $&\nx: 0\n' }]);
  expect(inStyleOf(original, text)).toBe('\uFEFFa: 1 # 一\r\nb: 2\nc: $&\r\nx: 0\r\nd: 4');
});

test('an edit must name one place', () => {
  const edit = (old) => applyReplacements('a: 1\nb: 1\n', [{ old, new: 'x' }]);
  expect([edit('c').fault, edit(': 1').fault, edit('').text]).toEqual([
    expect.stringContaining('is not in the routine'),
    expect.stringContaining('more than once'),
    'x\n',
  ]);
});

const ERROR = { severity: 'error' };

test.each([
  [
    'only a warning is left',
    [
      { text: 'b', findings: [ERROR] },
      { text: 'c', findings: [{ severity: 'warning' }] },
    ],
    { text: 'c', summary: '1' },
  ],
  [
    'the model gives up',
    [
      { text: 'b', findings: [ERROR] },
      { text: 'b', findings: [ERROR] },
    ],
    { text: 'b', findings: [ERROR] },
  ],
  [
    'the provider fails',
    [
      { text: 'b', findings: [ERROR] },
      { text: 'b', failure: 'down' },
    ],
    { text: 'b', failure: 'down' },
  ],
  ['a refused edit is made anew', [{ text: 'a', fault: 'no' }, { text: 'b' }], { text: 'b', summary: '2' }],
  [
    'they are spent',
    Array(MAX_ROUNDS).fill({ text: 'a', fault: 'no' }),
    { failure: expect.stringContaining('did not fit') },
  ],
])('the rounds end when %s', async (_, rounds, expected) => {
  let played = 0;
  const play = async () => ({ findings: [], ...rounds[played++], summary: String(played) });
  expect(await draftInRounds({ text: 'a', wishes: ['x'] }, play)).toMatchObject(expected);
  expect(played).toBe(rounds.length);
});
