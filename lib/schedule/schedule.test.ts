import { expect, test } from 'vitest';
import { applyEdits } from '@/lib/finding';
import { hover } from '@/lib/routine/assist/hover';
import { check } from '@/lib/routine/testing/routines';
import { lastTicks, nextTicks } from './cron';
import { cronInWords } from './words';

const routine = (schedule, inputs = '{}') =>
  `schedule: ${schedule}\ninputs: ${inputs}\nworkflow: [{ step: a, agent: set }]\n`;

test('cron text alone has the defaults, in a file with CRLF and a byte order mark too', () => {
  const text = `\uFEFF${routine('0  3 * * *').replaceAll('\n', '\r\n')}`;
  const schedule = { cron: '0 3 * * *', timezone: 'UTC', overlap: 'skip', catchUp: 'latest', inputs: {} };
  expect(check(text).routine.schedule).toEqual(schedule);
});

test.each([
  ['0 0 3 * * *', 'no field for seconds'],
  ['daily', 'Write "@daily"'],
  ['"@reboot"', 'is no schedule'],
  ['0 9 * * Friday', 'cannot be the day of the week'],
  ['09:00 * * * *', 'cannot be the minute'],
  ['0 ９ * * *', 'cannot be the hour'],
  ['0 0 30 2 *', 'never comes'],
  ['0 0 31 4,6 *', 'never comes'],
  ['0 0 */2 * MON', 'whether both must match'],
  ['0 0 1 * */2', 'whether both must match'],
  ['*/5 * * * *', 'put it in quotes'],
  ['["0 9 * * *"]', 'one schedule'],
  ['{ timezone: UTC }', 'needs "cron"'],
  ['{ cron: "@daily", timezone: BST }', 'not the name of a time zone'],
  ['{ cron: "@daily", timezone: "+02:00" }', 'not the name of a time zone'],
  ['{ cron: "@daily", overlap: queue }', 'Choose from: skip, allow'],
  ['{ cron: "@daily", catch_up: all }', 'Add "overlap: allow"'],
  ['"@daily"', 'the input "n"', '{ n: { type: integer } }'],
  ['{ cron: "@daily", inputs: { n: many } }', 'needs an integer', '{ n: { type: integer } }'],
  ['{ cron: "@daily", inputs: { cuont: 1 } }', 'Did you mean "count"', '{ count: { type: integer } }'],
  ['{ cron: "@daily", inputs: { n: "{{ run.id }}" } }', 'plain values', '{ n: { type: string } }'],
])('%s is refused: %s', (schedule, message, inputs?) => {
  const { findings } = check(routine(schedule, inputs));
  expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
});

test.each(['New York', 'America/New_Yrok'])('the zone %s is mended by its fix', (zone) => {
  const text = routine(`{ cron: 0 0 29 2 *, timezone: ${zone} }`);
  const mended = applyEdits(text, check(text).findings[0].fix.edits);
  expect(check(mended).routine.schedule.timezone).toBe('America/New_York');
});

test('hovering over cron text gives its words and next times', () => {
  const text = routine('{ cron: "0 9 * * MON", timezone: Asia/Tokyo }');
  expect(hover({ text, context: { file: 'r.yaml', agents: new Map() } }, text.indexOf('MON'))).toMatchObject({
    title: 'At 09:00, every Monday',
    detail: 'Asia/Tokyo',
    paragraphs: Array(3).fill(expect.stringMatching(/^Mon .*, 09:00/)),
  });
});

test('words', () => {
  expect(['0 3 * * *', '0 9,17 * * *', '0 9 * * MON-FRI', '*/15 * * * *'].map(cronInWords)).toEqual([
    'At 03:00, every day',
    'At 09:00 and 17:00, every day',
    'At 09:00, Monday through Friday',
    'Every 15 minutes',
  ]);
});

test.each([
  ['*/45 * * * *', 'At 0 and 45 minutes past the hour'],
  ['0 */9 * * *', 'At 00:00, 09:00 and 18:00, every day'],
  ['0 0 1 */5 *', 'At 00:00, on day 1 of the month, only in January, June, and November'],
])('the uneven steps of %s are spelled out', (cron, words) => expect(cronInWords(cron)).toBe(words));

const ticksOf = (cron, timezone, after, count) =>
  nextTicks({ cron, timezone }, Date.parse(after), count).map((at) => new Date(at).toISOString().slice(5, 16));

test('with a day of the month and a day of the week, either is enough', () => {
  expect(ticksOf('0 0 1 * MON', 'UTC', '2027-03-28', 3)).toEqual(['03-29T00:00', '04-01T00:00', '04-05T00:00']);
});

test.each([
  ['30 2,14 * * *', '2027-03-14T05:00Z', ['03-14T07:00', '03-14T18:30']],
  ['0 1-3 * * *', '2027-03-14T05:00Z', ['03-14T06:00', '03-14T07:00', '03-15T05:00']],
  ['30 1,13 * * *', '2027-11-07T04:00Z', ['11-07T05:30', '11-07T18:30']],
  ['0,30 1 * * *', '2027-11-07T04:00Z', ['11-07T05:00', '11-07T05:30', '11-08T06:00']],
  ['0,30 * * * *', '2027-11-07T05:00Z', ['11-07T05:30', '11-07T06:00', '11-07T06:30', '11-07T07:00']],
])("each time of %s ticks once when New York's clocks change, after %s", (cron, after, ticks) => {
  expect(ticksOf(cron, 'America/New_York', after, ticks.length)).toEqual(ticks);
});

// A server may start at any moment, and must then find the same ticks as one that was up all along.
test.each([
  ['America/New_York', '2027-03-14T07:00Z'],
  ['America/New_York', '2027-11-07T06:00Z'],
  ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  ['America/Santiago', '2027-09-05T04:00Z'],
  ['America/Santiago', '2027-04-04T03:00Z'],
])('in %s around %s, the next tick is the same from wherever it is asked', (timezone, change) => {
  const start = Date.parse(change) - 3 * 3_600_000;
  for (const cron of [
    '30 2 * * *',
    '45 1 * * *',
    '0 0 * * *',
    '30 23 * * *',
    '0,30 1-2 * * *',
    '*/15 * * * *',
    '0 * * * *',
  ]) {
    const all = nextTicks({ cron, timezone }, start, 30);
    for (let at = start; at < start + 6 * 3_600_000; at += 10 * 60_000 - 1)
      expect(nextTicks({ cron, timezone }, at, 1), `${cron} ${new Date(at).toISOString()}`).toEqual([
        all.find((tick) => tick > at),
      ]);
  }
});

test.each(['* * 1-3 1 *', '0 3 * * *', '0 0 1 1 *'])('the last ticks of %s are the end of all its ticks', (cron) => {
  const timing = { cron, timezone: 'UTC' };
  const last = Date.parse('2027-11-01');
  const all = nextTicks(timing, Date.parse('2026-12-01'), 4_400).filter((at) => at <= last);
  expect(lastTicks(timing, all[0], last, 101)).toEqual(all.slice(-101));
});
