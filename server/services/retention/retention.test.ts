import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS } from '@/lib/duration';
import { PRUNED_LOG } from '@/lib/retention';
import { checkSettings } from '@/lib/routine/check-settings';
import { signedIn } from '@/server/api/testing/client';
import { eventually, testWorkspace } from '@/server/cli/testing/workspace';
import { runIdAt } from '@/server/engine/run-id';
import { deliver } from '@/server/engine/store/inbox';
import { openTestStore } from '@/server/engine/testing/store';
import { DatabaseBlobs } from '@/server/platform/blobs-in-database';
import { openDatabase } from '@/server/platform/database/open';
import { readSettings } from '@/server/platform/settings';
import { removeLog } from './logs';
import { prune } from './prune';

const ago = (days) => new Date(Date.now() - days * DAY_MS);

test.each(['30', '1m', '12h', '0d', '1.5d', 'true', '{}', '{ run: 3d }', '{ runs: 3d, logs: 4d }'])(
  'retention: %s is an error',
  (text) => expect(checkSettings(`retention: ${text}`).findings[0]?.severity).toBe('error'),
);

test('what is old goes, and what is open or needed stays', async () => {
  const store = await openTestStore();
  onTestFinished(() => store.close());
  const { database } = store;
  const { prisma } = database;
  await prisma.snapshot.create({ data: { hash: 's', body: '{}' } });
  const run = async (name, days, more = {}) => {
    const id = runIdAt(ago(days).getTime()) + name.replaceAll(' ', '');
    const times = { createdAt: ago(days), endedAt: ago(days) };
    const fixed = { routine: 'r', snapshotHash: 's', inputs: name, actor: 'a', trigger: 'api', status: 'succeeded' };
    return (await prisma.run.create({ data: { id, ...fixed, ...times, ...more } })).id;
  };
  const artifact = (days) => ({
    artifacts: { create: { name: 'a', routine: 'r', sha256: `${days}`, body: '{}', storedAt: ago(days) } },
  });
  const event = (id, days, more = {}) =>
    prisma.streamEvent.create({
      data: { id, name: 'e', payload: '{}', createdAt: ago(days), isPending: false, ...more },
    });
  const left = async () => (await prisma.run.findMany({ orderBy: { id: 'asc' } })).map(({ inputs }) => inputs);

  const gone = await run('old', 50);
  await run('old child', 48, { parentId: await run('old parent', 49) });
  await run('earlier artifact', 47, artifact(47));
  const kept = await run('last artifact', 46, artifact(46));
  await run('failed artifact', 45, { ...artifact(45), status: 'failed' });
  await run('staging artifact', 44, { ...artifact(44), environment: 'staging' });
  await run('draft artifact', 43, { ...artifact(43), isDraft: true });
  const review = { id: 'v', routine: 'r', step: 's', kind: 'failure', title: '', createdAt: ago(42) };
  await run('in review', 42, { status: 'failed', reviews: { create: review } });
  const parentId = await run('parent', 30);
  await run('ended child', 29, { parentId });
  await run('open child', 28, { parentId, status: 'waiting', endedAt: null });
  await deliver(store, await run('resumed', 27, { status: 'failed' }), { type: 'resume', from: [], by: 'a' });
  await event('unread', 40);
  await event('readable', 26, { runId: await run('emitter', 26) });
  await run('old key', 8, { idempotencyKey: 'old' });
  await run('recent key', 6, { idempotencyKey: 'recent' });
  await event('pending', 5, { isPending: true });
  await run('since pending', 4);
  const cutOff = await run('cut off', 20, { isPruned: true });
  await expect(deliver(store, cutOff, { type: 'resume', from: [], by: 'a' })).rejects.toThrow('pruned');
  const ticks = [gone, kept, null].map((runId, n) => ({ at: ago(50 - n), outcome: 'ran', runId }));
  await prisma.routine.create({ data: { name: 'r', latest: 0, schedule: { create: { ticks: { create: ticks } } } } });
  await prisma.delivery.createMany({
    data: ticks.map(({ at, ...rest }) => ({ ...rest, id: runIdAt(+at), routine: 'r', type: 'event', createdAt: at })),
  });

  const before = await left();
  expect(await prune(database, { runs: 3 }, { isDryRun: true })).toEqual({ runs: 8, logs: 0 });
  expect(await left()).toEqual(before);
  const both = await Promise.all([prune(database, { runs: 3 }), prune(database, { runs: 3 })]);
  expect(both[0].runs + both[1].runs).toBe(8);
  expect((await left()).join(', ')).toBe(
    'last artifact, staging artifact, in review, parent, ended child, open child, resumed, emitter, recent key, since pending',
  );
  expect((await prisma.streamEvent.findMany()).map(({ id }) => id).sort()).toEqual(['pending', 'readable']);
  expect((await prisma.tick.findMany({ orderBy: { at: 'asc' } })).map(({ runId }) => runId)).toEqual([kept, null]);
  expect((await prisma.delivery.findMany()).map(({ runId }) => runId)).toEqual([kept]);
  expect(await prisma.staleRun.count({ where: { runId: gone } })).toBe(1);

  // A resume between two batches finds a log with no hole.
  const loud = await run('loud', 2, { lineCount: 120 });
  await prisma.logChunk.createMany({
    data: Array.from({ length: 120 }, (_, n) => ({
      runId: loud,
      endLine: n + 1,
      stepEndLine: n + 1,
      step: 's',
      body: '',
    })),
  });
  const resuming = Object.create(database);
  resuming.transaction = (work) =>
    database.transaction(work).finally(() => deliver(store, loud, { type: 'resume', from: [], by: 'a' }));
  expect(await removeLog(resuming, loud, Date.now())).toBe(false);
  const chunks = await prisma.logChunk.findMany({ orderBy: { endLine: 'asc' } });
  expect(chunks.map(({ stepEndLine }) => stepEndLine - 1)).toEqual([...Array(71).keys()]);
  expect(chunks.at(-1).body).toContain('was pruned');

  const blobs = new DatabaseBlobs(database);
  const [used] = await Promise.all([1, 5_000_000].map((size) => blobs.put([Buffer.alloc(size)])));
  await prisma.artifact.updateMany({ data: { sha256: used.sha256 } });
  await prisma.content.updateMany({ data: { usedAt: ago(2) } });
  await blobs.sweep();
  expect(await prisma.content.findMany({ select: { sha256: true } })).toEqual([{ sha256: used.sha256 }]);
  expect(await prisma.contentChunk.count()).toBe(1);
});

