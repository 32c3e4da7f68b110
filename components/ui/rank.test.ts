import { expect, test } from 'vitest';
import { matching } from './rank';

const ITEMS = [
  { label: 'report', detail: 'Ships the figures' },
  { label: 'Run ship' },
  { label: 'shipping' },
  { label: 'Ship' },
  { label: '发布周报' },
];

test.each([
  [' SHIP ', ['Ship', 'shipping', 'Run ship', 'report']],
  ['ship run', ['Run ship']],
  ['figures report', ['report']],
  ['周报', ['发布周报']],
  ['.*', []],
  ['', ITEMS.map(({ label }) => label)],
])('"%s" finds %j', (search, labels) => {
  expect(matching(ITEMS, search).map(({ label }) => label)).toEqual(labels);
});
