import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, signedIn, withToken } from '@/server/api/testing/client';
import { createWorkspace, eventually, type Server, type Workspace } from '@/server/cli/testing/workspace';
import { addPerson } from '../accounts/testing/people';

const lines = (...all) => `${all.join('\n')}\n`;
const saying = (name, word, more = '') =>
  lines(
    `name: ${name}`,
    'workflow:',
    `  - { step: a, agent: set, inputs: { word: "${word}" } }`,
    'outputs: { word: "{{ workflow.a.output.word }}" }',
  ) + more;
const calling = (name, child) =>
  lines(
    `name: ${name}`,
    'workflow:',
    `  - { step: a, agent: ${child} }`,
    'outputs: { word: "{{ workflow.a.output.word }}" }',
  );
const agent = (word) => `command: [echo, '{"word": "${word}"}']\n`;
const hook = 'triggers: [{ webhook: {} }]\n';

const FILES = {
  'routinely.yaml': 'config: { tone: calm, unread: 1 }\n',
  'agents/speaker.yaml': agent('agent one'),
  'routines/deploy.yaml': saying('deploy', 'one', hook),
  'routines/caller.yaml': calling('caller', 'deploy'),
  'routines/family.yaml': calling('family', 'child'),
  'routines/child.yaml': saying('child', 'child {{ config.tone }}'),
  'routines/spoken.yaml': calling('spoken', 'speaker'),
};

type Person = Client['trpc'];
let workspace: Workspace;
let server: Server;
let api: Client;
let [owner, ann, bob, cat, dan, viewer] = [] as Person[];

beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  server = await workspace.serve();
  api = await signedIn(server.link);
  owner = api.trpc;
  const join = async (name, role) => (await addPerson(server.url, api, name, role)).browser.trpc;
  [ann, bob, cat, dan, viewer] = await Promise.all([
    ...['ann', 'bob'].map((name) => join(name, 'author')),
    ...['cat', 'dan'].map((name) => join(name, 'operator')),
    join('eve', 'viewer'),
  ]);
});
afterAll(() => workspace.remove());

const pathOf = (file) => join(workspace.dir, file);
const onDisk = (file) => readFileSync(pathOf(file), 'utf8');
const status = (name) => owner.publishing.status.query({ name });
const run = (routine, who = owner) => who.runs.execute.mutate({ routine, wait: true });
const said = async (routine) => (await run(routine)).outputs.word;
const approve = async (who, id) => (await who.reviews.decide.mutate({ ids: [id], decision: { action: 'approve' } }))[0];
const stateOf = async (id) => (await owner.publishing.get.query({ id })).state;

async function save(who, name, text) {
  const { hash } = await who.files.read.query({ name });
  expect((await who.files.save.mutate({ name, text, baseHash: hash })).isSaved).toBe(true);
}

async function ask(who, name, version = undefined) {
  const shown = await who.publishing.preview.query({ name, version });
  return (await who.publishing.request.mutate({ name, version: shown.version, hash: shown.hash })).id;
}

async function pass(id) {
  for (const who of [cat, dan]) expect(await approve(who, id)).toMatchObject({ ok: true });
}

test('publish while a colleague has a draft: the draft does not go live', async () => {
  await owner.publishing.protect.mutate({ name: 'deploy' });
  await save(ann, 'deploy', saying('deploy', 'two', hook));
  const id = await ask(ann, 'deploy');
  await save(bob, 'deploy', saying('deploy', 'three', hook));
  expect(onDisk('routines/deploy.yaml')).toBe(FILES['routines/deploy.yaml']);

  expect(await approve(ann, id)).toMatchObject({ ok: false, code: 'forbidden' });
  await approve(cat, id);
  expect(await approve(cat, id)).toMatchObject({ ok: false });
  expect([await said('deploy'), await said('caller')]).toEqual(['one', 'one']);
  await approve(dan, id);

  expect([await said('deploy'), await said('caller')]).toEqual(['two', 'two']);
  expect(onDisk('routines/deploy.yaml')).toBe(saying('deploy', 'two', hook));
  expect((await bob.files.read.query({ name: 'deploy' })).text).toContain('three');
  expect(await status('deploy')).toMatchObject({
    live: { version: 2, by: 'ann', approvedBy: ['cat', 'dan'] },
    latest: { version: 3, author: 'bob' },
    hasDraft: true,
    disk: 'same',
  });
  // Asking for another's draft does not let its writer approve it.
  const second = await ask(ann, 'deploy');
  expect(await approve(bob, second)).toMatchObject({ ok: false, code: 'forbidden' });

  await expect(bob.publishing.rollback.mutate({ name: 'deploy' })).rejects.toThrow('"admin"');
  await owner.publishing.rollback.mutate({ name: 'deploy' });
  expect([await said('deploy'), await stateOf(second)]).toEqual(['one', 'lapsed']);
  expect(onDisk('routines/deploy.yaml')).toBe(FILES['routines/deploy.yaml']);
  expect((await status('deploy')).latest.version).toBe(3);
});

