import { expect, onTestFinished, test, vi } from 'vitest';
import { WORDINGS } from '@/lib/audit/wordings';
import { eventually, testWorkspace } from '@/server/cli/testing/workspace';
import { openTestStore } from '@/server/engine/testing/store';
import { UserError } from '@/server/platform/errors';
import { addPerson } from '@/server/services/accounts/testing/people';
import { AUDITED, AUDITED_IN_COMMIT, NOT_AUDITED } from './audited';
import { appRouter } from './router';
import { signedIn } from './testing/client';
import { procedureFor, router } from './trpc';

test('every mutation is audited in words, or says why not', () => {
  const mutations = Object.entries(appRouter._def.procedures).filter(([, { _def }]) => _def.type === 'mutation');
  const listed = [AUDITED, AUDITED_IN_COMMIT, NOT_AUDITED].flatMap(Object.keys);
  expect(listed.sort(), 'List each mutation once in audited.ts').toEqual(mutations.map(([path]) => path).sort());
  const actions = Object.values({ ...AUDITED, ...AUDITED_IN_COMMIT });
  expect(actions.filter((list) => list.length === 0 || list.some((action) => !WORDINGS[action]))).toEqual([]);
});

test('a change that breaks off leaves an entry, and none is made that cannot leave one', async () => {
  const app = await openTestStore();
  onTestFinished(() => app.close());
  const change = vi.fn();
  const context = { app, actor: { name: 'owner', role: 'admin' }, via: 'api' };
  const caller = router({ change: procedureFor('admin').mutation(change) }).createCaller(context);

  change.mockRejectedValueOnce(new UserError('invalid', 'Refused.')).mockRejectedValueOnce(new Error('Disk full.'));
  await expect(caller.change()).rejects.toThrow('Refused.');
  await expect(caller.change()).rejects.toThrow('Disk full.');
  await caller.change();
  expect(await app.database.prisma.auditEntry.findMany()).toMatchObject([{ action: 'change.unconfirmed', via: 'api' }]);
  expect(await app.database.prisma.auditIntent.count()).toBe(0);

  await app.database.script('ALTER TABLE "AuditIntent" ADD CHECK (false)');
  await expect(caller.change()).rejects.toThrow('could not do that');
  expect(change).toHaveBeenCalledTimes(3);
});

const GREET = `inputs: { who: { default: you } }
schedule: { cron: "0 0 1 1 *" }
workflow:
  - { step: last, agent: set, depends_on: [hello], inputs: { said: "{{ workflow.hello.output.text }}" } }
  - { step: same, agent: set }
  - { step: hello, agent: set, depends_on: [same], inputs: { text: "Hello {{ inputs.who }}" } }
`;

