import { expect, test } from 'vitest';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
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
};

test('an author’s routine or rule gets no model key', async () => {
  const project = await testProject(FILES);
  const { api, run } = await project.start();
  await api.secrets.set({ name: 'DEEPSEEK_API_KEY', value: KEY });
  expect((await run('read')).status).toBe('succeeded');

  const { id, status } = await run('heal');
  expect(status).not.toBe('succeeded');
  expect(JSON.stringify(await api.runs.events({ id, after: 0 }))).toContain('has no secret DEEPSEEK_API_KEY');

  await api.tokens.create({ name: 'writer', role: 'author' });
  await expect(run('read')).rejects.toThrow('keeps for its models');
  expect((await run('read', { secrets: { DEEPSEEK_API_KEY: 'a-key-of-my-own' } })).status).toBe('succeeded');
  await api.publishing.protect({ name: 'read' });
  expect((await run('read')).status).toBe('succeeded');
});

test.runIf(POSTGRES_URL)('once there is an author, no command runs while Postgres asks for no password', async () => {
  const project = await testProject({
    'routines/say.yaml': 'workflow: [{ step: a, agent: shell, inputs: { command: echo } }]',
  });
  // The tests' server trusts every user but its own.
  const url = Object.assign(new URL(project.env.ROUTINELY_DATABASE_URL), {
    username: `open_${Date.now()}`,
    password: '',
  });
  await project.database.script(`CREATE ROLE ${url.username} LOGIN SUPERUSER`);
  const { api, as, run } = await project.start({ ROUTINELY_DATABASE_URL: url.href });
  expect([(await run('say')).status, await api.doctor.exposure()]).toEqual(['succeeded', []]);

  await api.tokens.create({ name: 'writer', role: 'author' });
  await expect(run('say')).rejects.toThrow('"say" did not start. Postgres asks for no password');
  expect(await api.doctor.exposure()).toMatchObject([{ name: 'postgres', status: 'error' }]);
  expect(await as('author').doctor.exposure()).toEqual([]);
});