test('a draft runs only for an author, and is marked', async () => {
  const draft = { name: 'deploy', version: 3 };
  await expect(run(draft, cat)).rejects.toThrow('"author"');
  const runs = [
    await run(draft, ann),
    await run({ file: 'elsewhere/deploy.yml', source: saying('deploy', 'x') }, ann),
    await run('deploy'),
  ];
  expect(runs.map(({ outputs }) => outputs.word)).toEqual(['three', 'x', 'one']);
  const { items } = await owner.runs.list.query({ routine: 'deploy', limit: 3 });
  expect(items.reverse().map(({ version, is_draft }) => [version, is_draft])).toEqual([
    [3, true],
    [null, true],
    [1, false],
  ]);
});

test("a draft's run and its children set nothing going, and neither does an earlier environment", async () => {
  const texts = {
    tell: 'workflow: [{ step: a, agent: emit, inputs: { event: go, payload: "{{ inputs.word }}" } }]\ninputs: { word: {} }',
    relay: lines(
      'inputs: { word: {} }',
      'concurrency: 1',
      'workflow:',
      '  - { step: a, agent: shell, cache: 1h, inputs: { command: "echo x >> calls; wc -l < calls" } }',
      '  - { step: b, agent: tell, inputs: { word: "{{ inputs.word }}" } }',
      '  - { step: c, agent: approval, if: inputs.word == "held", depends_on: [a, b], inputs: { title: Hold } }',
      'outputs: { calls: "{{ workflow.a.output.stdout }}" }',
    ),
    hearer: saying(
      'hearer',
      'x',
      'environment: production\ntriggers: [{ event: go }, { routine: tell }, { routine: relay }]',
    ),
    waiter: lines(
      'workflow:',
      '  - { step: a, agent: wait, inputs: { event: go } }',
      '  - { step: b, agent: wait, depends_on: [a], inputs: { event: go, expires: 1s }, continue_on_error: true }',
      'outputs: { words: ["{{ workflow.a.output }}", "{{ workflow.b.output }}"] }',
    ),
  };
  for (const [name, text] of Object.entries(texts)) await ann.files.import.mutate({ name, fileName: 'x.yaml', text });
  await owner.publishing.protect.mutate({ name: 'relay' });
  const start = (routine, environment, word = undefined) =>
    ann.runs.execute.mutate({ routine, environment, inputs: word ? { word } : {}, wait: true });
  const outcomes = async () =>
    (await api.get('/api/v1/deliveries?routine=hearer')).json.items.map(({ outcome }) => outcome);
  const waiter = await start('waiter', 'production');

  // It keeps its slot while it waits, and is the first to fill the cache.
  const held = await start({ name: 'relay', version: 1 }, 'production', 'held');
  await start('tell', 'staging', 'staged');
  await eventually(async () => expect(await outcomes()).toEqual(Array(4).fill('filtered')));

  const real = await start('relay', 'production', 'real');
  expect([real.status, Number(real.outputs.calls)]).toEqual(['succeeded', 2]);
  // The second wait reads the stream from the run's start.
  expect((await api.reaches(waiter.id, 'succeeded')).outputs.words).toEqual(['real', null]);
  await api.reaches(held.id, 'waiting');
  await owner.runs.cancel.mutate({ id: held.id });
  await eventually(async () => expect((await outcomes()).filter((outcome) => outcome === 'started')).toHaveLength(3));
  await owner.publishing.unprotect.mutate({ name: 'relay' });
  for (const name of ['hearer', 'waiter']) await ann.files.archive.mutate({ name });
});

test('a rollback does not bring back a publication of another name', async () => {
  await ann.files.rename.mutate({ name: 'relay', to: 'renamed' });
  await owner.publishing.protect.mutate({ name: 'renamed' });
  await expect(owner.publishing.rollback.mutate({ name: 'renamed' })).rejects.toThrow('when it was "relay"');
  await owner.publishing.unprotect.mutate({ name: 'renamed' });
});