test('nothing goes until an admin confirms, and a run whose log went can be resumed', async () => {
  const workspace = await testWorkspace({
    'routinely.yaml': 'retention: { runs: 30d, logs: 7d }',
    'routines/loud.yaml': 'workflow: [{ step: a, agent: shell, inputs: { command: seq 3 } }]',
  });
  const [old, id] = [(await workspace.json('run loud')).json.id, (await workspace.json('run loud')).json.id];
  const [oldId, agedId] = [40, 10].map((days) => `${runIdAt(+ago(days))}000000`);
  const database = await openDatabase(readSettings(workspace.dir, workspace.env));
  await database.prisma.run.update({ where: { id: old }, data: { id: oldId, endedAt: ago(40) } });
  await database.prisma.run.update({ where: { id }, data: { id: agedId, endedAt: ago(10) } });
  await database.close();

  const { trpc } = await signedIn((await workspace.serve()).link);
  const log = async () =>
    (await trpc.logs.read.query({ id: agedId, from: 0, limit: 99 })).lines.map(({ text }) => text);
  const whole = await log();
  await expect(trpc.retention.prune.mutate()).rejects.toThrow('until an admin confirms');
  await expect(trpc.retention.confirm.mutate({ runs: 90 })).rejects.toThrow('has changed');
  expect((await workspace.json('prune --dry-run')).json).toMatchObject({ runs: 1, logs: 1, isConfirmed: false });
  expect((await workspace.run('prune --confirm')).stdout).toContain('Pruned 1 run and 1 more log');
  expect(await trpc.retention.prune.mutate()).toEqual({ runs: 0, logs: 0 });
  await expect(trpc.runs.get.query({ id: oldId })).rejects.toThrow('it was pruned');
  expect(await log()).toEqual([PRUNED_LOG]);
  await trpc.runs.resume.mutate({ id: agedId, from: ['a'] });
  await eventually(async () => expect(await log()).toEqual([PRUNED_LOG, ...whole]));

  workspace.write({ 'routinely.yaml': 'retention: { runs: 30d, logs: 7d }\nconfig: 3' });
  await expect(trpc.retention.prune.mutate()).rejects.toThrow('has errors');
  workspace.write({ 'routinely.yaml': 'retention: 1d' });
  await expect(trpc.retention.prune.mutate()).rejects.toThrow('until an admin confirms');
  await eventually(async () => expect(JSON.stringify(await trpc.audit.list.query({}))).toContain('retention.lapsed'));
});
