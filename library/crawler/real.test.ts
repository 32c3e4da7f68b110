import { expect, test } from 'vitest';
import { read, resultsOf, startMessagesServer, submit, toolUse } from '@/server/agents/model/testing/messages-server';
import { serve } from '@/server/platform/http/testing/loopback';
import { installed } from '../testing/installed';

test('records are fetched and written one to a line, and the verifier reads no other file', async () => {
  const site = await serve((_, response) => response.setHeader('content-type', 'text/html').end('<li>One<li>汇总'));
  const project = installed('crawler', { 'routinely.yaml': `network: { allow: ["${new URL(site.url).host}"] }` });
  const records = ['One', '汇总'].map((title) => ({ source: site.url, values: { title } }));
  const model = await startMessagesServer([
    submit({ fields: ['title'], pages: [{ url: site.url, specialist: 'list-reader' }] }),
    toolUse('WebFetch', { url: site.url, prompt: 'Titles' }),
    submit({ records }),
    [read('out/crawl.jsonl'), read('routines/crawler.yaml')],
    submit({ findings: [] }),
  ]);
  const run = await project.run({ url: site.url, goal: 'titles' }, { env: model.env });
  expect(run).toMatchObject({ status: 'succeeded', outputs: { count: 2, findings: [] } });
  expect(resultsOf(model.bodies[2])[0].text).toContain('汇总');
  expect(project.read('out/crawl.jsonl')).toBe(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  expect(resultsOf(model.bodies[4]).map(({ isError }) => isError)).toEqual([false, true]);
});