test('nothing done to its file or name gets round protection', async () => {
  const name = 'deploy';
  const id = await ask(bob, name);
  const edited = saying(name, 'disk', 'schedule: "0 9 * * *"\n');
  workspace.write({ 'routines/deploy.yaml': edited });
  await eventually(async () => expect((await status(name)).latest).toEqual({ version: 4, author: null }));
  expect([await said(name), await stateOf(id), await owner.schedules.list.query()]).toEqual(['one', 'lapsed', []]);
  expect((await ann.publishing.preview.query({ name, version: 3 })).overwrites).toBe(edited);

  await ann.files.restore.mutate({ name, number: 2, baseHash: (await ann.files.read.query({ name })).hash });
  expect(onDisk('routines/deploy.yaml')).toBe(edited);
  await expect(ann.files.rename.mutate({ name, to: 'other' })).rejects.toThrow('protected');
  await expect(ann.files.archive.mutate({ name })).rejects.toThrow('protected');
  rmSync(pathOf('routines/deploy.yaml'));
  await expect(ann.files.import.mutate({ name, fileName: 'deploy.yaml', text: edited })).rejects.toThrow('protected');
  await expect(ann.files.rename.mutate({ name: 'spoken', to: name })).rejects.toThrow('protected');
  const token = await cat.account.createToken.mutate({ name: 'hook' });
  const { json } = await withToken(server.url, token).post('/api/v1/hooks/deploy', {});
  expect((await withToken(server.url, token).reaches(json.run, 'succeeded')).outputs.word).toBe('one');

  await save(ann, name, 'workflow: [{ step: a, agent: nobody }]');
  await expect(ask(ann, name)).rejects.toThrow('It has errors');
  await pass(await ask(ann, name, 4));
  expect([onDisk('routines/deploy.yaml'), await said(name)]).toEqual([edited, 'disk']);
  expect(await owner.schedules.list.query()).toMatchObject([{ routine: name }]);
});

test('a change to a child, an agent, a rule or a setting reaches it only through a request', async () => {
  for (const name of ['family', 'spoken']) await owner.publishing.protect.mutate({ name });
  await save(bob, 'child', saying('child', 'changed {{ config.tone }}'));
  const rule = 'error_type: api.rate_limit\nmatch: { contains: slow down }\n';
  await owner.teach.save.mutate({ name: 'slow', text: rule });
  workspace.write({
    'routinely.yaml': 'config: { tone: loud, unread: 2 }\n',
    'agents/speaker.yaml': agent('agent two'),
  });
  expect([await said('family'), await said('child')]).toEqual(['child calm', 'changed loud']);
  expect((await status('spoken')).changedFiles).toEqual(['agents/speaker.yaml', 'classifiers/slow.yaml']);
  expect((await owner.routines.get.query({ name: 'spoken' })).routine.agents.speaker.command[1]).toContain('agent one');

  const id = await ask(ann, 'family');
  expect(await cat.publishing.get.query({ id })).toMatchObject({
    authors: ['bob', 'owner'],
    changes: [{ file: 'routines/child.yaml' }, { kind: 'rule', after: rule }, { after: 'config:\n  tone: loud\n' }],
  });
  expect(JSON.stringify(await viewer.publishing.get.query({ id }))).not.toContain('loud');
  await approve(cat, id);
  await save(bob, 'child', saying('child', 'sneaked {{ config.tone }}'));
  expect(await approve(dan, id)).toMatchObject({ ok: false });
  expect((await cat.publishing.get.query({ id })).closed.comment).toContain('routines/child.yaml changed');
  await pass(await ask(ann, 'family'));
  expect(await said('family')).toBe('sneaked loud');
});

test('a protected child is called as it was published, with its own children and settings', async () => {
  await ann.files.import.mutate({ name: 'top', fileName: 'top.yaml', text: calling('top', 'family') });
  await save(bob, 'child', saying('child', 'unreviewed'));
  expect(await said('top')).toBe('sneaked loud');
  await owner.publishing.protect.mutate({ name: 'top' });
  await pass(await ask(ann, 'family'));
  expect([await said('family'), await said('top')]).toEqual(['unreviewed', 'sneaked loud']);
  expect((await ann.publishing.preview.query({ name: 'top' })).changes[0]).toMatchObject({
    file: 'routines/child.yaml',
    via: 'family',
  });
  await owner.publishing.unprotect.mutate({ name: 'top' });
  expect(await said('top')).toBe('unreviewed');
});

