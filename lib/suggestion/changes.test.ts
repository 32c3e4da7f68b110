import { expect, it } from 'vitest';
import { valueInText } from '@/lib/routine/edit/read';
import { applyChanges } from './apply';
import { changesFor } from './changes';

const TEXT = `\uFEFFworkflow:\r
  - step: get  # 注释\r
    agent: http\r
    inputs:\r
      url: https://example.com\r
      query: { limit: 100, who: "{{ inputs.who }}" }\r
      body: "{{ inputs.body }}"\r
`;
const step = { inputs: valueInText(TEXT, { step: 'get' }, ['inputs']) };
const put = (path, value) => ({ op: 'add', path, value });

/** Each of `runs` holds the patches that the fix made in one run. */
function plan(fix, ...runs) {
  const remedies = runs.map((patches) => patches.map((patch) => ({ detail: fix.parameters?.name, patch })));
  return changesFor({ step, fixes: [fix], runs: remedies, hasOtherRepairs: false });
}
const edited = (...args) => applyChanges(TEXT, 'get', plan(...args).changes).text;
const header = (value) => ({ parameters: { name: 'Key', value } });

it("writes the rule's template, and not the secret that it gave", () => {
  expect(edited(header('Bearer {{ secrets.KEY }}'), [[put('/headers', { Key: 'Bearer «secret:KEY»' })]])).toBe(
    `${TEXT}      headers:\r\n        Key: Bearer {{ secrets.KEY }}\r\n`,
  );
});

it('writes the last result of a fix that reads only what the routine says', () => {
  const halve = { patch: [put('/query/limit', '{{ inputs.query.limit | divided_by: 2 }}')] };
  const patches = [50, 25].map((limit) => [put('/query/limit', limit), put('/delay_seconds', 1)]);
  expect(edited(halve, patches)).toBe(TEXT.replace('100', '25'));
});

it('makes the longest time-out the "timeout" of the step', () => {
  const text = edited({}, [[put('/timeout_seconds', 60)]], [[put('/timeout_seconds', 120)]]);
  expect(text.replace('    timeout: 2m\r\n', '')).toBe(TEXT);
  expect(text).not.toBe(TEXT);
});

it('renames a key in its place, if every run had the same names', () => {
  const move = (to) => [[{ op: 'move', from: '/query/limit', path: `/query/${to}` }]];
  expect(edited({}, move('size'), move('size'))).toBe(TEXT.replace('limit', 'size'));
  expect(plan({}, move('size'), move('top')).reason).toMatch(/differ from run to run/);
});

it.each([
  [header('{{ error.fields.token }}'), put('/headers', { Key: 'abc' }), /each run's own data/],
  [header('{{ inputs.query.who }}'), put('/headers', { Key: 'Ada' }), /"inputs.query.who"/],
  [header('{{ inputs.query | json }}'), put('/headers', { Key: '{}' }), /"inputs.query"/],
  [header(`ghp_${'a'.repeat(36)}`), put('/headers', { Key: '' }), /holds a secret/],
  [{ patch: [put('/body/a', 1)] }, put('/body/a', 1), /whole from a template/],
])('has no edit for %j', (fix, operation, reason) => expect(plan(fix, [[operation]]).reason).toMatch(reason));

it('refuses a text that has moved on where it would write', () => {
  const { changes } = plan({ patch: [put('/query/limit', 10), put('/query/page', 1)] }, [
    [put('/query/limit', 10), put('/query/page', 1)],
  ]);
  expect(applyChanges(TEXT.replace('100', '70'), 'get', changes).refusal).toMatch(/"inputs.query.limit".*has changed/);
  const templated = TEXT.replace(/\{ limit.*\}/, '"{{ inputs.query }}"');
  expect(applyChanges(templated, 'get', changes.slice(1)).refusal).toMatch(/comes from a template/);
  expect(applyChanges(`${TEXT}# more\r\n`, 'get', changes).text).toMatch(/limit: 10,.*# more/s);
});
