import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { diagnose } from '@/lib/heal/classify';
import { loadProject } from './project';
import { calling, projectFolder, writeFiles } from './testing/folder';
import { watchProject } from './watch';

test("agents come from the project, then from the user's folder", async () => {
  const project = await loadProject(
    projectFolder({
      'routinely.yaml': 'config: { a: 1 }\nnetwork: { allow: [db.internal] }\nsecrets_from_env: [KEY]',
      'agents/writer.md': '\ufeff---\r\nmodel: haiku\r\n---\r\n写得简短。\r\nBe brief.\r\n',
      'agents/README.md': '# Our agents',
      'home/.routinely/agents/writer.yaml': 'role: Hidden',
      'home/.routinely/agents/mine.yml': 'command: [./mine]',
      'routines/a.yaml': calling('writer'),
      'routines/a.test.yaml': 'cases: []',
    }),
  );
  expect(project.settings).toEqual({
    config: { a: 1 },
    networkAllow: ['db.internal'],
    secretsFromEnv: ['KEY'],
    ignoreList: [],
    providers: {},
  });
  expect([...project.agents.keys()].join(' ')).toBe(
    'writer mine explore plan general-purpose bash planner verifier filter-python github-fetcher github-comment github-pull-request slack-notifier set filter shell http wait emit approval team',
  );
  expect([...project.routines.keys()]).toEqual(['a']);
  expect(project.routines.get('a')?.routine?.agents.writer).toMatchObject({
    model: 'haiku',
    systemPrompt: '写得简短。\nBe brief.',
  });
  expect(project.files.flatMap(({ findings }) => findings)).toEqual([]);
});

test("rules come from the project, then from the user's folder", async () => {
  const { healingFiles } = await loadProject(
    projectFolder({
      'classifiers/a.yaml': '{ error_type: api.ours, match: { contains: both }, confidence: 0.5 }',
      'home/.routinely/classifiers/a.yaml': '{ error_type: api.mine, match: { contains: [both, mine] } }',
    }),
  );
  const catalog = { rules: healingFiles.rules, entryFor: () => undefined };
  expect(['both', 'mine'].map((message) => diagnose({ message }, catalog))).toMatchObject([
    { errorType: 'api.ours', rule: 'classifiers/a.yaml' },
    { errorType: 'api.mine', rule: '~/.routinely/classifiers/a.yaml' },
  ]);
});

test('each broken file has its own message, and hides no other', async () => {
  const project = await loadProject(
    projectFolder({
      'routinely.yaml': 'retention: 1m',
      'agents/broken.yaml': 'max_turns: many',
      'agents/one.yaml': 'name: twin',
      'agents/two.yaml': 'name: twin',
      'home/.routinely/agents/broken.yaml': 'role: Not meant',
      'routines/calls-broken.yaml': calling('broken'),
      'routines/calls-routine.yaml': calling('sound'),
      'routines/config.yaml': `${calling('set')}outputs: { a: {{ config.a }} }`,
      'routines/huge.yaml': '#'.repeat(3_000_000),
      'routines/latin.yaml': Buffer.from(`# café\n${calling('set')}`, 'latin1'),
      'routines/wide.yaml': Buffer.from(calling('set'), 'utf16le'),
      'routines/same.yaml': calling('set'),
      'routines/same.yml': calling('set'),
      'routines/sound.yaml': calling('set'),
    }),
  );
  expect(project.files.flatMap(({ file, findings }) => findings.map(({ code }) => `${file} ${code}`))).toEqual([
    'routinely.yaml invalid-value',
    'agents/broken.yaml invalid-value',
    'agents/two.yaml duplicate-agent',
    'routines/calls-broken.yaml unknown-agent',
    'routines/config.yaml unknown-name',
    'routines/huge.yaml limit',
    'routines/latin.yaml unreadable',
    'routines/same.yaml duplicate-routine',
    'routines/same.yml duplicate-routine',
    'routines/wide.yaml unreadable',
  ]);
  expect([...project.routines.values()].filter(({ routine }) => routine).map(({ name }) => name)).toEqual([
    'calls-routine',
    'sound',
  ]);
});

test('a folder that is not there is named', async () => {
  await expect(loadProject(join(projectFolder({}), 'gone'))).rejects.toThrow('There is no folder');
});

test('a refresh keeps what did not change', async () => {
  const dir = projectFolder({
    'routines/a.yaml': calling('set'),
    'routines/b.yaml': calling('m'),
    'agents/m.yaml': 'role: A',
  });
  const watcher = await watchProject(dir, () => {});
  onTestFinished(watcher.close);
  const first = watcher.current();
  expect(watcher.refresh()).toBe(watcher.refresh());
  expect(await watcher.refresh()).toBe(first);

  writeFiles(dir, { 'agents/m.yaml': 'role: B' });
  const second = await watcher.refresh();
  expect(second.routines.get('a')).toBe(first.routines.get('a'));
  expect(second.routines.get('b')?.routine?.agents.m).toMatchObject({ role: 'B' });

  writeFiles(dir, { 'routinely.yaml': 'config: { a: 1 }' });
  expect((await watcher.refresh()).routines.get('a')).not.toBe(first.routines.get('a'));
});

test('the watcher sees a folder that is made later, and a file that goes', async () => {
  const dir = projectFolder({});
  const onChange = vi.fn();
  const watcher = await watchProject(dir, onChange);
  onTestFinished(watcher.close);
  const names = () => [...watcher.current().routines.keys()];
  writeFiles(dir, { 'routines/a.yaml': calling('set') });
  await expect.poll(names, { timeout: 10_000 }).toEqual(['a']);
  writeFiles(dir, { 'routines/b.yaml': calling('set') });
  await expect.poll(names, { timeout: 10_000 }).toEqual(['a', 'b']);
  rmSync(join(dir, 'routines/a.yaml'));
  await expect.poll(names, { timeout: 10_000 }).toEqual(['b']);
  expect(onChange).toHaveBeenCalled();
});
