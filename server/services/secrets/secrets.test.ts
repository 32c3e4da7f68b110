import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { receiveWebhook } from '../triggers/webhook';
import { testProject } from './testing/project';

const VALUES = { development: 'dev-4f1c9a77e2b0', staging: 'stage-91d3be05c6aa', production: 'live-7be2d04c19f3' };
const HOOK = 'hook-5a0d7c31be98';

const use = (more = '') => `
  - step: use
    agent: shell
    inputs: { command: 'echo "$T {{ config.api }}" >> used; echo "$T"; printf %s "$T" | base64${more}', env: { T: "{{ secrets.TOKEN }}" } }`;

const FILES = {
  'routinely.yaml': `config: { api: local }
environments:
  staging: { config: { api: stage }, constraints: { max_cost: 2 } }
  production: { config: { api: live } }`,
  'routines/use.yaml': `workflow:${use()}\n    cache: 1h`,
  'routines/child.yaml': `environment: production\nworkflow:${use()}`,
  'routines/parent.yaml': 'workflow: [{ step: call, agent: child }]',
  'routines/deploy.yaml': `environment: production\nworkflow:${use('; test -e ready')}\n    heal: false`,
  'routines/count.yaml': `artifacts: [{ name: n, type: memory }]
workflow: [{ step: add, agent: set, inputs: { n: "{{ artifacts.n.previous.n | default: 0 | plus: 1 }}" }, outputs: [n] }]
outputs: { n: "{{ workflow.add.output.n }}", budget: "{{ constraints.max_cost }}" }`,
  'routines/hook.yaml':
    'environment: staging\ntriggers: [{ webhook: { secret: HOOK } }]\nworkflow: [{ step: a, agent: set, inputs: { body: "{{ trigger.body }}" } }]',
  'routines/ask.yaml':
    'agents: [{ name: model, role: Answer., tools: [] }]\nworkflow: [{ step: a, agent: model, inputs: { task: Hi }, heal: false }]',
};

