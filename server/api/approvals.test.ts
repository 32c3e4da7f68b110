import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';
import { addPerson } from '@/server/services/accounts/testing/people';
import { type Client, signedIn, withToken } from './testing/client';

const FILES = {
  'routines/gate.yaml': `
inputs: { who: { default: [ops] }, quorum: { type: integer, default: 2 } }
workflow:
  - { step: build, agent: shell, inputs: { command: "echo x >> builds; wc -l < builds" } }
  - step: gate
    agent: approval
    inputs:
      title: Ship?
      details: "{{ workflow.build.output }}"
      approvers: "{{ inputs.who }}"
      quorum: "{{ inputs.quorum }}"
      form: { type: object, properties: { region: { type: string, default: eu } } }
outputs: { answer: "{{ workflow.gate.output }}" }
`,
  'routines/inner.yaml': 'workflow: [{ step: gate, agent: approval, inputs: { title: Go, approvers: [owner, ops] } }]',
  'routines/broken.yaml': 'workflow: [{ step: fix, agent: shell, heal: false, inputs: { command: "false" } }]',
  'routines/failing.yaml':
    'workflow: [{ step: a, agent: shell, inputs: { command: "echo No space left on device >&2; exit 1" } }]',
  'routines/told.yaml':
    'triggers: [{ event: go }]\nworkflow: [{ step: gate, agent: approval, inputs: { title: Go, approvers: [ops] } }]',
  'routines/outer.yaml': `
workflow:
  - { step: fix, agent: shell, heal: false, inputs: { command: "false" } }
  - { step: below, agent: broken, depends_on: [fix] }
  - { step: call, agent: inner, depends_on: [below] }
`,
};

let workspace: Workspace;
const as: Record<string, Client> = {};
beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  const server = await workspace.serve();
  const { url } = server;
  as.owner = await signedIn(server.link);
  for (const name of ['a', 'b', 'c']) as[name] = (await addPerson(url, as.owner, name, 'author', ['ops'])).api;
  as.ci = withToken(url, await as.owner.trpc.tokens.create.mutate({ name: 'ci', role: 'operator' }));
});
afterAll(() => workspace.remove());

async function start(routine, inputs = {}) {
  const { json } = await as.owner.post(`/api/v1/routines/${routine}/runs`, { inputs, wait: true });
  return { run: json.id, id: json.reviews?.[0]?.id, report: json };
}
const show = async (id, who = 'a') => (await as[who].get(`/api/v1/reviews/${id}`)).json;
const approve = (id, who, more = {}) => as[who].post(`/api/v1/reviews/${id}/decide`, { action: 'approve', ...more });
const mine = async (who) => (await as[who].get('/api/v1/reviews?mine=true')).json.items.map(({ id }) => id);
const newest = (query, earlier = '') =>
  eventually(async () => {
    const [{ id }] = (await as.owner.get(`/api/v1/${query}`)).json.items;
    expect(id).not.toBe(earlier);
    return id;
  });

test('two of a group approve the same values, and an approval lapses when those or the payload change', async () => {
  const { run, id: first } = await start('gate');
  for (const who of ['owner', 'ci']) expect((await approve(first, who)).status).toBe(403);
  expect([await mine('a'), await mine('owner')]).toEqual([[first], []]);
  const before = await show(first);
  expect((await approve(first, 'a', { hash: before.hash })).json).toMatchObject({ ok: true, approvals_needed: 1 });
  expect((await approve(first, 'a')).status).toBe(409);
  expect([await mine('a'), await as.a.trpc.reviews.count.query(), await mine('b')]).toEqual([[], 0, [first]]);
  // It was given before there were values to agree to.
  expect((await approve(first, 'b', { hash: before.hash })).status).toBe(409);

  await as.owner.post(`/api/v1/runs/${run}/resume`, { from: ['build'] });
  const id = await newest(`reviews?run=${run}`, first);
  expect((await approve(first, 'b')).status).toBe(409);
  expect((await show(id)).tally).toMatchObject({ approved_by: [], votes: [{ who: 'a', lapsed: expect.any(String) }] });
  expect((await approve(id, 'b', { hash: before.hash })).status).toBe(409);

  await approve(id, 'b');
  expect((await approve(id, 'c', { values: { region: 'us' } })).json.approvals_needed).toBe(1);
  const { hash, tally } = await show(id);
  expect(tally).toMatchObject({ approved_by: ['c'], values: { region: 'us' } });
  expect(await mine('b')).toEqual([id]);
  expect((await approve(id, 'a', { hash, comment: 'Go' })).status).toBe(200);
  expect((await as.a.reaches(run, 'succeeded')).outputs.answer).toEqual({
    approved_by: 'c, a',
    approvers: ['c', 'a'],
    comment: 'Go',
    values: { region: 'us' },
  });
  expect((await show(id)).tally.approved_by).toEqual(['c', 'a']);
  const listed = (await as.a.get(`/api/v1/reviews?state=closed&run=${run}`)).json.items[0];
  for (const { closed } of [listed, (await show(id)).review])
    expect(closed).toMatchObject({ by: 'a', approved_by: ['c', 'a'] });
});

