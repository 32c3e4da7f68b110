import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';
import { type Client, signedIn, withToken } from './testing/client';

const FILES = {
  'routinely.yaml': 'secrets_from_env: [TOKEN, OTHER]',
  'routines/gate.yaml': `
inputs: { expires: { type: string, default: 1d } }
workflow:
  - step: gate
    agent: approval
    inputs:
      title: 发布吗？
      details: [one, two]
      expires: "{{ inputs.expires }}"
      form: { type: object, properties: { count: { type: integer, minimum: 1, default: 2 } } }
outputs: { answer: "{{ workflow.gate.output }}" }
`,
  'routines/full.yaml': `
workflow:
  - { step: write, agent: shell, inputs: { command: "test -e room || { echo 'cp: error writing: No space left on device' >&2; exit 1; }" } }
  - { step: tidy, agent: set, always: true, depends_on: [write] }
`,
  'routines/secret.yaml': `
workflow:
  - { step: other, agent: set, inputs: { value: "{{ secrets.OTHER }}" } }
  - { step: use, agent: shell, inputs: { command: "false {{ secrets.TOKEN }}" } }
`,
};
const TOKEN = `it's; $(touch pwned)`;

let workspace: Workspace;
const as: Record<string, Client> = {};
beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  const server = await workspace.serve({ env: { TOKEN, OTHER: 'another-secret' } });
  const owner = await signedIn(server.link);
  for (const role of ['viewer', 'operator', 'author']) {
    as[role] = withToken(server.url, await owner.trpc.tokens.create.mutate({ name: role, role }));
  }
});
afterAll(() => workspace.remove());

async function start(routine, inputs = {}) {
  const { json } = await as.operator.post(`/api/v1/routines/${routine}/runs`, { inputs, wait: true });
  return { run: json.id, id: json.reviews[0]?.id };
}
const show = async (id, role = 'operator') => (await as[role].get(`/api/v1/reviews/${id}`)).json;
const decide = (id, body, role = 'operator') => as[role].post(`/api/v1/reviews/${id}/decide`, body);

test('an approval shows its question, checks its form, and is not changed by GET or HEAD', async () => {
  const { run, id } = await start('gate');
  for (const method of ['GET', 'HEAD']) {
    await as.operator.send(method, `/api/v1/reviews/${id}/decide?action=approve`);
    const input = encodeURIComponent(JSON.stringify({ ids: [id], decision: { action: 'approve' } }));
    await as.operator.send(method, `/api/trpc/reviews.decide?input=${input}`);
  }
  expect(await show(id, 'viewer')).toMatchObject({
    review: { kind: 'approval', run, title: '发布吗？', closed: null, expires_at: expect.any(String) },
    case: { approval: { details: ['one', 'two'] } },
    choices: ['approve', 'reject'].map((action) => ({ action, refusal: expect.stringContaining('"operator"') })),
  });
  expect(await decide(id, { action: 'approve', values: { count: 0 } })).toMatchObject({
    status: 400,
    json: { error: { problems: [{ path: 'count' }] } },
  });
  expect((await decide(id, { action: 'approve', valuse: {} })).status).toBe(400);
  expect((await decide(id, { action: 'skip' })).status).toBe(409);

  expect((await decide(id, { action: 'approve', comment: ' ok\0 ' })).status).toBe(200);
  expect((await show(id)).review.closed).toMatchObject({ outcome: 'approve', by: 'token:operator', comment: 'ok' });
  expect((await as.viewer.reaches(run, 'succeeded')).outputs.answer).toEqual({
    approved_by: 'token:operator',
    approvers: ['token:operator'],
    comment: 'ok',
    values: { count: 2 },
  });
});

test('of many who answer at once, one wins and the others are told who', async () => {
  const { run, id } = await start('gate');
  const tries = [0, 1, 2].flatMap(() => [
    ['approve', 'operator'],
    ['reject', 'author'],
  ]);
  const answers = await Promise.all(tries.map(([action, role]) => decide(id, { action }, role)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409]);
  const [action, role] = tries[answers.findIndex(({ status }) => status === 200)];
  for (const { json } of answers) if (json.error) expect(json.error.message).toContain(`by token:${role}`);
  await as.viewer.reaches(run, action === 'approve' ? 'succeeded' : 'failed');
});

