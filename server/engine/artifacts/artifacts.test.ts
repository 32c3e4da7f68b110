import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DatabaseBlobs } from '@/server/platform/blobs-in-database';
import { Vault } from '@/server/platform/secrets/vault';
import { shelveRun } from '../testing/runs';
import { databaseShelf, memoryShelf } from '../testing/shelves';
import { openTestStore } from '../testing/store';
import { concealed, revealed } from './masking';
import { databaseArtifacts } from './store';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const create = (yaml, options?) => shelveRun(memoryShelf, yaml, options);

async function storedText(run, name) {
  const { sha256 } = (await run.state()).artifacts.stored.get(name);
  return (await buffer(run.engine.artifacts.blobs.read(sha256))).toString();
}

/** Gives the run's next worker an empty folder. */
function moveToAnotherWorker({ engine }) {
  engine.workDir = join(engine.workDir, 'elsewhere');
  mkdirSync(engine.workDir);
}

test('an artifact is the file that its step wrote, or else its output, and never a stale file', async () => {
  const run = await create(
    `
artifacts:
  - { name: 报告, type: file, path: 出/报告.md }
  - { name: stale, type: file, path: stale.json }
  - { name: part, type: file, path: part.txt, value: "{{ output.stdout }}" }
  - { name: given, type: file, path: given.txt }
  - { name: unused, type: memory, value: [1] }
workflow:
  - { step: read, agent: shell, requires: [stale], inputs: { command: "cat {{ artifacts.报告.path }} {{ artifacts.given.path }}" } }
  - step: write
    agent: shell
    inputs: { command: "printf 'a\\\\r\\\\n' > {{ artifacts.报告.path }}; printf said" }
    outputs: [报告, stale, part]
outputs: { report: "{{ artifacts.报告 }}" }`,
    { files: { 'stale.json': 'old', 'given.txt': '\ufeff给' } },
  );
  const report = await run.drive();
  expect(report.steps.read.output.stdout).toBe('a\r\n\ufeff给');
  expect(report.outputs.report).toEqual({
    name: '报告',
    type: 'file',
    path: '出/报告.md',
    sha256: sha256('a\r\n'),
    size: 3,
    mime_type: 'text/markdown',
  });
  expect(JSON.parse(await run.readFile('stale.json'))).toMatchObject({ stdout: 'said' });
  expect([await run.readFile('part.txt'), await storedText(run, 'unused')]).toEqual(['said', '[1]']);
});

test('a wrong checksum or a missing file fails the step, unless nothing needs it', async () => {
  const { steps } = await (
    await create(`
artifacts:
  - { name: made, type: file, path: made, checksum: "sha256:${sha256('other')}" }
  - { name: absent, type: file, path: absent }
workflow:
  - { step: make, agent: set, outputs: [made] }
  - { step: after, agent: set, depends_on: [made] }
  - { step: needs, agent: set, depends_on: [absent] }
  - { step: skipped, agent: set, if: artifacts.absent != nil, depends_on: [made], always: true }
  - { step: copes, agent: set, inputs: { size: "{{ artifacts.absent.size | default: 0 }}" } }`)
  ).drive();
  expect(steps).toMatchObject({
    make: { error: { type: 'security.checksum' } },
    after: { status: 'blocked' },
    needs: { error: { type: 'filesystem.not_found', message: expect.stringContaining('"absent"') } },
    skipped: { status: 'skipped' },
    copes: { output: { size: 0 } },
  });
});

test('a path from data stays in the work folder, away from secrets and definitions', async () => {
  const paths = [
    '../out',
    'link/out',
    'a/../b',
    '.ENV.local',
    '.routinely/key',
    '.git/hooks/x',
    'routines/x.yaml',
    'alias',
  ];
  const run = await create(
    `
inputs: { paths: { type: array } }
artifacts: [${paths.map((_, n) => `{ name: a${n}, type: file, path: "{{ paths[${n}] }}" }`)}]
workflow: [${paths.map((_, n) => `{ step: s${n}, agent: set, outputs: [a${n}] }`)}]`,
    { inputs: { paths }, files: { 'inner/.env': 'KEY=1' } },
  );
  const outer = run.engine.workDir;
  Object.assign(run.engine, { workDir: join(outer, 'inner'), dataDir: join(outer, 'inner/.routinely') });
  symlinkSync(outer, join(outer, 'inner/link'));
  symlinkSync('.env', join(outer, 'inner/alias'));
  const { steps } = await run.drive();
  expect(Object.values(steps).map(({ error }) => error?.type)).toEqual(paths.map(() => 'security.blocked'));
  expect([existsSync(join(outer, 'out')), await run.readFile('inner/.env')]).toEqual([false, 'KEY=1']);
});

