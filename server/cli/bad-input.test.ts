import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { ROUTINES } from './testing/routines';
import { createWorkspace, testWorkspace, type Workspace } from './testing/workspace';

let workspace: Workspace;
beforeAll(async () => {
  workspace = await createWorkspace({
    ...ROUTINES,
    'routines/broken.yaml': 'workflow:\n  - step: a\n   agent: "set\n',
    'routines/tag.yaml':
      'inputs: { version: { type: string, description: Such as 1.4.0. } }\nworkflow: [{ step: a, agent: set }]',
    '.claude/commands/fix-issue.md': 'Fix $ARGUMENTS.',
    'list.json': '[]',
    'long.json': '{"times": 1234567890123456789}',
    'utf16.json': Buffer.from('\ufeff{}', 'utf16le'),
  });
  await workspace.serve();
});
afterAll(() => workspace.remove());

function expectRefusal({ code, stderr }, expectedCode, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at |ROUTINELY_DEBUG/m);
  expect(code).toBe(expectedCode);
}

async function closedPort() {
  const { port, close } = await serve(() => {});
  await close();
  return port;
}

test.each([
  ['run broken', /routines\/broken.yaml:\d+:\d+ error[\s\S]*did not start/],
  ['run gret', /no routine "gret". Did you mean "greet"\?/],
  ['run gone.yaml', /Cannot read gone.yaml: there is no such file/],
  ['run', /Name one routine.*\nThis project has: .*greet/],
  ['plan greet', /unknown command 'plan'.*--dry-run/s],
  ['run /fix-issue', /For a command or skill: routinely run -p "\/fix-issue/],
  ['run greet --inputs name=x', /write --input name=x/],
  ['run greet --jsno', /unknown option '--jsno'.*inputs as --input NAME=VALUE/s],
  ['run tag', /"version" is required.\n {2}--input version=VALUE {2}Such as 1.4.0./],
  ['run tag --version 1.4.0', /--version stands alone.*--input version=VALUE/],
  ['run fix-issue', /It is a command or skill: routinely run -p "\/fix-issue/],
  ['run explore', /It is a model agent: routinely run -p "PROMPT" --agent explore/],
  ['run greet --local --detach', /cannot be used with/],
  ['run greet --input times=1,200', /"times".*needs an integer. Write digits only/],
  ['run greet --input times=1234567890123456789', /beyond 2\^53.*as a string/],
  ['run greet --inputs long.json', /"times" is beyond 2\^53.*as text/],
  ['run greet --input nmae=x', /no input "nmae". Did you mean "name"\?/],
  ['run greet --input name', /needs NAME=VALUE/],
  ['run greet --inputs list.json', /must hold a JSON object/],
  ['run greet --inputs utf16.json', /Save it as UTF-8/],
  ['run greet --env-file gone.env', /Cannot read gone.env: there is no such file/],
  ['run secret', /needs the secret API_TOKEN.*--env-file/],
  ['run greet --project gone', /gone does not exist.*routinely init/],
  ['runs show nope', /no run "nope". "routinely runs list"/],
  ['resume nope', /no run "nope"/],
  ['logs --routine greet', /"greet" has no runs yet/],
  ['lint gone.yaml', /no file or folder gone.yaml/],
  ['token revoke nope', /no token "nope"/],
])('%s is refused with its cause', async (command, message) => {
  const result = await workspace.json(command);
  expectRefusal(result, 2, message);
  expect(result.json).toEqual({
    error: { code: expect.any(String), message: expect.any(String), problems: expect.any(Array) },
  });
});

test('inputs over the limit are refused, from a pipe too', async () => {
  const stdin = JSON.stringify({ name: 'x'.repeat(11 * 1024 * 1024) });
  expectRefusal(await workspace.run('run greet --inputs -', { stdin }), 2, /over the limit of 10 MB/);
});

test('none of that left a run behind', async () => {
  expect((await workspace.json('runs list')).json).toEqual([]);
});

test('a worker in a folder that is no project', async () => {
  const { run } = await testWorkspace({}, { storage: false });
  const env = { ROUTINELY_DATABASE_URL: `postgres://127.0.0.1:${await closedPort()}/db` };
  expectRefusal(await run('worker', { env }), 2, /is not a Routinely project.*--project/);
  expectRefusal(await run('worker --project .', { env }), 1, /Cannot use the Postgres server/);
});

test('a taken port', async () => {
  const { port } = await serve(() => {});
  const other = await testWorkspace({}, { storage: false });
  expectRefusal(await other.run(`serve --port ${port}`), 1, /already in use.*--port/);
});

test('an unreachable database is named without its password', async () => {
  const address = `127.0.0.1:${await closedPort()}/db`;
  const [closed, malformed, unescaped] = await Promise.all(
    [`postgres://me:hunter2@${address}`, `me:hunter2@${address}`, `postgres://me:p@127.0.0.1/hunter2@${address}`].map(
      (url) => workspace.json('runs list', { env: { ROUTINELY_DATABASE_URL: url } }),
    ),
  );
  expectRefusal(closed, 1, new RegExp(`Postgres server at ${address}.*ECONNREFUSED.*Start it`));
  expectRefusal(malformed, 2, /must look like postgres:/);
  expectRefusal(unescaped, 2, /password percent-encoded/);
  expect(JSON.stringify([closed, malformed, unescaped])).not.toContain('hunter2');
});

test('ROUTINELY_URL with no token, no server, or a server of another kind', async () => {
  const list = (url, token) => workspace.run('runs list', { env: { ROUTINELY_URL: url, ROUTINELY_TOKEN: token } });
  const closed = `http://127.0.0.1:${await closedPort()}`;
  const other = await serve((_, response) => response.end('<html>'));
  expectRefusal(await list(closed, ''), 2, /ROUTINELY_TOKEN is not/);
  expectRefusal(await list(closed, 'token'), 1, /No Routinely server answers at .*ECONNREFUSED/);
  expectRefusal(await list(other.url, 'token'), 1, /No Routinely server answers at/);
});

test('with the wrong key only runs that need secrets are refused, and --detach needs a server', async () => {
  const alone = await testWorkspace(ROUTINES);
  const withKey = (key) => ({ env: { ROUTINELY_SECRET_KEY: key.repeat(16), API_TOKEN: 'hunter2' } });
  expectRefusal(
    await alone.run('run greet --detach', withKey('a')),
    2,
    /No server or worker is running.*routinely serve/,
  );
  expectRefusal(await alone.run('run secret', withKey('b')), 1, /ROUTINELY_SECRET_KEY is not the one.*key reset/);
  expect((await alone.run('run greet', withKey('b'))).code).toBe(0);
  expect(alone.has('secret.txt')).toBe(false);
});