test('approvals at once open a gate once, in bulk too, and one rejection ends it', async () => {
  const [one, two] = [await start('gate'), await start('gate')];
  const answers = await Promise.all(['a', 'b', 'c'].map((who) => approve(one.id, who)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409]);
  expect((await as.a.reaches(one.run, 'succeeded')).outputs.answer.approvers).toHaveLength(2);

  const bulk = async (who, body) => (await as[who].post('/api/v1/reviews/decide', { ids: [two.id], ...body })).json;
  expect((await bulk('owner', { action: 'approve' })).items[0].code).toBe('forbidden');
  expect((await bulk('owner', { action: 'reject' })).items[0].code).toBe('forbidden');
  expect((await bulk('a', { action: 'approve', hashes: { [two.id]: '0'.repeat(64) } })).items[0].code).toBe('conflict');
  expect((await bulk('a', { action: 'approve' })).items[0].approvals_needed).toBe(1);
  const byStep = await as.owner.post(`/api/v1/runs/${two.run}/steps/gate/decide`, { action: 'approve' });
  expect(byStep.status).toBe(403);
  await bulk('b', { action: 'reject' });
  expect((await as.a.reaches(two.run, 'failed')).error.type).toBe('human.rejected');
});

test('a bulk decision on failures is bound to the hash of each', async () => {
  const ids = [(await start('failing')).id, (await start('failing')).id, 'gone'];
  const hashes = await as.a.trpc.reviews.hashes.query({ ids });
  expect(hashes[ids[0]]).toBe((await show(ids[0])).hash);
  const mixed = { ...hashes, [ids[1]]: hashes[ids[0]] };
  const results = await as.a.trpc.reviews.decide.mutate({ ids, hashes: mixed, decision: { action: 'fail' } });
  expect(results).toMatchObject([{ ok: true }, { code: 'conflict' }, { code: 'not-found' }]);
  await as.a.trpc.reviews.decide.mutate({ ids, hashes, decision: { action: 'fail' } });
  expect((await show(ids[1])).review.closed).toMatchObject({ by: 'a' });
});

test('approvers that come out empty fail the step, and unknown ones leave it shut and say so', async () => {
  for (const who of [[], ' , ', null]) {
    const { report } = await start('gate', { who });
    expect(report.error.message).toContain('names nobody');
  }
  const { run, id } = await start('gate', { who: 'Owner, opps', quorum: 1 });
  expect((await show(id)).tally.impasse).toMatch(/nobody can give one.*"opps".*owner cannot approve their own run/);
  for (const who of ['owner', 'a']) expect((await approve(id, who)).status).toBe(403);
  expect(await mine('owner')).toContain(id);
  await as.owner.post(`/api/v1/runs/${run}/cancel`, {});
});

test("in a child run, neither the root's starter nor one who edited on the way may approve", async () => {
  const { run } = await start('outer');
  const edit = { action: 'edit', inputs: { command: 'true' } };
  const stale = await as.a.post(`/api/v1/runs/${run}/steps/fix/decide`, { ...edit, hash: '0'.repeat(64) });
  expect(stale.status).toBe(409);
  await as.a.post(`/api/v1/runs/${run}/steps/fix/decide`, edit);
  const child = await newest('runs?routine=broken&status=failed');
  await as.a.reaches(run, 'failed');
  expect((await as.b.post(`/api/v1/runs/${child}/steps/fix/decide`, edit)).status).toBe(200);
  const id = await newest('reviews?routine=inner');
  for (const who of ['owner', 'a', 'b']) {
    expect((await approve(id, who)).json.error.message).toContain('others must approve');
  }
  expect((await approve(id, 'c')).status).toBe(200);
  await as.a.reaches(run, 'succeeded');
});

test('whoever sent the event that started a run may not approve it', async () => {
  await as.a.post('/api/v1/events', { event: 'go' });
  const id = await newest('reviews?routine=told');
  expect((await approve(id, 'a')).json.error.message).toContain('others must approve');
  expect((await approve(id, 'b')).status).toBe(200);
});

test('a review is claimed once, and then waits for its assignee alone', async () => {
  const { id } = await start('gate', { who: ['ops', 'ci'], quorum: 1 });
  const claims = await Promise.all(['a', 'b'].map((who) => as[who].post(`/api/v1/reviews/${id}/claim`, {})));
  expect(claims.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await as.a.post(`/api/v1/reviews/${id}/assign`, { to: 'owner' })).status).toBe(400);
  expect((await as.a.post(`/api/v1/reviews/${id}/assign`, { to: 'C@example.com' })).json.assignee).toBe('c');
  expect(await mine('c')).toContain(id);
  expect(await mine('a')).not.toContain(id);
  await as.a.post(`/api/v1/reviews/${id}/comments`, { text: '请看一下' });
  expect((await as.c.get(`/api/v1/reviews/${id}/comments`)).json.items).toMatchObject([
    { author: 'a', text: '请看一下' },
  ]);
  expect((await approve(id, 'ci')).status).toBe(200);
});

test('an approval stops counting when its giver leaves the group, or is removed', async () => {
  const { id } = await start('gate');
  await approve(id, 'a');
  await as.owner.trpc.people.change.mutate({ person: 'a', groups: [] });
  expect((await approve(id, 'b')).json.approvals_needed).toBe(1);
  await as.owner.trpc.people.remove.mutate({ person: 'b' });
  expect((await approve(id, 'c')).json.approvals_needed).toBe(1);
  expect((await show(id)).tally).toMatchObject({ approved_by: ['c'], impasse: expect.stringContaining('only c can') });
});
