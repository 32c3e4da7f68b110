import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn, withToken } from '@/server/api/testing/client';
import { createWorkspace, eventually, type Server, type Workspace } from '@/server/cli/testing/workspace';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';

const routine = (name, note = '') =>
  `\uFEFFname: ${name}  # 名字\r\nworkflow:\r\n  - &a { step: a, agent: set, inputs: { n: 1 } }\r\n${note}`;

let workspace: Workspace;
let server: Server;
let api: Client['trpc'];
let files: Client['trpc'];

async function serve() {
  server = await workspace.serve();
  api = (await signedIn(server.link)).trpc;
  files = api.files;
}
beforeAll(async () => {
  workspace = await createWorkspace({
    'routines/early.yaml': routine('early'),
    'routinely.yaml': 'config: { db: { password: hunter2, port: 5432 }, mirrors: ["https://ci:hunter2@a.test"] }',
    'agents/tool.yaml': 'command: [tool, --key=hunter3]\nenv: { A: hunter4, B: "hunter5 {{ secrets.TOKEN }}" }',
  });
  await serve();
});
afterAll(() => workspace.remove());

const pathOf = (file) => join(workspace.dir, 'routines', file);
const onDisk = (file) => readFileSync(pathOf(file), 'utf8');
const history = async (name) => (await files.history.query({ name })).items;
const origins = async (name) => (await history(name)).map(({ origin }) => origin);
const save = (name, text, from) => files.save.mutate({ name, text, baseHash: from.hash });

async function given(name, extension = 'yaml') {
  workspace.write({ [`routines/${name}.${extension}`]: routine(name) });
  await eventually(async () => expect(await origins(name)).toEqual(['disk']));
  return files.read.query({ name });
}

test('a checklist is not saved over, hidden, renamed or archived', async () => {
  const text = '## Steps\n- Go\n';
  workspace.write({ 'routines/list.md': text });
  await expect(files.save.mutate({ name: 'list', text: routine('list'), baseHash: null })).rejects.toThrow('checklist');
  await expect(files.rename.mutate({ name: 'list', to: 'other' })).rejects.toThrow('checklist');
  await expect(files.archive.mutate({ name: 'list' })).rejects.toThrow('checklist');
  await expect(files.rename.mutate({ name: 'early', to: 'list' })).rejects.toThrow('already');
  expect(onDisk('list.md')).toBe(text);
  rmSync(pathOf('list.md'));
});

// Before there is an author, and with that a sandbox.
test("a draft's tests start a program only when that is asked for", async () => {
  const command = [process.execPath, '-e', 'fs.writeFileSync("ran.txt", "ran"); console.log(1)'];
  const source = JSON.stringify({ agents: [{ name: 'mark', command }], workflow: [{ step: 'a', agent: 'mark' }] });
  const tests = 'tests: [{ name: real, steps: { a: { run: true } } }]';
  const run = (mayRunPrograms) => api.tests.run.mutate({ name: 'unsaved', source, tests, mayRunPrograms });
  expect(await run(false)).toBeNull();
  expect(() => onDisk('../ran.txt')).toThrow('ENOENT');
  expect(await run(true)).toMatchObject({ file: 'routines/unsaved.test.yaml', passed: 1 });
  expect(onDisk('../ran.txt')).toBe('ran');
});

test('a save keeps every byte in the file and in a version; one with no change does nothing', async () => {
  const opened = await given('exact');
  const { ino } = statSync(pathOf('exact.yaml'));
  expect(await save('exact', opened.text, opened)).toEqual({ isSaved: true, disk: opened });
  expect([statSync(pathOf('exact.yaml')).ino, await origins('exact')]).toEqual([ino, ['disk']]);

  const text = routine('exact', 'not: [yaml\n');
  const { disk } = await save('exact', text, opened);
  expect([onDisk('exact.yaml'), await files.version.query({ name: 'exact', number: 2 })]).toEqual([text, text]);
  const versions = await history('exact');
  expect(versions).toMatchObject([
    { number: 2, origin: 'saved', author: 'owner', hash: disk.hash },
    { number: 1, origin: 'disk', author: null, hash: opened.hash },
  ]);
  expect(Date.parse(versions[0].createdAt)).toBeGreaterThanOrEqual(Date.parse(versions[1].createdAt));
  // As when its answer was lost.
  expect(await save('exact', text, opened)).toEqual({ isSaved: true, disk });
});

test('a stale save gets the other text, which is a version even if the watcher has not seen it', async () => {
  const opened = await given('stale');
  workspace.write({ 'routines/stale.yaml': 'theirs' });
  const answer = await save('stale', 'mine', opened);
  expect([answer, onDisk('stale.yaml')]).toMatchObject([{ isSaved: false, disk: { text: 'theirs' } }, 'theirs']);
  await save('stale', 'mine', answer.disk);
  expect(await origins('stale')).toEqual(['saved', 'disk', 'disk']);
  expect(await files.version.query({ name: 'stale', number: 2 })).toBe('theirs');
});

