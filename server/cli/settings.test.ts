import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byTurn, resultsOf, startMessagesServer, toolUse } from '@/server/agents/model/testing/messages-server';
import { signedIn } from '@/server/api/testing/client';
import { serve } from '@/server/platform/http/testing/loopback';
import { testWorkspace } from './testing/workspace';

const TOKEN = 'token-0123456789-abcdefghij';
const MCP_SERVER = join(import.meta.dirname, '../agents/model/mcp/testing/server.mjs');

const routine = (agent) => `
agents: [{ name: worker, role: Work., ${agent} }]
workflow: [{ step: work, agent: worker, inputs: { task: go }, heal: false }]`;
const hooks = (command) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });

test('hooks and servers run only once trusted, in this folder and as they are', async () => {
  const model = await startMessagesServer(byTurn([toolUse('mcp__tools__about', { word: 'hi' }), 'Done.']));
  const tools = { command: 'node', args: [MCP_SERVER, 'stdio'], env: { TOKEN: `\${TOKEN}` } };
  const workspace = await testWorkspace(
    {
      'routines/r.yaml': routine('tools: [mcp__tools], permissions: { allow: [mcp__tools] }'),
      '.mcp.json': JSON.stringify({ mcpServers: { tools } }),
      '.claude/settings.json': hooks('echo ran >> hook.txt'),
    },
    { storage: false },
  );
  const env = { ...model.env, TOKEN };
  const refused = { code: 2, stderr: expect.stringContaining('"routinely trust"') };

  expect(await workspace.run('trust')).toMatchObject({ code: 1, stdout: expect.stringContaining('echo ran >> hook') });
  expect(await workspace.run('run r --local', { env })).toMatchObject(refused);
  const trusted = await workspace.json('trust --yes');
  expect(trusted.json).toMatchObject(['hook', 'mcp'].map((kind) => ({ kind, trusted: { by: 'owner' } })));

  const lacking = await workspace.run('run r --local', { env: model.env });
  expect(lacking).toMatchObject({ code: 2, stderr: expect.stringContaining('"tools" needs the secret TOKEN') });
  expect(await workspace.run('run r --local', { env })).toMatchObject({ code: 0 });
  expect(workspace.lines('hook.txt')).toEqual(['ran']);
  const seen = JSON.parse(resultsOf(model.bodies[1])[0].text).env;
  expect([seen.TOKEN, seen.ANTHROPIC_API_KEY]).toEqual(['«secret:TOKEN»', undefined]);

  cpSync(workspace.dir, `${workspace.dir}-clone`, { recursive: true });
  expect(await workspace.run('run r --local --project ../project-clone', { env })).toMatchObject(refused);
  workspace.write({ '.claude/settings.json': hooks('echo other >> hook.txt') });
  const { json: report, code } = await workspace.json('doctor', { env });
  expect([code, report.checks.map(({ name }) => name)]).toEqual([0, ['database', 'sandbox', 'provider', 'project']]);
  expect(report.checks[3].advice).toContain('Nobody has trusted 1 of');
  expect((await workspace.json('trust --revoke')).json).toMatchObject([{ trusted: null }, { trusted: null }]);
  expect(workspace.has('.routinely')).toBe(false);
});

test('an admin adds, tests and chooses a provider, and each key goes to its own alone', async () => {
  const model = await startMessagesServer(() => 'OK');
  const other = await serve((request, response) =>
    response.writeHead(401).end(`Unknown: ${request.headers['x-api-key']}`),
  );
  const workspace = await testWorkspace({ 'routines/r.yaml': routine('model: haiku'), 'routinely.yaml': '# Ours\n' });
  const env = { OWN_KEY: model.env.ANTHROPIC_API_KEY, ANTHROPIC_API_KEY: TOKEN, ANTHROPIC_BASE_URL: other.url };
  const { providers, runs, doctor, trust } = (await signedIn((await workspace.serve({ env })).link)).trpc;
  const run = () => runs.execute.mutate({ routine: 'r', wait: true });

  const masked = 'answered 401: Unknown: «secret:ANTHROPIC_API_KEY»';
  expect(await providers.test.mutate({ name: 'environment' })).toEqual({
    ok: false,
    message: expect.stringContaining(masked),
  });
  expect((await run()).steps.work.error.message).toContain(masked);

  const profile = {
    kind: 'compatible',
    baseUrl: model.url,
    keySecret: 'UNSET',
    models: { sonnet: 'claude-haiku-4-5' },
    prices: {},
  };
  const save = (changes, isNew = false) =>
    providers.save.mutate({ name: 'own', profile: { ...profile, ...changes }, isNew });
  await expect(save({ keySecret: TOKEN }, true)).rejects.toThrow('never the key itself');
  await expect(save({ baseUrl: 'nowhere' }, true)).rejects.toThrow('needs a complete address');
  expect(readFileSync(join(workspace.dir, 'routinely.yaml'), 'utf8')).toBe('# Ours\n');
  await save({}, true);
  await expect(save({}, true)).rejects.toThrow('already a provider "own"');
  await providers.makeDefault.mutate({ name: 'own' });
  await expect(run()).rejects.toThrow('The provider "own" has no key. Set UNSET');
  expect((await doctor.all.query())[2]).toMatchObject({ status: 'warning', advice: expect.stringContaining('UNSET') });

  await save({ keySecret: 'OWN_KEY' });
  expect(await providers.test.mutate({ name: 'own' })).toMatchObject({ ok: true });
  expect(await run()).toMatchObject({ status: 'succeeded', cost_usd: null });
  expect(JSON.stringify([await providers.list.query(), model.requests.map(({ headers }) => headers)])).not.toContain(
    TOKEN,
  );
  expect(new Set(other.requests.map(({ headers }) => headers['x-api-key']))).toEqual(new Set([TOKEN]));
  await expect(trust.grant.mutate({ ids: ['0'.repeat(64)] })).rejects.toThrow('has changed since it was shown');
});
