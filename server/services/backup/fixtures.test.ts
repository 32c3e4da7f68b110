import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { withToken } from '@/server/api/testing/client';
import { createWorkspace, type Workspace } from '@/server/cli/testing/workspace';
import { answerTo, type Expectation, FIXTURE_SECRET, FIXTURES_DIR } from './testing/fixture';

const NAMES = readdirSync(FIXTURES_DIR).flatMap((file) => /^(.+)\.backup$/.exec(file)?.[1] ?? []);

describe.each(NAMES)('the backup of schema %s', (name) => {
  const { key, token, waiting, answers }: Expectation = JSON.parse(
    readFileSync(join(FIXTURES_DIR, `${name}.expected`), 'utf8'),
  );
  const env = { ROUTINELY_SECRET_KEY: key };
  let workspace: Workspace;
  let url = '';
  beforeAll(async () => {
    workspace = await createWorkspace();
    const restored = await workspace.json(['restore', join(FIXTURES_DIR, `${name}.backup`)], { env });
    expect(restored.json).toMatchObject({ key: { fits: true }, held: { runs: expect.arrayContaining([waiting.run]) } });
    [url] = await workspace.start('serve --port 0', { env }).printed(/http:\/\/[\d.]+:\d+(?=\D)/);
  });
  afterAll(() => workspace.remove());

  it('gives the answers that it gave then', async () => {
    for (const [path, answer] of Object.entries(answers))
      expect({ answer: await answerTo(url, token, path) }, path).toMatchObject({ answer });
  });

  it('finishes its waiting run', async () => {
    const api = withToken(url, token);
    const [review] = (await api.get(`/api/v1/reviews?run=${waiting.run}`)).json.items;
    expect((await api.post(`/api/v1/reviews/${review.id}/decide`, { action: 'approve' })).status).toBe(200);
    expect((await api.reaches(waiting.run, 'succeeded')).outputs).toEqual(waiting.outputs);
  });

  it.runIf(name === NAMES[0])('is backed up again by admins, and not replaced, while it is served', async () => {
    const api = withToken(url, token);
    const made = await workspace.run('backup saved', { env });
    expect(made.stdout + made.stderr).toMatch(/\d\d runs.*\n.*It is in ROUTINELY_SECRET_KEY/);
    const file = join(workspace.dir, 'saved');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(gunzipSync(readFileSync(file)).toString()).not.toContain(FIXTURE_SECRET);

    const remote = (token) => ({ env: { ROUTINELY_URL: url, ROUTINELY_TOKEN: token } });
    const operator = await api.trpc.tokens.create.mutate({ name: 'operator', role: 'operator' });
    const [taken, refused, inUse] = await Promise.all([
      workspace.run('backup saved'),
      workspace.run('backup other', remote(operator)),
      workspace.run('restore saved --replace'),
    ]);
    expect(taken.stderr).toContain('already exists');
    expect(refused.stderr).toContain('needs the role "admin"');
    expect(inUse.stderr).toContain('Stop every');
    expect((await workspace.run('backup saved --force', remote(token))).stdout).toContain('It is on the server');
    expect(readdirSync(workspace.dir).filter((each) => /saved|other/.test(each))).toEqual(['saved']);
    expect((await api.get('/api/v1/audit?action=backup&limit=3')).json.items).toMatchObject([
      { action: 'backup.started', actor: 'token:fixture', via: 'api' },
      { action: 'backup.started', actor: 'owner', via: 'command' },
      { action: 'backup.restored' },
    ]);
  });
});