test('of simultaneous saves one wins, also between servers on one Postgres', async () => {
  const opened = await given('race');
  const other = POSTGRES_URL ? await workspace.serve() : server;
  const token = await api.tokens.create.mutate({ name: 'racer', role: 'author' });
  const clients = [server, other].map(({ url }) => withToken(url, token).trpc);
  const answers = await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      clients[n % 2].files.save.mutate({ name: 'race', text: `# ${n}`, baseHash: opened.hash }),
    ),
  );
  expect(answers.filter(({ isSaved }) => isSaved)).toHaveLength(1);
  expect(new Set(answers.map(({ disk }) => disk.text))).toEqual(new Set([onDisk('race.yaml')]));
  expect(await history('race')).toMatchObject([{ author: 'token:racer' }, { number: 1 }]);
  if (other !== server) await other.stop('SIGTERM');
});

test('restoring adds the old text as the newest version, unless the file has moved on', async () => {
  const opened = await given('back');
  const { disk } = await save('back', 'worse', opened);
  const restore = (number, from) => files.restore.mutate({ name: 'back', number, baseHash: from.hash });
  expect(await restore(1, opened)).toEqual({ isSaved: false, disk });
  expect(await restore(1, disk)).toEqual({ isSaved: true, disk: opened });
  expect(onDisk('back.yaml')).toBe(routine('back'));
  expect((await history('back'))[0]).toMatchObject({ number: 3, origin: 'restored', detail: '1' });
  await expect(restore(9, opened)).rejects.toThrow('no version 9');
});

test('a long history comes in pages', async () => {
  let disk = await given('long');
  for (let n = 0; n < 51; n++) ({ disk } = await save('long', `# ${n}`, disk));
  const first = await files.history.query({ name: 'long' });
  const second = await files.history.query({ name: 'long', cursor: first.nextCursor });
  expect([first.items.length, second.items.map(({ number }) => number), second.nextCursor]).toEqual([
    50,
    [2, 1],
    undefined,
  ]);
});

test('a removed file comes back only when that is asked for, with its history', async () => {
  const opened = await given('gone');
  rmSync(pathOf('gone.yaml'));
  expect(await save('gone', 'mine', opened)).toMatchObject({ isSaved: false, disk: { state: 'missing' } });
  expect(workspace.has('routines/gone.yaml')).toBe(false);
  await save('gone', 'mine', { hash: null });
  expect([onDisk('gone.yaml'), await origins('gone')]).toEqual(['mine', ['saved', 'disk']]);
});

test.each([
  ['latin1', Buffer.from('name: café', 'latin1')],
  ['utf16', Buffer.from('\uFEFFname: x', 'utf16le')],
  ['bare-utf16', Buffer.from('name: x', 'utf16le')],
])('a file in %s is never written, and can still be moved', async (name, bytes) => {
  const opened = await given(name);
  workspace.write({ [`routines/${name}.yaml`]: bytes });
  expect(await files.read.query({ name })).toMatchObject({ state: 'unreadable' });
  for (const from of [opened, { hash: null }]) await expect(save(name, 'mine', from)).rejects.toThrow('not UTF-8');
  await files.rename.mutate({ name, to: `${name}-2` });
  expect(readFileSync(pathOf(`${name}-2.yaml`))).toEqual(bytes);
});

test('text that could not be read back is refused', async () => {
  const opened = await given('odd');
  await expect(save('odd', 'a\0', opened)).rejects.toThrow('U+0000');
  await expect(save('odd', '#'.repeat(2 ** 21 + 1), opened)).rejects.toThrow('2 MB');
  expect([onDisk('odd.yaml'), await origins('odd')]).toEqual([opened.text, ['disk']]);
});

test('a write that fails leaves the history as it was', async () => {
  await given('blocked');
  workspace.write({ 'routines/archive': 'a file in the place of the folder' });
  await expect(files.archive.mutate({ name: 'blocked' })).rejects.toThrow('Cannot write routines/archive/blocked.yaml');
  expect([onDisk('blocked.yaml'), await origins('blocked')]).toEqual([routine('blocked'), ['disk']]);
  rmSync(pathOf('archive'));
});

test('a new routine is blank or a copy of an example, under its own name', async () => {
  await files.create.mutate({ name: '新的' });
  expect(onDisk('新的.yaml')).toBe('name: 新的\n\nworkflow: []\n');
  for (const { name: example, description } of await files.examples.query()) {
    await files.create.mutate({ name: `my-${example}`, example });
    expect(await api.routines.get.query({ name: `my-${example}` })).toMatchObject({ findings: [], description });
  }
  expect(await history('my-git-report')).toMatchObject([{ origin: 'created', detail: 'git-report' }]);
});