test('a worker that lacks the files gets them back, with the secrets that were never stored', async () => {
  const run = await create(
    `
inputs: { doc: { type: string, format: file } }
artifacts:
  - { name: tool, type: file, path: bin/tool }
  - { name: said, type: file, path: said.json }
  - { name: state, type: memory }
workflow:
  - { step: build, agent: shell, outputs: [tool], inputs: { command: "echo echo {{ secrets.KEY }} > bin/tool; chmod +x bin/tool" } }
  - { step: say, agent: set, inputs: { key: "{{ secrets.KEY }}" }, outputs: [said, state] }
  - { step: gate, agent: approval, inputs: { title: Go? }, depends_on: [tool, said] }
  - step: use
    agent: shell
    depends_on: [gate, tool]
    inputs: { command: "bin/tool | wc -c; printf %s {{ artifacts.state.value.key }} | wc -c; cat {{ doc }}" }`,
    { secrets: { KEY: '密钥-s3cret' }, inputs: { doc: 'doc.txt' }, files: { 'doc.txt': 'doc' } },
  );
  expect((await run.drive()).status).toBe('waiting');
  const kept = await Promise.all([
    run.dump(),
    run.readFile('said.json'),
    ...['tool', 'said', 'state'].map((name) => storedText(run, name)),
  ]);
  expect(kept.filter((text) => text.includes('s3cret'))).toEqual([]);
  moveToAnotherWorker(run);
  expect((await run.decide('gate', 'approve')).steps.use.output.stdout).toBe('14\n13\ndoc');
});

test("a fan-out's artifact is its list, a resume makes it anew, and a file input that was moved stays away", async () => {
  const run = await create(
    `
inputs: { doc: { type: string, format: file } }
artifacts: [{ name: all, type: file, path: all.txt }, { name: list, type: memory }]
workflow:
  - { step: move, agent: shell, inputs: { command: "mv -- {{ doc }} done" } }
  - { step: each, agent: shell, depends_on: [move], for_each: [1, 1], inputs: { command: "echo {{ item }} >> all.txt" }, outputs: [all, list] }
outputs: { bytes: "{{ artifacts.all.size }}", calls: "{{ artifacts.list.value | size }}" }`,
    { inputs: { doc: 'inbox' }, files: { inbox: 'mail' } },
  );
  expect((await run.drive()).outputs).toEqual({ bytes: 4, calls: 2 });
  expect((await run.resume('each')).outputs).toEqual({ bytes: 8, calls: 2 });
  expect(await run.readFile('inbox')).toBeUndefined();
});

test('after a crash between the call and the storing, only a worker with the file stores it', async () => {
  const crashed = async () => {
    const run = await create(`
artifacts: [{ name: it, type: file, path: it }]
workflow: [{ step: make, agent: shell, inputs: { command: echo once >> it }, outputs: [it] }]`);
    const { artifacts } = run.engine;
    await new Promise((resolve) => {
      const sizeOf = () => new Promise(() => resolve(starting.then((driving) => driving.abandon('crash'))));
      run.engine.artifacts = { ...artifacts, blobs: { ...artifacts.blobs, sizeOf } };
      const starting = run.start();
    });
    run.engine.artifacts = artifacts;
    return run;
  };
  const [same, other] = [await crashed(), await crashed()];
  expect([(await same.drive()).status, await storedText(same, 'it')]).toEqual(['succeeded', 'once\n']);
  moveToAnotherWorker(other);
  expect((await other.drive()).steps.make.error.message).toContain('stopped before the file was stored');
});