test("a push is all or nothing, and an author's stays within an author's rights", async () => {
  const fresh = { 'routines/fresh.yaml': saying('fresh', 'new') };
  const push = (files, more = {}) => ann.publishing.push.mutate({ files: { ...fresh, ...files }, ...more });
  for (const file of [
    '../x.yaml',
    'routines/../x.yaml',
    '.env',
    'routines/archive/x.yaml',
    '.claude/settings.local.json',
  ])
    await expect(push({ [file]: '' })).rejects.toThrow("not a definition's path");
  for (const text of [
    'secrets_from_env: [HOME]',
    'network: { allow: [db.internal] }',
    'environments: { staging: { config: { tone: x } } }',
  ])
    await expect(push({ 'routinely.yaml': `config: { tone: loud }\n${text}` })).rejects.toThrow('Only an admin');
  await expect(push({ '.mcp.json': '{}' })).rejects.toThrow('Only an admin');
  await expect(push({ 'routines/bad.yaml': calling('bad', 'nobody') })).rejects.toThrow('routines/bad.yaml:3');
  await expect(push({}, { prune: true })).rejects.toThrow('is protected');
  symlinkSync('..', pathOf('knowledge'));
  await expect(push({ 'knowledge/api.other.md': 'x' })).rejects.toThrow('symbolic link');
  rmSync(pathOf('knowledge'));
  // A folder in its place fails the second write.
  workspace.write({ 'routines/blocked.yaml/x': '' });
  await expect(push({ 'routines/blocked.yaml': saying('blocked', 'x') })).rejects.toThrow('already exists');
  expect([workspace.has('routines/fresh.yaml'), (await ann.files.history.query({ name: 'fresh' })).items]).toEqual([
    false,
    [],
  ]);
});

test('"routinely push" records the commit, asks with an author\'s token, and publishes with an admin\'s', async () => {
  const sent = { ...FILES, 'routines/deploy.yaml': `\uFEFF${saying('deploy', '推送').replaceAll('\n', '\r\n')}` };
  const checkout = await createWorkspace(sent, { storage: false });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: checkout.dir,
      encoding: 'utf8',
    });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'All'],
  ])
    git(...args);
  const commit = git('rev-parse', 'HEAD').trim();
  const as = async (who, name) => ({
    env: { ROUTINELY_URL: server.url, ROUTINELY_TOKEN: await who.account.createToken.mutate({ name }) },
  });
  const [author, admin] = [await as(ann, 'ci'), await as(owner, 'ci')];

  const dry = await checkout.run('push --dry-run --prune', author);
  expect(dry.stdout).toMatch(/removed +routines\/top.yaml.*deploy is protected, and would wait/s);
  expect([workspace.has('routines/top.yaml'), (await status('deploy')).requests]).toEqual([true, []]);

  const { json } = await checkout.json('push', author);
  expect(json.files).toContainEqual({ file: 'routines/top.yaml', action: 'kept' });
  const { request } = json.routines.find(({ name }) => name === 'deploy');
  expect(await owner.publishing.get.query({ id: request })).toMatchObject({
    commit,
    state: 'open',
    authors: ['ann', 'owner'],
  });
  expect([await said('deploy'), await said('child')]).toEqual(['disk', 'child calm']);
  expect((await owner.runs.list.query({ routine: 'child', limit: 1 })).items[0].commit).toBe(commit);
  const audited = async () => (await owner.audit.list.query({ action: 'project.pushed' })).items.length;
  const [entries, again] = [await audited(), await ann.publishing.push.mutate({ files: sent, commit })];
  expect(again).toMatchObject({ isChange: false, routines: json.routines });
  expect([again.files.filter(({ action }) => action !== 'kept'), await audited()]).toEqual([[], entries]);
  expect((await checkout.run(`publish show ${request}`, author)).stdout).toMatch(/\+ .*推送.*0 of 2 approvals/s);

  checkout.write({ 'routines/child.yaml': saying('child', 'uncommitted') });
  const past = await checkout.json('push --prune', admin);
  expect(past.stderr).toContain('differ from the commit');
  expect([await said('deploy'), await said('family'), await stateOf(request)]).toEqual([
    '推送',
    'uncommitted',
    'lapsed',
  ]);
  expect([onDisk('routines/deploy.yaml'), workspace.has('routines/top.yaml')]).toEqual([
    sent['routines/deploy.yaml'],
    false,
  ]);
  expect((await status('deploy')).live).toMatchObject({ origin: 'pushed', commit: `${commit}-dirty` });
  const { items } = await owner.audit.list.query({});
  expect(items).toContainEqual(
    expect.objectContaining({ subject: 'deploy', detail: expect.objectContaining({ past_protection: true }) }),
  );
  await owner.publishing.push.mutate({ files: { 'routines/caller.yaml': FILES['routines/caller.yaml'] } });
  await run('caller');
  expect((await owner.runs.list.query({ routine: 'caller', limit: 1 })).items[0].commit).toBe(`${commit}-dirty`);
  await checkout.remove();
});

