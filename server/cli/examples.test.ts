import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { startMessagesServer, submit, toolUse } from '@/server/agents/model/testing/messages-server';
import { testWorkspace } from './testing/workspace';

/** What `init` makes, in a Git repository with one commit. */
async function examples(init = 'init') {
  const workspace = await testWorkspace({}, { storage: false });
  await workspace.run(init);
  const git = (...args) => execFileSync('git', args, { cwd: workspace.dir, env: workspace.env, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=Ada', '-c', 'user.email=ada@example.invalid', 'commit', '-m', 'Add the examples');
  return workspace;
}

test('init overwrites nothing, and what it makes lints clean', async () => {
  const workspace = await testWorkspace({ 'sub/routines/git-report.yaml': '# mine\n' }, { storage: false });
  const { code, json } = await workspace.json('init sub');
  expect({ code, kept: json.kept }).toEqual({ code: 0, kept: ['routines/git-report.yaml'] });
  expect(json.created).toContain('routinely.yaml');
  expect(json.skipped).toEqual(['routines/git-report.test.yaml']);
  expect(workspace.lines('sub/routines/git-report.yaml')).toEqual(['# mine']);

  await workspace.run('init fresh');
  expect(await workspace.json('lint --project fresh')).toMatchObject({ code: 0, json: [] });
});

test('init lists the templates, adds several with what they use, and adds none beside a misspelt one', async () => {
  const workspace = await testWorkspace({}, { storage: false });
  const [listed, misspelt] = await Promise.all([
    workspace.run('init --list-templates'),
    workspace.run('init --template fan-out,crawlr'),
  ]);
  expect(listed.stdout).toMatch(/^With models\n(.+\n)* {2}crawler +Crawler with a verifier$/m);
  expect(misspelt).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "crawler"?') });
  expect(workspace.has('routinely.yaml')).toBe(false);

  const { stdout } = await workspace.run('init --template on-pull-request --template code-review');
  expect(stdout).toContain('on-pull-request needs the secret GITHUB_HOOK.');
  expect(stdout).toContain('code-review needs a model and Git.');
  const files = ['routines/await-merge.test.yaml', 'scripts/code-review/locate.mjs', 'routines/git-report.yaml'];
  expect(files.map(workspace.has)).toEqual([true, true, false]);
});

test('git-report reports on the repository', async () => {
  const { json } = await (await examples()).json('run git-report --local');
  expect(json.outputs.report).toMatch(/Add the examples\nUncommitted changes: 0[\s\S]*1 Ada[\s\S]*1 routines\//);
});

test('self-healing fails and heals', async () => {
  const { code, json, stderr } = await (await examples()).json('run self-healing --local --debug');
  expect({ code, outputs: json.outputs }).toEqual({
    code: 0,
    outputs: { summary: 'Version 1.4.2 is up and healthy.' },
  });
  expect(json.heals.at(-1)).toMatchObject({ step: 'health', error_type: 'network.503', status: 'success' });
  expect(stderr).toMatch(/^\[self-heal\] health: network.503 → add_delay \S+ → retrying$/m);
  expect(stderr).toMatch(/HEAL-START.*DIAGNOSE network.503.*DECIDE add_delay.*\+ delay_seconds.*HEAL-END.* succeeded/s);
});

test('release-notes needs a key, and with one asks two models', async () => {
  const workspace = await examples('init --template release-notes');
  const refused = await workspace.json('run release-notes --local');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Set ANTHROPIC_API_KEY') });
  expect(refused.stderr).not.toContain('[log]');

  const notes = { title: 'First', changes: ['Examples'] };
  const model = await startMessagesServer([submit(notes), submit({ unsupported: [] })]);
  workspace.write({
    '.env': Object.entries(model.env)
      .map((pair) => pair.join('='))
      .join('\n'),
  });
  const { code, json } = await workspace.json('run release-notes --local --env-file .env');
  expect({ code, outputs: json.outputs, rejections: model.rejections }).toEqual({
    code: 0,
    outputs: notes,
    rejections: [],
  });
  expect(JSON.stringify(model.bodies[0].messages)).toContain('Add the examples');
  expect(json.cost_usd).toBeGreaterThan(0);
});

test('repair-tests has a model mend the code, and keeps it from the tests', async () => {
  const workspace = await examples('init --template repair-tests');
  const read = (file_path) => toolUse('Read', { file_path });
  const edit = (file_path, old_string, new_string) => toolUse('Edit', { file_path, old_string, new_string });
  const model = await startMessagesServer([
    [read('src/sum.js'), read('src/sum.test.js')],
    edit('src/sum.test.js', '3', '-1'),
    edit('src/sum.js', 'a - b', 'a + b'),
    'Made sum add.',
  ]);
  workspace.write({
    '.env': Object.entries(model.env)
      .map((pair) => pair.join('='))
      .join('\n'),
    'package.json': '{ "scripts": { "test": "node src/sum.test.js" } }',
    '.npmrc': 'update-notifier=false',
    'src/sum.js': 'exports.sum = (a, b) => a - b;\n',
    'src/sum.test.js': "require('assert').strictEqual(require('./sum').sum(1, 2), 3);\n",
  });
  const { code, json, stderr } = await workspace.json('run repair-tests --local --debug --env-file .env');
  expect({ code, heals: json.heals }).toMatchObject({ code: 0, heals: [{ action: 'repair', status: 'success' }] });
  expect(json.heals[0].diff.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/src/sum.js']);
  expect(stderr).toMatch(/DECIDE repair fixer.*EXECUTE fixer changed the files.*\+exports.sum.*HEAL-END.* succeeded/s);
});
