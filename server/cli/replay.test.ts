import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

test('a draft under another name is not taken to have passed in silence', async () => {
  const source = 'workflow: [{ step: a, agent: set }]\n';
  const { run } = await testWorkspace({ 'routines/quote.yaml': source, 'drafts/quote-2.yaml': source });
  expect(await run('replay drafts/quote-2.yaml')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Nothing was compared.*"quote-2"/),
  });
});
