import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { testWorkspace } from './testing/workspace';

test('with no server, a run stops at its approval, and the decision drives it on', async () => {
  const workspace = await testWorkspace();
  await workspace.run('init');
  const local = await workspace.run('run sign-off --local');
  expect(local).toMatchObject({ code: 1, stdout: expect.stringContaining('without --local') });

  const { code, stdout } = await workspace.run('run sign-off');
  const [, id] = /To approve: routinely reviews approve (\S+)/.exec(stdout);
  expect(code).toBe(3);
  expect((await workspace.json('reviews list')).json).toMatchObject([
    { id, kind: 'approval', run: expect.any(String), step: 'sign-off', title: 'Announce version 1.4.2?' },
  ]);
  await workspace.run(`reviews comment ${id} later`);
  const shown = (await workspace.run(`reviews show ${id}`)).stdout;
  expect(shown).toContain('owner: later');
  const [hash] = /--hash \w+/.exec(shown);
  expect(await workspace.json(`reviews approve ${id} ${hash} --input audience=everyone --comment fine`)).toMatchObject({
    code: 0,
    json: { outputs: { announcement: 'To everyone: Version 1.4.2 is out.', approved_by: 'owner' } },
  });
  expect(await workspace.run(`reviews reject ${id}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already approved by owner'),
  });
});

test('approve never repeats an unknown outcome unasked, and the other commands settle one', async () => {
  const shop = await serve((request, response) =>
    request.url === '/lost' ? request.socket.destroy() : response.end(),
  );
  const steps = ['again', 'edited', 'supplied', 'skipped', 'rejected'];
  const lines = steps.map(
    (id) => `  - { step: ${id}, agent: http, inputs: { url: "${shop.url}/lost", method: POST } }`,
  );
  const workspace = await testWorkspace({ 'routines/pay.yaml': `workflow:\n${lines.join('\n')}` });
  await workspace.serve();
  const { code, json } = await workspace.json('run pay');
  expect(code).toBe(3);
  const id = Object.fromEntries(json.reviews.map((review) => [review.step, review.id]));

  const refused = await workspace.run(`reviews approve ${id.again}`);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('may have taken effect') });
  expect((await workspace.run(`reviews show ${id.again}`)).stdout).toMatch(/outcome\.unknown[\s\S]*reviews supply/);
  expect(shop.requests).toHaveLength(5);

  await workspace.run(`reviews retry ${id.edited} --input url=${shop.url}/there`);
  await workspace.run(`reviews supply ${id.supplied} --output-file -`, {
    stdin: '\uFEFF{"status":201,"headers":{}}\r\n',
  });
  await workspace.run(`reviews skip ${id.skipped}`);
  expect((await workspace.run(`reviews reject ${id.rejected}`)).code).toBe(0);
  expect((await workspace.json(`reviews approve ${id.again} --again`)).json.steps).toMatchObject({
    again: { status: 'needs_review', attempts: 2 },
    edited: { status: 'succeeded' },
    supplied: { output: { status: 201 } },
    skipped: { status: 'skipped' },
    rejected: { status: 'failed' },
  });
  expect(shop.requests).toHaveLength(7);
});