test("a team's work is found, compared, commented on and told by the log", async () => {
  const workspace = await testWorkspace({
    'routines/greet.yaml': GREET,
    'routines/gate.yaml': 'workflow: [{ step: ask, agent: approval, inputs: { title: Ship it } }]',
    '.mcp.json': JSON.stringify({ mcpServers: { notes: { command: 'true' } } }),
  });
  const { url, link } = await workspace.serve();
  const owner = await signedIn(link);
  const { api: editor } = await addPerson(url, owner, 'editor', 'admin');
  const run = async (name, inputs) =>
    (await editor.post(`/api/v1/routines/${name}/runs`, { inputs, wait: true })).json.id;

  const a = await run('greet', { who: '世界' });
  const disk = await owner.trpc.files.read.query({ name: 'greet' });
  const save = { name: 'greet', baseHash: disk.hash, text: `${disk.text}# A remark\n` };
  await owner.trpc.files.save.mutate(save);
  await owner.trpc.files.save.mutate(save);
  const b = await run('greet', { who: 'world' });
  await owner.trpc.schedules.pause.mutate({ routine: 'greet' });
  const gate = await run('gate', {});
  await owner.trpc.runs.cancel.mutate({ id: gate });
  await editor.reaches(gate, 'cancelled');
  await owner.trpc.runs.resume.mutate({ id: gate });
  await editor.reaches(gate, 'waiting');
  await editor.post(`/api/v1/runs/${gate}/steps/ask/decide`, { action: 'approve' });
  await owner.trpc.files.create.mutate({ name: '1-2' });
  await owner.trpc.files.rename.mutate({ name: '1-2', to: 'spare' });
  await owner.trpc.files.archive.mutate({ name: 'spare' });
  await owner.trpc.trust.grant.mutate({ ids: (await owner.trpc.trust.list.query()).map(({ id }) => id) });

  const live = await owner.subscribe('live.changes');
  await eventually(() => expect(live.events().some(({ data }) => data.all)).toBe(true));
  const heard = live.events().length;
  expect((await editor.post(`/api/v1/runs/${b}/comments`, { text: ' \n' })).status).toBe(400);
  expect((await editor.post('/api/v1/runs/none/comments', { text: 'x' })).status).toBe(404);
  const comment = (await editor.post(`/api/v1/runs/${b}/comments`, { text: 'See 工单\r\n42' })).json;
  await eventually(() =>
    expect(
      live
        .events()
        .slice(heard)
        .some(({ data }) => data.all),
    ).toBe(true),
  );
  live.close();
  expect((await editor.get(`/api/v1/runs/${b}/comments`)).json.items).toEqual([{ ...comment, text: 'See 工单\n42' }]);

  const found = async (query) => (await editor.get(encodeURI(`/api/v1/runs?${query}`))).json.items.map(({ id }) => id);
  expect(await found('text=工单')).toEqual([b]);
  expect(await found('text=世界&person=editor&trigger=api&status=')).toEqual([a]);
  expect(await found('routine=greet&version=2&children=true')).toEqual([b]);
  for (const query of ['persno=editor', 'version=x', 'from=2030-02-01&to=2030-01-01'])
    expect((await editor.get(`/api/v1/runs?${query}`)).status).toBe(400);

  expect((await editor.get(`/api/v1/runs/${a}/compare/${b}`)).json).toMatchObject({
    a: { version: 1 },
    b: { version: 2 },
    inputs: [{ path: 'who', a: '"世界"', b: '"world"' }],
    steps: [{ differs: 'output' }, { differs: null }, { differs: 'output' }],
    first_difference: 'hello',
  });

  const [compared, listed, told, exported] = await Promise.all([
    workspace.run(`runs compare ${b}`),
    workspace.json('runs list --routine-version 1 --routine greet --from 2020-01-01'),
    workspace.run('audit'),
    workspace.run('audit --export csv'),
  ]);
  expect(compared.stdout).toContain('The first difference is the step "hello", which has another output, at text.');
  expect(compared.stdout).toContain('+# A remark');
  expect(listed.json).toMatchObject([{ id: a }]);
  const story = told.stdout.trim().split('\n').slice(1).reverse();
  expect(story.map((line) => line.slice(21).replace(/ +/, ' ')).slice(-13)).toEqual([
    `api editor started greet version 1 as the run ${a}.`,
    'page owner saved version 2 of greet.',
    `api editor started greet version 2 as the run ${b}.`,
    'page owner paused the schedule of greet.',
    `api editor started gate version 1 as the run ${gate}.`,
    `page owner cancelled the run ${gate} of gate.`,
    `page owner resumed the run ${gate} of gate.`,
    expect.stringMatching(`^api editor approved .* in the run ${gate}.$`),
    'page owner created 1-2.',
    'page owner renamed 1-2 to spare.',
    'page owner archived spare.',
    'page owner trusted MCP server "notes" (stdio), from .mcp.json.',
    `api editor commented on the run ${b} of greet.`,
  ]);
  expect(exported.stdout).toContain(`"routine.created","'1-2","{""version"":1}"\r\n`);
  expect((await editor.get('/api/v1/audit/export?format=csv')).text.trim()).toBe(exported.stdout.trim());
  const lines = (await editor.get('/api/v1/audit/export?subject=gate&action=run')).text.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).action)).toEqual(['run.resumed', 'run.cancelled', 'run.started']);

  await owner.trpc.people.change.mutate({ person: 'editor', role: 'operator' });
  const others = await owner.trpc.comments.add.mutate({ kind: 'run', id: b, text: 'Mine' });
  await expect(editor.trpc.comments.remove.mutate(others)).rejects.toThrow('Only owner');
  await editor.trpc.comments.remove.mutate(comment);
  expect((await editor.get(`/api/v1/runs/${b}/comments`)).json.items).toEqual([others]);
});