test('a server expires an approval', async () => {
  const { run, id } = await start('gate', { expires: '1s' });
  expect((await as.viewer.reaches(run, 'failed')).error.type).toBe('human.expired');
  expect((await decide(id, { action: 'approve' })).json.error.message).toContain('expired');
});

test('like failures group, page, and are decided together with a report on each', async () => {
  const started = [await start('full'), await start('full'), await start('full')];
  const ids = started.map(({ id }) => id).reverse();
  const list = async (query) => (await as.viewer.get(`/api/v1/reviews?routine=full&limit=2&${query}`)).json;
  const first = await list('kind=&cursor=');
  expect(first.groups).toEqual([{ routine: 'full', step: 'write', error_type: 'resource.exhausted', count: 3, ids }]);
  expect(await as.operator.trpc.reviews.count.query()).toBe(3);

  const { case: found } = await show(ids[0]);
  expect(found).toMatchObject({ repeats: ['tidy'], tried: [{ number: 1 }], agent: { name: 'shell' } });
  expect(found.diagnosis.evidence.join()).toContain('No space left');
  expect((await as.viewer.trpc.logs.read.query(found.log)).lines[0].text).toContain('No space left');

  await decide(ids[1], { action: 'fail' });
  const second = await list(`cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);

  workspace.write({ room: '' });
  const { json } = await as.operator.post('/api/v1/reviews/decide', { action: 'retry', ids: [...ids, 'nothing'] });
  expect(json.items.map(({ ok, code }) => code ?? ok)).toEqual([true, 'conflict', true, 'not-found']);
  await as.viewer.reaches(started[0].run, 'succeeded');
  expect(await show(ids[2])).toMatchObject({ case: { error: found.error, step_status: 'succeeded' }, choices: [] });

  const closed = await list('state=closed');
  const rest = await list(`state=closed&cursor=${closed.next_cursor}`);
  expect([...closed.items, ...rest.items].map((item) => item.closed.outcome)).toEqual(['retry', 'retry', 'fail']);
  await eventually(async () => expect(await as.viewer.trpc.reviews.count.query()).toBe(0));
});

test('a step with no review takes an edit from an author, in which a secret stays a secret and stays text', async () => {
  const { run, id } = await start('secret');
  expect(id).toBeUndefined();
  const { case: found } = await as.viewer.trpc.reviews.get.query({ run, step: 'use' });
  const send = (body, role = 'author') => as[role].post(`/api/v1/runs/${run}/steps/use/decide`, body);
  const command = `${found.inputs.command.replace('false', 'echo')} | tee token.txt`;

  expect((await send({ action: 'edit', inputs: { command } }, 'operator')).status).toBe(403);
  for (const [body, message] of [
    [{ action: 'edit', inputs: { command, cdw: '.' } }, 'Did you mean "cwd"'],
    [{ action: 'edit', inputs: { command: 'echo «secret:OTHER»' } }, 'did not hold'],
    [{ action: 'supply', output: { stdout: '' } }, '"exit_code" is required'],
    [{ action: 'supply', output: { exit_code: 0, stdout: '«secret:OTHER»', stderr: '' } }, 'Give the value itself'],
  ]) {
    expect(await send(body)).toMatchObject({
      status: 400,
      json: { error: { message: expect.stringContaining(message) } },
    });
  }
  expect((await send({ action: 'edit', inputs: { command } })).status).toBe(200);
  expect(JSON.stringify(await as.viewer.reaches(run, 'succeeded'))).not.toContain('pwned');
  expect([workspace.lines('token.txt'), workspace.has('pwned')]).toEqual([[TOKEN], false]);

  const stale = { run, step: 'use', seen: found.seen, decision: { action: 'retry' } };
  expect(await as.operator.trpc.reviews.decide.mutate(stale)).toMatchObject([
    { ok: false, message: 'Step "use" was already edited and retried by token:author.' },
  ]);
});