test('each environment has its own secrets, only what is published gets production’s, and no table shows one', async () => {
  const project = await testProject(FILES);
  const { app, api, as, run } = await project.start();
  const lastUse = () => project.lines('used').at(-1);

  await expect(run('use', { environment: 'staging' })).rejects.toThrow(
    'routinely secret set TOKEN --environment staging',
  );
  expect((await api.secrets.list()).missing.map(({ name, environment }) => `${environment} ${name}`)).toEqual([
    'staging HOOK',
    'development TOKEN',
    'production TOKEN',
  ]);
  for (const [environment, value] of Object.entries(VALUES))
    await api.secrets.set({ name: 'TOKEN', environment, value });
  for (const [name, value] of [
    ['A-B', 'x'],
    ['A', ' '],
    ['A', 'x'.repeat(64_001)],
    ['A', 'a\0'],
  ])
    await expect(api.secrets.set({ name, value })).rejects.toMatchObject({ code: 'BAD_REQUEST' });

  // Environments
  await run('use');
  await run('use');
  await run('use', { environment: 'staging' });
  expect(project.lines('used')).toEqual([`${VALUES.development} local`, `${VALUES.staging} stage`]);
  expect(await run('parent', { environment: 'staging' })).toMatchObject({
    status: 'succeeded',
    environment: 'staging',
  });
  expect(project.lines('used').slice(2)).toEqual([`${VALUES.staging} stage`]);
  const counts = [];
  for (const environment of ['development', 'development', 'staging'])
    counts.push((await run('count', { environment })).outputs);
  expect(counts).toEqual([
    { n: 1, budget: 10 },
    { n: 2, budget: 10 },
    { n: 1, budget: 2 },
  ]);
  const own = { secrets: { TOKEN: 'my-own-value' } };
  await expect(as('operator').runs.start({ routine: 'use', ...own })).rejects.toThrow('needs the role "author"');
  await run('use', own);
  expect(lastUse()).toBe('my-own-value local');

  // Production
  const refusal = 'only the published version of a protected routine';
  await expect(run('deploy')).rejects.toThrow(refusal);
  await api.publishing.protect({ name: 'deploy' });
  await expect(run({ file: 'routines/deploy.yaml', source: FILES['routines/deploy.yaml'] })).rejects.toThrow(refusal);
  project.write({ 'routines/deploy.yaml': `environment: production\nworkflow:${use('; echo draft >> used')}` });
  const { id, status } = await run('deploy', own);
  expect([status, lastUse()]).toEqual(['failed', `${VALUES.production} live`]);
  await expect(run({ name: 'deploy', version: 2 })).rejects.toThrow(refusal);
  const edit = { action: 'edit', inputs: { command: 'echo "$T" > elsewhere', env: { T: '«secret:TOKEN»' } } };
  expect(await api.reviews.decide({ run: id, step: 'use', decision: edit })).toMatchObject([
    { ok: false, message: expect.stringContaining('"command" cannot be edited') },
  ]);
  project.write({ ready: '' });
  await api.secrets.set({ name: 'TOKEN', environment: 'production', value: 'live-renewed-83c1f' });
  await api.runs.resume({ id, ...own });
  await expect.poll(async () => (await api.runs.report({ id })).status, { timeout: 20_000 }).toBe('succeeded');
  expect(lastUse()).toBe('live-renewed-83c1f live');
  await api.publishing.protect({ name: 'parent' });
  await run('parent', { environment: 'production' });
  expect(project.lines('used').slice(-2)).toEqual(['live-renewed-83c1f live', 'live-renewed-83c1f live']);

  // Webhooks and the model provider
  const hook = () =>
    receiveWebhook(app, 'hook', {
      headers: { authorization: `Bearer ${HOOK}` },
      body: Buffer.from(JSON.stringify({ echo: HOOK })),
    });
  await api.secrets.set({ name: 'HOOK', value: HOOK });
  await expect(hook()).rejects.toThrow('refused');
  await api.secrets.set({ name: 'HOOK', environment: 'staging', value: HOOK });
  expect(await hook()).toMatchObject({ outcome: 'started' });

  const keys = [];
  const model = createServer((request, response) => {
    keys.push(request.headers['x-api-key']);
    response.writeHead(400).end('{}');
  });
  await new Promise((resolve) => model.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void model.close());
  const provider = {
    ANTHROPIC_API_KEY: 'model-key-0c7e51d2',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.address().port}`,
  };
  for (const environment of ['development', 'production'])
    for (const [name, value] of Object.entries(provider)) await api.secrets.set({ name, environment, value });
  await run('ask');
  await expect(run({ promptFor: {} }, { environment: 'production', inputs: { prompt: 'Hi' } })).rejects.toThrow(
    'never a prompt',
  );
  expect(keys).toEqual([provider.ANTHROPIC_API_KEY]);

  // Write-only
  const listed = await as('viewer').secrets.list();
  expect(listed.missing).toEqual([]);
  expect(listed.items.find(({ name }) => name === 'HOOK')).toMatchObject({
    set_by: 'owner',
    used_by: [{ kind: 'webhook', name: 'hook' }],
  });
  const dump = (await project.dump()) + JSON.stringify(listed);
  expect(dump).toContain('«secret:TOKEN»');
  for (const value of [
    ...Object.values(VALUES),
    HOOK,
    'my-own-value',
    'live-renewed-83c1f',
    provider.ANTHROPIC_API_KEY,
  ]) {
    const inBase64 = ['', 'x', 'xx'].map((lead) =>
      Buffer.from(lead + value)
        .toString('base64')
        .slice(4, -4),
    );
    for (const form of [value, ...inBase64]) expect(dump.includes(form), `${value} as ${form}`).toBe(false);
  }

  await project.database.script(`UPDATE "Secret" SET sealed = (
    SELECT sealed FROM "Secret" WHERE name = 'TOKEN' AND environment = 'production') WHERE name = 'TOKEN'`);
  await expect(run('use')).rejects.toThrow('cannot be decrypted');
  await api.secrets.remove({ name: 'TOKEN' });
  await expect(run('use')).rejects.toThrow('needs the secret TOKEN');
});
