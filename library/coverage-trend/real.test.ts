import { expect, test } from 'vitest';
import { installed } from '../testing/installed';
import { remembering } from '../testing/remembering';

/** `hits` has a digit for each line. */
const record = (file, hits, more = '') =>
  `TN:\nSF:${file}\n${[...hits].map((count, index) => `DA:${index + 1},${count}\n`).join('')}${more}end_of_record\n`;
const BRANCHES = 'BRDA:1,0,0,2\nBRDA:1,0,1,-\n';

test('the chart grows with each run, and a drop fails until it is accepted', async () => {
  // Two joined reports, which cover 9 of 10 lines between them.
  const joined =
    record('src/a.js', '11100', BRANCHES) + record('./src/a.js', '00010') + record('src/购物车.js', '11111');
  const project = installed('coverage-trend', { 'coverage/lcov.info': `\ufeff${joined.replaceAll('\n', '\r\n')}` });
  const commit = project.commit();
  const run = remembering(project);
  expect((await run()).outputs).toMatchObject({ lines: 90, change: null, summary: expect.stringContaining('50%') });

  project.write({
    'coverage/lcov.info': record('src/a.js', '11110') + record(`${project.dir}/src/购物车.js`, '10010'),
  });
  const dropped = await run();
  expect(dropped.error.message).toContain(
    'src/购物车.js:2: 3 of 5 lines are not covered, 3 more than before. Test lines 2-3, 5.',
  );
  expect(dropped.steps.measure.output.findings).toHaveLength(1);
  expect(dropped.artifacts.map(({ name }) => name)).toContain('chart');

  expect((await run({ max_drop: 30, label: '<b>&' })).outputs).toMatchObject({ lines: 60, change: -30 });
  const chart = project.read('out/coverage-trend.svg');
  expect(chart.match(/<circle/g)).toHaveLength(2);
  expect(chart).toContain(commit.slice(0, 7));
  expect(chart).toContain('>&#60;b&#62;&#38;<');
});

test("Istanbul's summary is held to a minimum, and a report that says nothing is refused", async () => {
  const counts = { lines: { total: 8, covered: 6, pct: 75 }, branches: { total: 0, covered: 0, pct: 'Unknown' } };
  const { run } = installed('coverage-trend', {
    'summary.json': JSON.stringify({ total: counts, 'src/a.js': counts }),
    'cut.info': 'SF:a.js\nDA:1,1\n',
    'empty.info': '',
  });
  expect((await run({ report: 'summary.json', minimum: 80 })).error.message).toContain('src/a.js: 2 of 8 lines');
  expect((await run({ report: 'cut.info' })).error.message).toContain('ends in the middle');
  expect((await run({ report: 'empty.info' })).error.message).toContain('counts no line');
});