test('a request needs its tests to pass, and shows what changed in them and a replay', async () => {
  const [file, testFile] = ['routines/gated.yaml', 'routines/gated.test.yaml'];
  const expecting = (word) => `tests:\n  - { name: it says so, expect: { outputs: { word: ${word} } } }\n`;
  await ann.publishing.push.mutate({ files: { [file]: saying('gated', 'one'), [testFile]: expecting('one') } });
  expect(onDisk(testFile)).toBe(expecting('one'));
  await owner.publishing.protect.mutate({ name: 'gated' });
  const past = await run('gated');

  await save(ann, 'gated', saying('gated', 'two'));
  await expect(ask(ann, 'gated')).rejects.toThrow(/gated.test.yaml:2: .*it says so/);
  await expect(owner.publishing.push.mutate({ files: { [file]: saying('gated', 'two') } })).rejects.toThrow(
    'it says so',
  );
  const files = { [file]: saying('gated', 'two'), [testFile]: expecting('two') };
  expect((await bob.publishing.push.mutate({ files, dryRun: true })).routines).toMatchObject([{ name: 'gated' }]);
  const [{ request }] = (await bob.publishing.push.mutate({ files })).routines;
  expect(await viewer.publishing.get.query({ id: request })).toMatchObject({
    changes: [{ file }, { file: testFile, before: expecting('one'), after: expecting('two') }],
    checks: [{ name: 'Checker' }, { name: 'Tests', summary: '1 passed, 0 failed' }],
    replay: { runs: [{ id: past.id, verdict: 'outputs' }] },
    authors: ['ann', 'bob'],
  });

  await approve(cat, request);
  workspace.write({ [testFile]: expecting('three') });
  expect(await approve(dan, request)).toMatchObject({ ok: false, message: expect.stringContaining(testFile) });
  rmSync(pathOf(testFile));
  const id = await ask(ann, 'gated');
  expect((await cat.publishing.get.query({ id })).changes[1]).toMatchObject({ before: expecting('one'), after: null });
  await pass(id);
  expect(await said('gated')).toBe('two');

  await owner.secrets.set.mutate({ name: 'KEY', environment: 'production', value: 'only for the published' });
  const routine = { file, source: saying('gated', '{{ secrets.KEY }}') };
  await expect(ann.runs.start.mutate({ routine, environment: 'production' })).rejects.toThrow(
    'this is a draft of "gated". Ask to publish it',
  );
});

test("a test's program runs for no preview or dry run, in the sandbox, and with no stored secret", async () => {
  const script = 'cat > out/marked.txt; touch routines/marked.txt marked.txt; echo 1';
  workspace.write({ 'out/.keep': '' });
  await owner.sandbox.change.mutate({ writable: [pathOf('out')] });
  const marking = (word) =>
    JSON.stringify({
      agents: [{ name: 'mark', command: ['sh', '-c', script] }],
      workflow: [{ step: 'a', agent: 'mark', inputs: { word, key: '{{ secrets.MARK }}' } }],
    });
  const tests = 'tests: [{ name: real, environment: production, steps: { a: { run: true } } }]';
  await owner.secrets.set.mutate({ name: 'MARK', environment: 'production', value: 'only for the published' });
  await ann.publishing.push.mutate({
    files: { 'routines/marker.yaml': marking('one'), 'routines/marker.test.yaml': tests },
  });
  await owner.publishing.protect.mutate({ name: 'marker' });
  await save(ann, 'marker', marking('two'));

  const seen = await viewer.publishing.preview.query({ name: 'marker' });
  expect([seen.checks, seen.replay]).toMatchObject([[{ name: 'Checker' }], undefined]);
  expect((await ann.publishing.preview.query({ name: 'marker' })).checks[1].summary).toContain('Not run yet');
  await ann.publishing.push.mutate({ files: { 'routines/marker.yaml': marking('three') }, dryRun: true });
  expect(workspace.has('out/marked.txt')).toBe(false);
  const { checks } = await ann.publishing.get.query({ id: await ask(ann, 'marker') });
  expect(checks[1].summary).toBe('1 passed, 0 failed');
  expect(JSON.parse(onDisk('out/marked.txt'))).toEqual({ word: 'two', key: 'made-up-MARK-value' });
  expect(['routines/marked.txt', 'marked.txt'].filter(workspace.has)).toEqual([]);
});
