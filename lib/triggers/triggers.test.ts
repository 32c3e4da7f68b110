import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { judge } from './judge';
import { listingOf, withTriggerWarnings } from './listing';
import { matchKeyOf } from './match-key';
import { readTime } from './wait';

const STEP = 'workflow: [{ step: a, agent: set }]';
const check = (source, name = 'r') =>
  checkRoutine(source, { file: `routines/${name}.yaml`, agents: new Map(), config: {} });
const waiting = (inputs) => `workflow: [{ step: a, agent: wait, inputs: ${inputs} }]`;
const triggered = (trigger, inputs = '{}') => `inputs: ${inputs}\ntriggers: [${trigger}]\n${STEP}`;

test.each([
  [triggered('{ if: true }'), 'if', 'needs "webhook", "event" or "routine"'],
  [triggered('{ event: a, routine: b }'), 'routine', 'only one of'],
  [triggered('{ webhok: {} }'), 'webhok', 'Did you mean "webhook"'],
  [triggered('{ webhook: { secret: "{{ secrets.A }}" } }'), '"{{ secrets.A }}"', 'not its value, and not a template'],
  [triggered('{ webhook: { secret: } }'), 'secret', 'needs the name of a secret'],
  [triggered('{ event: two words }'), 'two words', 'The name of an event'],
  [triggered('{ routine: { name: b, status: faild } }'), 'faild', 'Did you mean "failed"'],
  [triggered('{ routine: b, if: trigger.body.staus == "x" }'), 'staus', 'Did you mean "status"'],
  [triggered('{ event: a, if: trigger.headers.x == "x" }'), 'headers', 'has no field "headers"'],
  [triggered('{ webhook: {}, if: trigger.headers.X-A == "x" }'), 'X-A', 'in lower case'],
  [triggered('{ webhook: {}, if: secrets.A == "x" }'), 'secrets', 'reads only "trigger"'],
  [triggered('{ webhook: {} }', '{ pr: { type: integer } }'), 'webhook', 'gives no value for "pr"'],
  [triggered('{ event: a, inputs: { nmber: 1 } }', '{ number: {} }'), 'nmber', 'Did you mean "number"'],
  [triggered('{ event: a, inputs: { n: [1] } }', '{ n: { type: integer } }'), '[1]', 'needs an integer'],
  [triggered('{ routine: r }'), 'r', 'can start a loop: r → r'],
  ['triggers: [{ event: e }]\nworkflow: [{ step: a, agent: emit, inputs: { event: e } }]', 'e', 'can start a loop'],
  [waiting('{}'), 'wait', 'needs one of the inputs'],
  [waiting('{ event: e, for: 5m }'), 'for', 'give "expires"'],
  [waiting('{ for: 5m, expires: 1h }'), 'expires', 'belongs to a wait for an "event"'],
  [waiting('{ for: soon }'), 'soon', 'needs a duration'],
  [waiting('{ until: 2030-01-31 09:00 }'), '2030-01-31 09:00', 'ambiguous, as it has no time zone'],
  [waiting('{ event: e, where: event.paylod.id == 1 }'), 'paylod', 'Did you mean "payload"'],
])('%s is faulted at %s', (source, at, message) => {
  const found = check(source).findings.map(({ range, message }) => [source.slice(range.start, range.end), message]);
  expect(found).toEqual([[at, expect.stringContaining(message)]]);
});

test('a loop through several routines, and a routine that is not there, are warnings', () => {
  const sources = {
    build: 'triggers: [{ event: fixed }]\nworkflow: [{ step: a, agent: set }]',
    fix: 'triggers: [{ routine: build }]\nworkflow: [{ step: a, agent: emit, inputs: { event: fixed } }]',
    notify: `triggers: [{ event: fixed }, { routine: biuld }]\n${STEP}`,
  };
  const files = Object.entries(sources).map(([name, source]) => {
    const { findings, analysis } = check(source, name);
    return { name, source, findings, listing: listingOf(analysis.draft) };
  });
  expect(withTriggerWarnings(files).map(({ findings }) => findings)).toMatchObject([
    [{ severity: 'warning', message: expect.stringContaining('build → fix → build') }],
    [{ severity: 'warning', message: expect.stringContaining('fix → build → fix') }],
    [{ severity: 'warning', message: expect.stringContaining('Did you mean "build"?') }],
  ]);
});

test('the first trigger whose condition holds gives the inputs, read by their schemas', () => {
  const { routine } =
    check(`\uFEFFinputs: { n: { type: integer }, id: { type: string }, 备注: { type: string, default: x } }\r
triggers:\r
  - { webhook: {}, if: trigger.body.kind == "fixed", inputs: { n: 0, id: fixed } }\r
  - webhook: {}\r
    if: trigger.body.n != nil\r
    inputs: { n: "{{ trigger.body.n }}", id: "{{ trigger.body.id }}", 备注: "{{ trigger.body.note }}" }\r
${STEP}`);
  const judged = (body) => judge(routine, routine.triggers, { trigger: { body } });
  expect(judged({ kind: 'fixed', n: 1 })).toEqual({ inputs: { n: 0, id: 'fixed' } });
  expect(judged({ n: '7', id: 12, note: null })).toEqual({ inputs: { n: 7, id: '12' } });
  expect(judged({ n: 1, id: 'a', note: '你好' })).toEqual({ inputs: { n: 1, id: 'a', 备注: '你好' } });
  expect(judged('text')).toEqual({
    outcome: 'filtered',
    reason: expect.stringContaining('trigger.body.n != nil is false'),
  });
});

test('a time is read only if it means one instant', () => {
  const same = [
    '2030-01-31T01:00Z',
    '2030-01-31 09:00:00+08:00',
    '2030-01-31T09:00:00.000 +0800',
    '2030-01-30T20:00-05',
  ];
  for (const text of same) expect(readTime(text)).toEqual({ time: Date.UTC(2030, 0, 31, 1) });
  for (const text of [
    '2030-01-31',
    '09:00',
    '01/02/2030',
    '2030-02-30T09:00Z',
    '2030-13-01T09:00Z',
    '2030-01-31T25:00Z',
  ])
    expect(readTime(text)).toEqual({ objection: expect.stringContaining('"until"') });
});

test.each([
  ['event.payload.id == inputs.id', { path: ['payload', 'id'], value: 7 }],
  ['event.stage == "done" and inputs["id"] == event.payload.a.id', { path: ['payload', 'a', 'id'], value: 7 }],
  ['{{ event.stage == "done" and event.payload.n > 1 }}', { path: ['stage'], value: 'done' }],
  ['event.payload.id == inputs.id or event.stage == "done"', undefined],
  ['not (event.payload.id == inputs.id)', undefined],
  ['event.payload.id == event.payload.other', undefined],
  ['event.payload.id == inputs[event.stage]', undefined],
  ['event.payload.list.size == 2', undefined],
  ['event.payload.list[0] == 2', undefined],
  ['event.payload.id == inputs.absent', undefined],
  ['event.payload.id == empty', undefined],
])('an event that fits %s must have %j', (condition, key) => {
  expect(matchKeyOf(condition, { names: { inputs: { id: 7 } } })).toEqual(key);
});
