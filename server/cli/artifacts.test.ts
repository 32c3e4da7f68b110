import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
import { testWorkspace } from './testing/workspace';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

const COPY = `
inputs: { doc: { type: string, format: file } }
artifacts: [{ name: 副本, type: file, path: out/页面 (1).html }]
workflow:
  - { step: copy, agent: shell, inputs: { command: "cat -- {{ doc }} > {{ artifacts.副本.path }}" }, outputs: [副本] }`;

test('files go in and out through the command and through REST', async () => {
  const workspace = await testWorkspace({ 'routines/copy.yaml': COPY });
  const { url } = await workspace.serve();
  const [small, large] = [randomBytes(1_500_000), randomBytes(11 * 1024 * 1024)];
  writeFileSync(join(workspace.dir, '../合同.bin'), small);

  const { json: run } = await workspace.json('run copy --input doc=../合同.bin');
  const [listed, got, missing, token] = await Promise.all([
    workspace.json(`artifacts list ${run.id}`),
    workspace.run(`artifacts get ${run.id} 副本 -o .`),
    workspace.run('run copy --input doc=none.txt'),
    workspace.run('token create test'),
  ]);
  expect(listed.json).toMatchObject([
    { name: 'inputs.doc', file_name: '合同.bin', sha256: sha256(small) },
    { name: '副本', step: 'copy', size: small.length, sha256: sha256(small) },
  ]);
  expect([got.code, sha256(readFileSync(join(workspace.dir, '页面 (1).html')))]).toEqual([0, sha256(small)]);
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no file none.txt') });

  const headers = { authorization: `Bearer ${token.stdout.trim()}` };
  const post = async (path, body) => (await fetch(`${url}/api/v1${path}`, { method: 'POST', headers, body })).json();
  const start = (doc) => post('/routines/copy/runs', JSON.stringify({ inputs: { doc }, wait: true }));
  const { path } = await post('/uploads?name=../../.env', large);
  expect(path).toBe(`.routinely-files/${sha256(large)}/_env`);
  const address = `${url}/api/v1/runs/${(await start(path)).id}/artifacts/副本`;
  const download = await fetch(address, { headers });
  expect(Object.fromEntries(download.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename="__ (1).html"; filename*=UTF-8''${encodeURI('页面 ')}%281%29.html`,
    'x-content-type-options': 'nosniff',
    'content-security-policy': expect.stringContaining('sandbox'),
  });
  expect(sha256(Buffer.from(await download.arrayBuffer()))).toBe(sha256(large));
  expect((await fetch(address)).status).toBe(401);
  expect((await start(path.replace(sha256(large), sha256('')))).error.problems).toMatchObject([{ path: 'doc' }]);
  expect((await start('../合同.bin')).error.type).toBe('security.blocked');
});

test('with no database, an upload reaches a program and a model', async () => {
  const routine = `
inputs: { doc: { type: string, format: file } }
agents:
  - { name: program, command: [node, -p, "fs.statSync(JSON.parse(fs.readFileSync(0)).file).size"] }
  - name: reader
    input_schema: { type: object, properties: { file: { type: string, format: file } } }
    output_schema: { type: object, properties: { seen: { type: boolean } } }
workflow:
  - { step: size, agent: program, inputs: { file: "{{ doc }}" } }
  - { step: read, agent: reader, inputs: { file: "{{ doc }}" } }`;
  const workspace = await testWorkspace({ 'routines/read.yaml': routine }, { storage: false });
  writeFileSync(join(workspace.dir, '../notes.txt'), '\ufeff交货\r\n');
  const model = await startMessagesServer([submit({ seen: true })]);
  const { env } = model;
  const { json } = await workspace.json('run read --local --input doc=../notes.txt', { env });
  expect(json.steps).toMatchObject({ size: { output: 11 }, read: { output: { seen: true } } });
  expect(JSON.stringify(model.bodies[0].messages)).toContain('交货');
});

test("a child with a worktree of its own gets a copy of its parent's artifact", async () => {
  const project = await testWorkspace({
    'routines/top.yaml': `
artifacts: [{ name: notes, type: file, path: out/notes.txt }]
workflow:
  - { step: write, agent: shell, inputs: { command: printf 笔记 > out/notes.txt }, outputs: [notes] }
  - { step: call, agent: apart, inputs: { notes: "{{ artifacts.notes.path }}" } }`,
    'routines/apart.yaml': `
inputs: { notes: { type: string, format: file } }
workspace: { ref: HEAD }
workflow: [{ step: read, agent: shell, inputs: { command: "cat -- {{ notes }}" } }]
outputs: "{{ workflow.read.output.stdout }}"`,
  });
  for (const line of ['init', '-c user.name=Test -c user.email=test@example.com commit --allow-empty -m start']) {
    execFileSync('git', line.split(' '), { cwd: project.dir, env: project.env, stdio: 'pipe' });
  }
  expect((await project.json('run top --local')).json.steps.call).toMatchObject({ output: '笔记' });
});
