import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWorkspace } from '@/server/cli/testing/workspace';
import { writeFiles } from '@/server/project/testing/folder';
import { clientOf, withToken } from './testing/client';

const PULLS = [1, 2, 3];

const FILES = {
  'routinely.yaml': 'secrets_from_env: [HOOK]',
  'routines/ci.yaml': `
triggers: [{ webhook: { secret: HOOK } }]
concurrency: { key: "{{ trigger.body.number }}" }
workspace: { ref: "refs/pull/{{ trigger.body.number }}/head" }
workflow:
  # None gets past this step until all three are in it.
  - step: build
    agent: shell
    inputs:
      command: |
        cat source >> built; touch "$HOME/here-$(cat source)"
        until [ "$(ls "$HOME"/here-* | wc -l)" -eq 3 ]; do sleep 0.05; done
  - { step: publish, agent: publish, depends_on: [build] }
outputs: { published: "{{ workflow.publish.output.text }}" }`,
  'routines/publish.yaml': `
concurrency: 1
workflow: [{ step: alone, agent: shell, inputs: { command: 'mkdir "$HOME/busy"; cat built; rm built; rmdir "$HOME/busy"' } }]
outputs: { text: "{{ workflow.alone.output.stdout }}" }`,
};

test('three webhook runs for different refs go on at once without meeting, and their children take turns', async () => {
  const project = await testWorkspace(FILES);
  const remote = join(project.dir, '..', 'remote');
  const author = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com'];
  const git = (cwd, line) =>
    execFileSync('git', [...author, ...line.split(' ')], { cwd, env: project.env, stdio: 'pipe' });
  for (const pull of PULLS) {
    writeFiles(remote, { source: `pull-${pull}`, 'routines/publish.yaml': 'never: loaded' });
    for (const line of ['init', 'add .', 'commit -m next', `update-ref refs/pull/${pull}/head HEAD`]) git(remote, line);
  }
  for (const line of ['init', 'add .', 'commit -m routines', 'remote add origin ../remote']) git(project.dir, line);

  const { url } = await project.serve({ env: { HOOK: 'a-shared-secret' } });
  const api = withToken(url, (await project.run('token create ci')).stdout.trim());
  const reports = await Promise.all(
    PULLS.map(async (number) => {
      const body = JSON.stringify({ number });
      const signature = `sha256=${createHmac('sha256', 'a-shared-secret').update(body).digest('hex')}`;
      const headers = { 'content-type': 'application/json', 'x-hub-signature-256': signature };
      return api.reaches((await clientOf(url, headers).post('/api/v1/hooks/ci', body)).json.run, 'succeeded');
    }),
  );
  expect(reports).toMatchObject(
    PULLS.map((pull) => ({
      outputs: { published: `pull-${pull}` },
      workspace: { commit: String(git(remote, `rev-parse refs/pull/${pull}/head`)).trim(), state: 'removed' },
    })),
  );
  expect(String(git(project.dir, 'status --porcelain --ignored -- :!.routinely'))).toBe('');
});
