import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn } from '@/server/api/testing/client';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';

const ROUTINE = [
  '\uFEFFname: export  # 导出',
  'workflow:',
  '  - step: send',
  '    agent: shell',
  '    inputs:',
  '      env: { BATCH: 500, KEY: "{{ secrets.KEY }}" }',
  `      command: 'test $BATCH -lt 200 || { echo "ledger $RANDOM of $KEY spurns the batch" >&2; exit 3; }'`,
  '',
].join('\r\n');

let workspace: Workspace;
let client: Client;
let api: Client['trpc'];
beforeAll(async () => {
  workspace = await createWorkspace({ 'routines/export.yaml': ROUTINE, 'classifiers/Taken.yml': '# mine\n' });
  client = await signedIn((await workspace.serve()).link);
  api = client.trpc;
});
afterAll(() => workspace.remove());

const run = () => api.runs.execute.mutate({ routine: 'export', secrets: { KEY: 'swordfish' }, wait: true });
const onDisk = (file) => readFileSync(join(workspace.dir, file), 'utf8');

test('a fix is taught, waits for a person, and heals by itself once the step is marked', async () => {
  await run();
  const fixed = { run: (await run()).id, step: 'send' };
  await expect(api.teach.draft.query(fixed)).rejects.toThrow('Fix it first');
  const { inputs } = (await api.reviews.get.query(fixed)).case;
  const decision = { action: 'edit', inputs: { ...inputs, env: { ...inputs.env, BATCH: 100 } } };
  await api.reviews.decide.mutate({ ...fixed, decision });
  await client.reaches(fixed.run, 'succeeded');

  const draft = await api.teach.draft.query(fixed);
  expect(draft).toMatchObject({ waitsForPerson: true, cautions: [], heldBackBy: null });
  expect(draft.text).not.toMatch(/swordfish|secret/);
  await eventually(async () =>
    expect(await api.teach.preview.mutate({ ...fixed, text: draft.text })).toMatchObject({
      findings: [],
      matchesOwn: true,
      total: 2,
      groups: [{ routine: 'export', step: 'send', errorType: 'unknown', count: 2 }],
    }),
  );
  const other = 'error_type: api.other\nmatch: { contains: something else }';
  expect(await api.teach.preview.mutate({ ...fixed, text: other })).toMatchObject({ matchesOwn: false, total: 0 });

  const { file } = await api.teach.save.mutate({ name: draft.name, text: draft.text });
  expect(onDisk(file)).toBe(draft.text);
  expect(await api.teach.draft.query(fixed)).toMatchObject({
    name: `${draft.name}-2`,
    cautions: [expect.stringContaining(file)],
  });
  expect(await run()).toMatchObject({ status: 'failed', heals: [{ status: 'proposed' }] });

  const step = { routine: 'export', step: 'send' };
  await expect(api.teach.markIdempotent.mutate({ ...step, baseHash: 'stale' })).rejects.toThrow('has just changed');
  await api.teach.markIdempotent.mutate({ ...step, baseHash: (await api.teach.idempotence.query(step)).hash });
  expect(onDisk('routines/export.yaml').replace('    idempotent: true\r\n', '')).toBe(ROUTINE);
  expect((await api.files.history.query({ name: 'export' })).items[0]).toMatchObject({ origin: 'saved' });
  expect(await run()).toMatchObject({ status: 'succeeded', heals: [{ action: 'change_batch', status: 'success' }] });

  await api.publishing.protect.mutate({ name: 'export' });
  expect(await api.teach.draft.query(fixed)).toMatchObject({ heldBackBy: 'export' });
});

test.each([
  ['taken', 'error_type: api.a\nmatch: { status: 400 }', 'classifiers/Taken.yml already exists'],
  ['../up', 'error_type: api.a\nmatch: { status: 400 }', 'A name may hold'],
  ['broken', 'error_type: api.a\nmatch: { regex: "(" }', 'Mend line 2 first'],
  ['leaky', `error_type: api.a\nmatch: { contains: ghp_${'a'.repeat(36)} }`, 'a GitHub token'],
  ['empty', '# nothing', 'rule'],
])('a rule is not saved as %j, and the answer says why', async (name, text, reason) => {
  const files = () => readdirSync(join(workspace.dir, 'classifiers'));
  const before = files();
  await expect(api.teach.save.mutate({ name, text })).rejects.toThrow(reason);
  expect([files(), onDisk('classifiers/Taken.yml')]).toEqual([before, '# mine\n']);
});

test('a step that is no longer in its file cannot be marked', async () => {
  for (const gone of [
    { routine: 'export', step: 'gone' },
    { routine: 'gone', step: 'send' },
  ]) {
    expect(await api.teach.idempotence.query(gone)).toEqual({
      state: 'unavailable',
      reason: expect.stringContaining('gone'),
    });
  }
});
