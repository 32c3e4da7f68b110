import { expect, test } from 'vitest';
import { placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a full description passes, and an untouched template does not', async () => {
  const { run } = installed('pr-description-check');
  const good = await run({
    title: '添加搜索',
    body: '## Summary\r\n添加搜索。\r\n## Testing\r\n### Unit\r\nRan them.',
  });
  expect(good.outputs).toEqual({ passed: true, checked: 4, findings: [] });

  const body = `## Summary\n${TOKEN}\n## Testing\n<!-- How was\nit tested? -->\n- [ ] Tests pass`;
  const bad = await run({ title: 'WIP: search', body, require_issue: true, enforce: false });
  expect(bad.outputs.passed).toBe(false);
  expect(placesIn(bad)).toEqual([
    'title:1 unfinished',
    'description:2 secret',
    'description:3 empty-section',
    'description:1 no-issue',
    'description:6 open-task',
  ]);
  expect(JSON.stringify(bad.outputs) + bad.log).not.toContain(TOKEN);
});
