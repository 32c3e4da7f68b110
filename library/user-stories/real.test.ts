import { expect, test } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
import { placesIn } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a requirement that the model left out, and one that it made up, are errors', async () => {
  const story = { title: 'Export', story: 'As an analyst, I want CSV.', criteria: ['It opens.'], covers: [2, 9] };
  const { env, bodies } = await startMessagesServer([[submit({ stories: [story] })]]);
  const { run } = installed('user-stories', {
    'REQUIREMENTS.md': '# Reports\r\n- Export\r\n  as CSV\r\n1、按月汇总\r\n',
  });
  const report = await run({ enforce: false }, { env });
  expect(JSON.stringify(bodies[0].messages)).toContain('Export as CSV');
  expect(placesIn(report)).toEqual(['REQUIREMENTS.md:4 uncovered', 'REQUIREMENTS.md:1 invented']);
  expect(report.outputs.markdown).toContain('- [ ] It opens.');
});
