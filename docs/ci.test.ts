import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { eventually } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';
import { page, read } from './testing/pages';
import { installedProject } from './testing/session';

const PAGE = read('docs/ci.md');
const [HOOK, GITHUB, SCANNING, GITLAB] = page('ci').blocks.map(({ text }) => text);
const UNIT = page('deployment').blocks.find(({ lang }) => lang === 'ini').text;

const routineCalling = (agent) => `workflow: [{ step: a, agent: ${agent} }]\n`;

async function repository(files = {}, options = {}) {
  const project = await installedProject({ '.gitignore': 'node_modules\n', ...files }, options);
  await project.sh('git init -q . && git config user.name Test && git config user.email test@example.com');
  return project;
}

test('the hook refuses a commit until the fix is staged, in a subfolder too', async () => {
  const { dir, sh, write } = await repository({
    '.githooks/pre-commit': HOOK.replace('project=.', 'project="my ops"'),
    'my ops/routines/检查.yaml': routineCalling('sett'),
  });
  chmodSync(join(dir, '.githooks/pre-commit'), 0o755);
  await sh(`${PAGE.match(/`(git config .*?)`/)[1]} && git add .`);
  write({ 'my ops/routines/检查.yaml': routineCalling('set') });
  expect(await sh('git commit -m First')).toEqual({ code: 1, output: expect.stringContaining('no agent "sett"') });
  expect(await sh('git commit -am First')).toEqual({ code: 0, output: expect.stringContaining('No problems') });

  write({ 'my ops/routines/检查.test.yaml': 'tests: [{ name: wrong, expect: { status: failed } }]' });
  expect(await sh('git add . && git commit -m Second')).toEqual({
    code: 1,
    output: expect.stringContaining('1 failed'),
  });
  write({ 'notes.txt': '' });
  expect(await sh('git add notes.txt && git commit -qm Notes notes.txt')).toEqual({ code: 0, output: '' });
});

test("the unit serves, and both services' jobs check a project and push it there", async () => {
  const [server, project] = await Promise.all([repository({}, { hasDatabase: true }), repository()]);
  const unit = UNIT.replaceAll(/\/(opt|srv)\/routinely/g, server.dir).replace('7420', '0');
  writeFileSync(join(server.dir, 'routinely.service'), unit);
  const verified = spawnSync('systemd-analyze', ['verify', join(server.dir, 'routinely.service')], {
    encoding: 'utf8',
  });
  // It only warns of a key that it does not know.
  if (!verified.error) expect([verified.status, verified.stderr.match(/.*routinely.*/g)]).toEqual([0, null]);

  const [command, ...args] = unit.match(/^ExecStart=(.*)/m)[1].split(' ');
  const service = spawn(command, args, { cwd: unit.match(/^WorkingDirectory=(.*)/m)[1], env: server.env });
  onTestFinished(() => void service.kill('SIGKILL'));
  let journal = '';
  service.stdout.on('data', (piece) => (journal += piece));

  for (const file of ['git-report.yaml', 'git-report.test.yaml']) {
    cpSync(join(PACKAGE_DIR, 'examples/routines', file), join(project.dir, 'routines', file));
  }
  await project.sh('git add . && git commit -m First');
  const github = parse(GITHUB).jobs;
  const gitlab = parse(GITLAB);
  const script = (lines) => lines.filter((line) => line && line !== 'npm ci').join('\n');
  // The runner puts what a step wrote to this file on the next step's PATH.
  const addPath = 'PATH="$(cat "$GITHUB_PATH"):$PATH"';
  const onGithub = (steps, env = {}) =>
    project.sh(script(steps.flatMap(({ run }) => [run, run?.includes('GITHUB_PATH') && addPath])), {
      GITHUB_PATH: join(project.env.TMPDIR, `path-${steps.length}`),
      ...env,
    });
  const onGitlab = (job, env = {}) => project.sh(script([...gitlab.default.before_script, ...job.script]), env);

  const passed = { code: 0, output: expect.stringMatching(/[1-9] passed, 0 failed/) };
  expect(await onGithub([...github.check.steps, ...parse(SCANNING)])).toEqual(passed);
  expect(JSON.parse(project.lines(parse(SCANNING)[1].with.sarif_file).join('')).runs[0].results).toEqual([]);
  expect(await onGitlab(gitlab.check)).toEqual(passed);
  expect(project.lines(gitlab.check.artifacts.reports.junit).join('')).toContain('<testcase');

  const [url] = await eventually(() => journal.match(/http:\/\/[\d.:]+(?=\/)/) ?? expect.fail(journal));
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  const token = (await server.run(PAGE.match(/`routinely (token create .*?)`/)[1])).stdout.trim();
  const variables = { ROUTINELY_URL: url, ROUTINELY_TOKEN: token };
  expect(Object.keys(github.deploy.steps.at(-1).env)).toEqual(Object.keys(variables));
  expect(await onGithub(github.deploy.steps, variables)).toMatchObject({ code: 0 });
  expect(server.has('routines/git-report.yaml')).toBe(true);
  project.write({ 'routines/added.yaml': routineCalling('set') });
  expect(await onGitlab(gitlab.deploy, variables)).toMatchObject({ code: 0 });
  expect(server.has('routines/added.yaml')).toBe(true);

  project.write({ 'routines/added.yaml': routineCalling('sett') });
  const annotated = expect.stringContaining('::error file=routines/added.yaml,line=1,');
  expect(await onGithub(github.check.steps)).toEqual({ code: 1, output: annotated });
  service.kill('SIGTERM');
  expect(await once(service, 'exit')).toEqual([0, null]);
});
