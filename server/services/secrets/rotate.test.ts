import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readMessages } from '@/server/engine/store/inbox';
import { loadKey } from '@/server/platform/secrets/key';
import { keyFileIn } from '@/server/platform/secrets/key-file';
import { SEALED_COLUMNS } from '@/server/platform/secrets/sealed-columns';
import { rotateKey } from './rotate';
import { startOver } from './start-over';
import { readSecrets } from './store';
import { testProject } from './testing/project';

const echo = (more) =>
  `agent: shell, inputs: { command: 'echo "$T" >> used', env: { T: "{{ secrets.TOKEN }}" } }, ${more}`;
const gate = (id, after) => `{ step: ${id}, agent: approval, inputs: { title: Go? }, depends_on: [${after}] }`;

const FILES = {
  'routines/plain.yaml': 'workflow: [{ step: a, agent: set, inputs: { n: 1 } }]',
  'routines/gated.yaml': `workflow:
  - { step: first, ${echo('cache: 1h')} }
  - ${gate('one', 'first')}
  - ${gate('two', 'one')}
  - { step: last, ${echo('depends_on: [two], always: true')} }`,
};

/** The database, but the process dies before the transaction's statement of that number, or else after its commit. */
function dyingAt(database, number) {
  let count = 0;
  const counted =
    (call) =>
    (...args) =>
      count++ === number ? Promise.reject(new Error('died before the commit')) : call(...args);
  return {
    ...database,
    async transaction(work) {
      await database.transaction((sql) => work({ query: counted(sql.query), script: counted(sql.script) }));
      throw new Error('died after the commit');
    },
  };
}

test('a rotation that dies at any point loses nothing, and a lost key has a way out', async () => {
  const project = await testProject(FILES);
  const { database, settingsWith } = project;
  const file = keyFileIn(settingsWith().dataDir);
  let server = await project.start();
  const approve = (run, step) => server.api.reviews.decide({ run, step, decision: { action: 'approve' } });
  const reaches = (id, status) =>
    expect.poll(async () => (await server.api.runs.report({ id })).status, { timeout: 20_000 }).toBe(status);
  await server.api.secrets.set({ name: 'TOKEN', value: 'hunter2-hunter2' });
  const [{ id }, { id: doomed }] = [await server.run('gated'), await server.run('gated')];
  await approve(id, 'one');
  if (!database.embedded) await expect(rotateKey(settingsWith(), database)).rejects.toThrow('Stop every');
  await project.stop();

  const named = await database.query(
    `SELECT table_name FROM information_schema.columns WHERE column_name ILIKE '%sealed%' AND table_schema = 'public'`,
    [],
  );
  expect([...SEALED_COLUMNS.map(({ table }) => table), 'CachedOutput']).toEqual(
    expect.arrayContaining(named.map((row) => row.table_name)),
  );

  async function expectReadable(env) {
    const store = { database, key: await loadKey(settingsWith(env), database) };
    expect(await readSecrets(store, 'development', ['TOKEN'])).toEqual({ TOKEN: 'hunter2-hunter2' });
    expect((await readMessages(store, id, 0))[0]).toMatchObject({ type: 'decide' });
  }
  const first = readFileSync(file, 'utf8');
  let deaths = 0;
  while (
    await rotateKey(settingsWith(), dyingAt(database, deaths++)).catch(
      ({ message }) => message === 'died before the commit',
    )
  )
    await expectReadable();
  await expectReadable();
  expect(deaths).toBeGreaterThan(10);
  expect(readFileSync(file, 'utf8')).not.toBe(first);
  expect((await loadKey(settingsWith({ ROUTINELY_SECRET_KEY: first.trim() }), database)).mismatch).toBeDefined();
  expect(await database.prisma.cachedOutput.count()).toBe(0);

  // A key in the environment
  const old = { ROUTINELY_SECRET_KEY: readFileSync(file, 'utf8').trim() };
  const next = { ROUTINELY_SECRET_KEY: 'the next key, long enough' };
  const both = settingsWith({ ...old, ROUTINELY_NEW_SECRET_KEY: next.ROUTINELY_SECRET_KEY });
  await expect(rotateKey(settingsWith(old), database)).rejects.toThrow('ROUTINELY_NEW_SECRET_KEY');
  await expect(rotateKey(both, dyingAt(database, 8))).rejects.toThrow('died');
  await expectReadable(old);
  expect(await rotateKey(both, database)).toMatchObject({ rotated: true, resealed: 4, unreadable: 0 });
  expect(await rotateKey(both, database)).toMatchObject({ rotated: false });
  await expect(startOver(settingsWith(next), database, true)).rejects.toThrow('nothing is lost');
  server = await project.start(next);
  await approve(id, 'two');
  await reaches(id, 'succeeded');
  expect(project.lines('used')).toEqual(['hunter2-hunter2', 'hunter2-hunter2']);

  // A lost key
  rmSync(file);
  server = await project.start();
  await expect(server.run('gated')).rejects.toThrow('routinely key reset');
  await expect(server.api.secrets.set({ name: 'B', value: 'b' })).rejects.toThrow('routinely key reset');
  expect(await server.run('plain')).toMatchObject({ status: 'succeeded' });
  await project.stop();
  const losses = { secrets: [{ name: 'TOKEN', environment: 'development' }], settings: [], cancelled_runs: [doomed] };
  expect(await startOver(settingsWith(), database, false)).toEqual(losses);
  await expectReadable(next);
  expect(await startOver(settingsWith(), database, true)).toEqual(losses);

  server = await project.start();
  await reaches(doomed, 'cancelled');
  expect(project.lines('used')).toHaveLength(2);
  await expect(server.api.runs.resume({ id: doomed })).rejects.toThrow('lost with the old key');
  expect(await server.api.secrets.list()).toMatchObject({
    items: [{ name: 'TOKEN', is_lost: true }],
    key_problem: null,
  });
  await server.api.secrets.set({ name: 'TOKEN', value: 'set-again' });
  await server.run('gated');
  expect(project.lines('used').at(-1)).toBe('set-again');
});
