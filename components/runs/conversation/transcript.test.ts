import { expect, test } from 'vitest';
import { referToBlob } from '@/lib/run/references';
import { spendingOf } from '../usage-line';
import { transcriptOf } from './transcript';

const usage = { costUsd: 0.5 };
const opening = { key: 'opening', value: { task: 'Do it.' } };
const turn = (key, ...tools) => ({
  key,
  usage,
  value: { reply: { content: tools.map((name) => ({ type: 'tool_use', name, input: {} })) } },
});
const result = (key, more = {}) => ({ key, value: { text: '', input: {}, ...more } });
const stepWith = (attempts, more = {}) => ({
  status: 'running',
  attempts: attempts.map((attempt, index) => ({ number: index + 1, ...attempt })),
  ...more,
});
const outline = (step, fetched = new Map()) =>
  transcriptOf(step, fetched).map(({ turns }) =>
    turns.map(({ id, calls }) => [id, ...calls.map(({ status }) => status)].join(' ')),
  );

test('a call is done, failed, refused, running or waiting', () => {
  const effects = [
    opening,
    turn('turn 1', 'Read', 'Bash', 'Edit', 'Bash', 'Bash'),
    result('tool 1.1'),
    result('tool 1.2', { isError: true }),
    result('tool 1.3', { isError: true, refusedBy: 'path' }),
  ];
  expect(outline(stepWith([{ effects }]))).toEqual([['1/turn 1 done failed refused running running']]);
  const waiting = (key) => stepWith([{ effects }], { status: 'waiting', review: { pause: { type: 'tool', key } } });
  expect(outline(waiting('tool 1.4'))).toEqual([['1/turn 1 done failed refused asking unanswered']]);
  expect(outline(waiting('tool 1.40'))[0][0]).not.toContain('asking');
});

test('an attempt that goes on shows only what is new, and a repair is a conversation of its own', () => {
  const first = [opening, turn('turn 1', 'Read'), result('tool 1.1')];
  const inherited = first.map(({ key, value }) => ({ key, value }));
  const second = [...inherited, turn('turn 2', 'submit_result'), turn('repair/turn 1')];
  expect(outline(stepWith([{ effects: first }, { effects: second, continues: true }]))).toEqual([
    ['1/turn 1 done'],
    ['2/turn 2 final'],
    ['2/repair/turn 1'],
  ]);
});

test('a large result is named as missing until it is fetched', () => {
  const hash = 'a'.repeat(64);
  const step = stepWith([
    { effects: [turn('turn 1', 'Read'), { key: 'tool 1.1', value: referToBlob({ hash, bytes: 9 }) }] },
  ]);
  expect(transcriptOf(step, new Map())[0].turns).toMatchObject([{ missing: [hash], calls: [{ status: 'stored' }] }]);
  expect(outline(step, new Map([[hash, result('').value]]))).toEqual([['1/turn 1 done']]);
});

test('an unknown price, or a tiny one, never reads as zero', () => {
  const sums = [[null], [0.5, null], [0.00001], [0]].map((costs) => spendingOf(costs.map((costUsd) => ({ costUsd }))));
  expect(sums).toEqual(['price unknown', '$0.50 + unknown', '<$0.0001', '$0.00']);
});