test('an entry of the library is installed once, with what it uses, and is audited', async () => {
  const name = 'on-pull-request';
  expect(await api.library.get.query({ name })).toMatchObject({ fate: 'new', uses: ['await-merge'] });
  await api.library.install.mutate({ name });
  expect((await api.library.install.mutate({ name })).map(({ fate }) => fate)).toEqual(Array(4).fill('same'));
  expect(await api.routines.get.query({ name: 'await-merge' })).toMatchObject({ findings: [] });
  expect(await history(name)).toMatchObject([{ origin: 'created', detail: 'the library' }]);
  expect((await api.audit.list.query({ action: 'routine.installed' })).items).toMatchObject([
    { subject: name, detail: { files: expect.arrayContaining(['routines/await-merge.test.yaml']) } },
  ]);

  await given('fan-out', 'yml');
  await expect(api.library.install.mutate({ name: 'fan-out' })).rejects.toThrow('There is a routine "fan-out" already');
  await expect(api.library.install.mutate({ name: '../examples' })).rejects.toThrow('There is no template');
  workspace.write({ scripts: 'a file in the place of the folder' });
  await expect(api.library.install.mutate({ name: 'code-review' })).rejects.toThrow('Cannot write scripts/');
  expect(readdirSync(pathOf('')).filter((file) => /^(code-review|fan-out\.test)/.test(file))).toEqual([]);
});

test('an import keeps its bytes, and takes no name that is in use', async () => {
  await given('used', 'yml');
  const text = routine('USED');
  const send = (name, fileName) => files.import.mutate({ name, fileName, text });
  await expect(send('USED', 'USED.yaml')).rejects.toThrow('There is a routine "used" already');
  await send('free', 'USED.yaml');
  await send('as-it-is', 'as it is.yml');
  expect([onDisk('free.yaml'), onDisk('as-it-is.yaml')]).toEqual([routine('free'), text]);
  expect(await history('free')).toMatchObject([{ origin: 'imported', detail: 'USED.yaml' }]);
});

test.each(['../routinely', 'archive/x', '..', '.hidden'])('the name %s leads nowhere', async (name) => {
  const listing = () => readdirSync(workspace.dir, { recursive: true });
  const before = listing();
  expect(await files.read.query({ name })).toMatchObject({ state: 'missing' });
  await expect(files.create.mutate({ name })).rejects.toThrow('A name');
  await expect(save(name, 'x', { hash: null })).rejects.toThrow('A name');
  await expect(files.rename.mutate({ name: 'early', to: name })).rejects.toThrow('A name');
  await expect(files.create.mutate({ name: 'x', example: name })).rejects.toThrow('no example');
  await expect(files.archive.mutate({ name })).rejects.toThrow('no routine');
  await expect(files.unarchive.mutate({ file: `routines/${name}.yaml`, name: 'x' })).rejects.toThrow(
    'not in the archive',
  );
  expect(listing()).toEqual(before);
});

test('a rename changes the file and its name key, and takes history and positions along', async () => {
  const [{ hash }] = await Promise.all([given('before', 'yml'), given('taken')]);
  const positions = { a: { x: 1.5, y: -2 } };
  await files.setPositions.mutate({ name: 'before', positions });
  await expect(files.rename.mutate({ name: 'before', to: 'taken' })).rejects.toThrow('already');
  await files.rename.mutate({ name: 'before', to: 'after' });
  expect([onDisk('after.yml'), workspace.has('routines/before.yml')]).toEqual([routine('after'), false]);
  expect(await history('after')).toMatchObject([{ origin: 'renamed', detail: 'before' }, { origin: 'disk' }]);
  expect(await files.version.query({ name: 'after', number: 1 })).toBe(routine('before'));
  expect([await files.positions.query({ name: 'after' }), await history('before')]).toEqual([positions, []]);
  expect(await files.successor.query({ hash })).toBe('after');
});

test("a rename to a deleted routine's name keeps both histories", async () => {
  const [first] = await Promise.all([given('heir'), given('deleted')]);
  const { disk } = await save('heir', routine('heir', '# more'), first);
  await files.restore.mutate({ name: 'heir', number: 1, baseHash: disk.hash });
  const positions = { a: { x: 1, y: 2 } };
  await files.setPositions.mutate({ name: 'heir', positions });
  rmSync(pathOf('deleted.yaml'));
  await files.rename.mutate({ name: 'heir', to: 'deleted' });
  expect((await history('deleted')).map(({ number, origin, detail }) => [number, origin, detail])).toEqual([
    [5, 'renamed', 'heir'],
    [4, 'restored', '2'],
    [3, 'saved', null],
    [2, 'disk', null],
    [1, 'disk', null],
  ]);
  const texts = await Promise.all([1, 2].map((number) => files.version.query({ name: 'deleted', number })));
  expect(texts).toEqual([routine('deleted'), routine('heir')]);
  expect([await files.positions.query({ name: 'deleted' }), await history('heir')]).toEqual([positions, []]);
});

