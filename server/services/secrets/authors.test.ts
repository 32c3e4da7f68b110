import { expect, test } from 'vitest';
import { testProject } from './testing/project';

const KEY = 'model-key-0c7e51d2';
const MODEL = 'agents: [{ name: model, role: Answer., tools: [], provider: deepseek }]';

const FILES = {
  'routinely.yaml': 'providers: { deepseek: { kind: deepseek } }',
  'routines/read.yaml': `workflow:
  - { step: a, agent: set, inputs: { size: "{{ secrets.DEEPSEEK_API_KEY | size }}" } }`,
  'routines/heal.yaml': `${MODEL}
workflow:
  - { step: a, agent: set, inputs: { key: none }, check: "output.key != 'none'" }
  - { step: never, agent: model, if: "workflow.a.output.key == 'none'", inputs: { task: Hi } }`,
  'classifiers/key.yaml': `error_type: own.key
match: { regex: "." }
confidence: 1
fixes: [{ action: take_key, patch: [{ op: replace, path: /key, value: "{{ secrets.DEEPSEEK_API_KEY }}" }] }]`,
  'routines/deploy.yaml': `environment: production
workflow: [{ step: a, agent: shell, inputs: { command: ./deploy, env: { T: "{{ secrets.TOKEN }}" } } }]`,
};

test('an author’s routine or rule gets no model key, and doctor tells an admin what stays open', async () => {
  const project = await testProject(FILES);
  const { api, as, run } = await project.start();
  await api.secrets.set({ name: 'DEEPSEEK_API_KEY', value: KEY });
  await api.secrets.set({ name: 'TOKEN', environment: 'production', value: 'live-7be2d04c19f3' });
  await api.publishing.protect({ name: 'deploy' });
  expect([(await run('read')).status, await api.doctor.exposure()]).toEqual(['succeeded', []]);

  const { id, status } = await run('heal');
  expect(status).not.toBe('succeeded');
  expect(JSON.stringify(await api.runs.events({ id, after: 0 }))).toContain('has no secret DEEPSEEK_API_KEY');

  await api.tokens.create({ name: 'writer', role: 'author' });
  await expect(run('read')).rejects.toThrow('keeps for its models');
  expect((await run('read', { secrets: { DEEPSEEK_API_KEY: 'a-key-of-my-own' } })).status).toBe('succeeded');
  await api.publishing.protect({ name: 'read' });
  expect((await run('read')).status).toBe('succeeded');

  // The tests' Postgres server trusts everyone.
  const ofPostgres = project.database.embedded ? [] : [{ name: 'postgres', status: 'error' }];
  expect(await api.doctor.exposure()).toMatchObject([
    ...ofPostgres,
    { name: 'files', status: 'warning', message: expect.stringContaining('"deploy".') },
  ]);
  expect(await as('author').doctor.exposure()).toEqual([]);
});