test('secrets are swapped in bytes however they are cut, and come back', async () => {
  const vault = new Vault().accept({ secrets: { A: 'abcabc密', B: 'abcabc密码' } });
  const part = fc.constantFrom('abc', 'abcabc密', '码', '«secret:A»', '«secret', '\0');
  const property = fc.asyncProperty(fc.array(part), fc.integer({ min: 1, max: 40 }), async (parts, size) => {
    const cut = (bytes) =>
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    const stored = await buffer(concealed(cut(Buffer.from(parts.join(''))), vault));
    expect(stored.toString()).toBe(vault.conceal(parts.join('')));
    expect((await buffer(revealed(cut(stored), vault))).toString()).toBe(parts.join(''));
  });
  await fc.assert(property, { seed: 1 });
});

describe('in the database', () => {
  let store: Awaited<ReturnType<typeof openTestStore>>;
  beforeAll(async () => {
    store = await openTestStore();
  });
  afterAll(() => store.close());

  async function create(yaml, options?) {
    const run = await shelveRun((stored) => databaseShelf(store, stored), yaml, options);
    run.engine.artifacts = databaseArtifacts(store.database);
    return run;
  }

  test('state comes from the last successful run, and what is read of another is pinned', async () => {
    const count = async (ends) => {
      const yaml = `
artifacts:
  - { name: count, type: memory, value: { n: 10 } }
  - { name: page, type: file, path: page.txt, value: "page {{ output.n }}" }
workflow:
  - { step: add, agent: set, inputs: { n: "{{ artifacts.count.previous.n | plus: 1 }}" }, outputs: [count, page] }
  - { step: end, agent: set, depends_on: [count], check: ${ends}, heal: false }`;
      return (await (await create(yaml)).drive()).steps.add.output.n;
    };
    expect([await count(true), await count(false), await count(true)]).toEqual([11, 12, 12]);

    const judge = await create(`
workflow:
  - { step: gate, agent: approval, inputs: { title: Go? } }
  - { step: read, agent: shell, depends_on: [gate], inputs: { command: 'cat {{ artifacts["test/page"].path }}' } }
outputs:
  count: '{{ artifacts["test/count"].value.n }}'
  none: '{{ artifacts["other/count"].value }}'`);
    await judge.drive();
    expect(await count(true)).toBe(13);
    moveToAnotherWorker(judge);
    expect(await judge.decide('gate', 'approve')).toMatchObject({
      steps: { read: { output: { stdout: 'page 12' } } },
      outputs: { count: 12, none: null },
    });
  });

  test('bytes are kept once and appear only whole, and what is left over is swept', async () => {
    const { database } = store;
    const blobs = new DatabaseBlobs(database);
    const contents = () => database.prisma.content.count();
    const age = (interval) => database.query(`UPDATE "Content" SET "usedAt" = "usedAt" - interval '${interval}'`, []);
    const before = await contents();
    const bytes = Buffer.from(Array.from({ length: 700_000 }, (_, n) => n % 251));
    const digest = { sha256: sha256(bytes), size: bytes.length };

    const broken = blobs.put(
      (async function* () {
        yield bytes;
        expect(await blobs.sizeOf(digest.sha256)).toBeUndefined();
        throw new Error('cut off');
      })(),
    );
    await expect(broken).rejects.toThrow('cut off');
    expect(await Promise.all([blobs.put([bytes]), blobs.put([bytes.subarray(0, 9), bytes.subarray(9)])])).toEqual([
      digest,
      digest,
    ]);
    expect((await buffer(blobs.read(digest.sha256))).equals(bytes)).toBe(true);
    expect(await contents()).toBe(before + 1);

    const abandoned = await blobs.begin();
    await blobs.append(abandoned, 0, bytes.subarray(0, 5));
    await expect(blobs.append(abandoned, 4, bytes.subarray(0, 5))).rejects.toThrow('out of turn');
    await expect(blobs.append(abandoned, 2 ** 30, bytes.subarray(0, 1))).rejects.toThrow('limit of 1 GB');
    await age('2 hours');
    await blobs.sweep();
    expect(await contents()).toBe(before + 1);
    await age('2 days');
    await blobs.sweep();
    expect([await contents(), await blobs.sizeOf(digest.sha256)]).toEqual([before, undefined]);
  });
});