test('the archive keeps two routines of one name apart, and is neither loaded nor linted', async () => {
  await save('twice', 'not: [yaml', await given('twice'));
  await files.archive.mutate({ name: 'twice' });
  await given('twice');
  await files.archive.mutate({ name: 'twice' });
  const [first, second] = await files.archived.query();
  expect([first, second]).toEqual([
    { file: 'routines/archive/twice.yaml', name: 'twice' },
    { file: 'routines/archive/twice~2.yaml', name: 'twice' },
  ]);
  await expect(api.routines.get.query({ name: 'twice' })).rejects.toThrow('no routine');
  const { stdout } = await workspace.run('lint');
  expect([stdout.includes('exact.yaml'), stdout.includes('twice')]).toEqual([true, false]);

  await files.unarchive.mutate(first);
  await expect(files.unarchive.mutate(second)).rejects.toThrow('already');
  await files.unarchive.mutate({ ...second, name: 'again' });
  expect([onDisk('twice.yaml'), await origins('twice')]).toEqual(['not: [yaml', ['saved', 'disk']]);
  expect([onDisk('again.yaml'), await origins('again')]).toEqual([routine('again'), ['renamed', 'disk']]);
  expect(await files.archived.query()).toEqual([]);
});

test("the browser's checker gets names and types, and no value", async () => {
  const context = await files.context.query();
  expect(JSON.stringify(context)).not.toMatch(/hunter|5432/);
  expect(context.config).toEqual({ db: { password: '', port: 0 }, mirrors: [''] });
  expect(context.agents).toContainEqual(expect.objectContaining({ env: { A: '', B: '{{ secrets.TOKEN }}' } }));
});

test("the list of agents names a shared agent's variables, and gives no value", async () => {
  const { agents } = await api.agents.list.query();
  expect(agents.find(({ agent }) => agent.name === 'tool').agent.env).toEqual({ A: '', B: '' });
});

test("a run's description and report show config, but for what looks like a secret", async () => {
  const { id } = await api.runs.start.mutate({ routine: 'early' });
  const described = await api.runs.get.query({ id });
  expect(described.snapshot.config).toEqual({
    db: { password: '«hidden»', port: 5432 },
    mirrors: ['https://«hidden»@a.test'],
  });
  const { json } = await workspace.json(`runs show ${id}`);
  expect(json.config.project.db.value.port).toBe(5432);
  expect(JSON.stringify([described, json])).not.toContain('hunter2');
});

test('a change made while the server was off is a version when it starts', async () => {
  await server.stop('SIGTERM');
  workspace.write({ 'routines/early.yaml': routine('early', '# later') });
  await serve();
  expect([await origins('early'), await origins('exact')]).toEqual([
    ['disk', 'disk'],
    ['saved', 'disk'],
  ]);
});

test('a stale save of tests writes nothing, and tests follow their routine', async () => {
  await given('tested');
  const saveTests = (text, baseHash) => api.tests.save.mutate({ name: 'tested', text, baseHash });
  const text = '\uFEFFtests:\r\n  - name: 测试\r\n';
  expect(await api.tests.read.query({ name: 'tested' })).toEqual({
    state: 'missing',
    file: 'routines/tested.test.yaml',
  });
  const { disk } = await saveTests('tests: []\n', null);
  workspace.write({ 'routines/tested.test.yaml': text });
  for (const base of [disk.hash, null])
    expect(await saveTests('mine', base)).toMatchObject({ isSaved: false, disk: { text } });
  await expect(api.tests.read.query({ name: '../routinely' })).rejects.toThrow('no routine');

  // Tests that a deleted routine left behind are not overwritten, and then nothing moves.
  workspace.write({ 'routines/left.test.yaml': 'left' });
  await expect(files.rename.mutate({ name: 'tested', to: 'left' })).rejects.toThrow('left.test.yaml already exists');
  expect([onDisk('tested.yaml'), onDisk('left.test.yaml')]).toEqual([routine('tested'), 'left']);

  await files.rename.mutate({ name: 'tested', to: 'proven' });
  expect(onDisk('proven.test.yaml')).toBe(text);
  const { file } = await files.archive.mutate({ name: 'proven' });
  expect(onDisk('archive/proven.test.yaml')).toBe(text);
  await files.unarchive.mutate({ file, name: 'returned' });
  expect(await api.tests.read.query({ name: 'returned' })).toMatchObject({ file: 'routines/returned.test.yaml', text });
});
