import { setTimeout as sleep } from 'node:timers/promises';
import { hasAll } from '@/lib/workers/labels';
import { warn } from '@/server/platform/log';
import { repeat } from '@/server/platform/repeat';
import { type Lane, LEASE_SECONDS, SHARED_LANE } from '@/server/queue/queue';
import { dueInFamilies } from '../children/database';
import { type Drive, drive } from '../drive';
import { databaseJournal } from '../journal/database';
import { ClaimLost } from '../journal/journal';
import type { Engine } from '../run-context';
import { type Commit, groupCommitter } from '../store/commit';
import { lanesWithWork } from '../store/routing';
import type { Snapshots } from '../store/snapshots';
import type { Store } from '../store/store';
import { type ClaimedRow, claimRuns, loadClaimed } from './claim';
import { tieToFolder } from './folder-label';
import { Sharing } from './sharing';
import { sweep } from './sweep';

export const DEFAULT_CONCURRENCY = 200;
const POLL_MS = 1_000;
/** Only for a notice that was lost. */
const LABELLED_POLL_MS = 5_000;
const HEARTBEAT_MS = 2_000;
/** Finished jobs are removed in bulk, this long after the first of them. */
const TIDY_AFTER_MS = 100;

export interface Worker {
  /** Makes a run this process's own. A command looks after no others but its parents and children; a server looks after all. */
  adopt(id: string): void;
  /** The ids of the runs that it drives now. */
  running(): string[];
  /** Tells it whether other workers take runs too. */
  share(hasPeers: boolean): void;
  /** Lets the calls under way finish for up to `graceMs`, or until `hurry`, and leaves their runs to the next worker. */
  stop(graceMs: number, hurry?: AbortSignal): Promise<void>;
}

interface Held {
  row: ClaimedRow;
  drive?: Drive;
  done: Promise<void>;
}

interface WorkerOptions {
  /** How many runs it drives at once. */
  concurrency?: number;
  /** As runs record it. A command has none. */
  name?: string;
}

export function startWorker(store: Store, snapshots: Snapshots, engine: Engine, options: WorkerOptions = {}): Worker {
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  const { database, queue, bus, lane } = store;
  const commit = groupCommitter(store);
  const adopted = lane === SHARED_LANE ? undefined : new Set<string>();
  /** By job. */
  const held = new Map<string, Held>();
  const finishedJobs: string[] = [];
  const isCrowded = () => held.size > concurrency * 0.75;
  const sharing = new Sharing();
  let mayHaveLabelledJobs = true;
  let turn = 0;
  let leaseRenewedAt = performance.now();
  let isFull = false;
  let isStopping = false;

  async function fetchRuns(): Promise<void> {
    isFull = held.size >= concurrency;
    if (isFull) return;
    await sharing.giveWay(held.size);
    const share = sharing.shareOf(concurrency - held.size);
    let taken = 0;
    for (const each of await lanesInTurn()) {
      if (taken < share && !isStopping) taken += await fetchFrom(each, share - taken);
    }
    sharing.took(taken);
    if (taken === share) fetcher.poke();
  }

  /** Each comes first in turn, so that no backlog starves another lane. */
  async function lanesInTurn(): Promise<Lane[]> {
    if (adopted || !mayHaveLabelledJobs || store.labels.length === 0) return [lane];
    mayHaveLabelledJobs = false;
    const lanes = [lane, ...(await lanesWithWork(store))];
    mayHaveLabelledJobs ||= lanes.length > 1;
    return [...lanes.splice(turn++ % lanes.length), ...lanes];
  }

  async function fetchFrom(from: Lane, count: number): Promise<number> {
    const jobs = await queue.fetch(from, count);
    if (jobs.length === 0) return 0;
    if (held.size === 0) leaseRenewedAt = performance.now();
    try {
      for (const row of await claimRuns(store, jobs, options.name)) held.set(row.job, { row, done: hold(row) });
    } finally {
      for (const job of jobs) if (!held.has(job.id)) finish(job.id);
    }
    return jobs.length;
  }

  async function hold(row: ClaimedRow): Promise<void> {
    try {
      const { run, claim } = await loadClaimed(store, snapshots, row);
      const { runsOn = [], snapshot, lacksSlot } = run;
      const lacksLabels = !hasAll(store.labels, runsOn);
      if (snapshot.routine.workspace && !lacksLabels && !lacksSlot && !isStopping)
        run.runsOn = await tieToFolder(store, engine.dataDir, row, runsOn);
      if (isStopping) return;
      const journal = databaseJournal(store, commitUnderLease, claim);
      journal.committed = (state, events) => {
        for (const event of events) store.observe?.(run, state, event);
      };
      const driving = drive(run, journal, { ...engine, isCrowded }, { hasMail: row.inboxCount > 0, lacksLabels });
      Object.assign(held.get(row.job) ?? {}, { drive: driving });
      await driving.finished;
    } catch (error) {
      if (!isStopping) warn(`put down run ${row.id}`, error);
    } finally {
      held.delete(row.job);
      finish(row.job);
      if (held.size === 0) sharing.becameIdle();
      if (isFull) fetcher.poke();
    }
  }

  /** A commit's answer may have lain unread through a freeze, and a side effect is about to start on its word. */
  function commitUnderLease(entry: Commit): Promise<boolean> {
    return commit(entry).finally(watchLease);
  }

  function finish(job: string): void {
    if (finishedJobs.push(job) === 1) setTimeout(tidier.poke, TIDY_AFTER_MS).unref();
  }

  async function removeFinishedJobs(): Promise<void> {
    const count = finishedJobs.length;
    if (count === 0) return;
    await queue.finish(finishedJobs.slice(0, count));
    finishedJobs.splice(0, count);
    if (isStopping) bus.publish({ type: 'workers' });
  }

  /** Also catches what a missed notice would have told: a takeover, or a message. */
  async function heartbeat(): Promise<void> {
    const checked = [...held.values()];
    if (checked.length === 0) return;
    const startedAt = performance.now();
    if (!database.embedded) await queue.keepAlive(checked.map(({ row }) => row.job));
    const rows = await database.query<{ id: string; epoch: number; inboxCount: number }>(
      'SELECT id, epoch, "inboxCount" FROM "Run" WHERE id = ANY($1::text[])',
      [checked.map(({ row }) => row.id)],
    );
    leaseRenewedAt = Math.max(leaseRenewedAt, startedAt);
    const current = new Map(rows.map((row) => [row.id, row]));
    for (const { row, drive } of checked) {
      const now = current.get(row.id);
      if (now?.epoch !== row.epoch) drive?.abandon(new ClaimLost());
      else if (now.inboxCount > row.inboxCount) drive?.checkInbox();
    }
  }

  /** Cut off from the database, a worker must assume that another has its runs, and end their commands. */
  async function watchLease(): Promise<void> {
    if (database.embedded || performance.now() - leaseRenewedAt < LEASE_SECONDS * 1000) return;
    const reason = new Error(`no word from the database for ${LEASE_SECONDS} s`);
    for (const { drive } of held.values()) drive?.abandon(reason);
  }

  function lookForLabelledJobs(): void {
    if (adopted || store.labels.length === 0) return;
    mayHaveLabelledJobs = true;
    fetcher.poke();
  }

  const fetcher = repeat('fetch runs', POLL_MS, fetchRuns);
  const tidier = repeat('remove finished jobs', POLL_MS, removeFinishedJobs);
  const sweeper = repeat('look for stranded runs', POLL_MS, async () => {
    if (adopted?.size !== 0) await sweep(store, adopted && (await dueInFamilies(database, [...adopted])));
  });
  const keepers = [
    repeat('renew the claims', HEARTBEAT_MS, heartbeat),
    repeat('watch the lease', POLL_MS, watchLease),
    repeat('look for labelled jobs', LABELLED_POLL_MS, async () => lookForLabelledJobs()),
  ];
  const unsubscribe = bus.subscribe((notice) => {
    if (notice.type === 'jobs' || notice.type === 'gap') fetcher.poke();
    if (notice.type === 'labelled jobs' || notice.type === 'gap') lookForLabelledJobs();
    if (notice.type === 'workers') sweeper.poke();
    if (notice.type !== 'inbox') return;
    for (const { row, drive } of held.values()) if (row.id === notice.id) drive?.checkInbox();
  });
  sweeper.poke();
  fetcher.poke();

  return {
    adopt(id) {
      if (adopted?.add(id)) sweeper.poke();
    },
    running: () => [...held.values()].map(({ row }) => row.id),
    share(hasPeers) {
      sharing.hasPeers = hasPeers;
    },
    async stop(graceMs, hurry) {
      isStopping = true;
      for (const { drive } of held.values()) drive?.drain();
      await Promise.all([fetcher.stop(), sweeper.stop()]);
      const allDone = Promise.all([...held.values()].map(({ done }) => done));
      const grace = new AbortController();
      const signal = AbortSignal.any(hurry ? [grace.signal, hurry] : [grace.signal]);
      await Promise.race([allDone, sleep(graceMs, undefined, { signal }).catch(() => {})]);
      grace.abort();
      for (const { drive } of held.values()) drive?.abandon(new Error('the worker stopped'));
      await allDone;
      unsubscribe();
      await Promise.all([tidier, ...keepers].map((task) => task.stop()));
      await removeFinishedJobs().catch((error) => warn('cannot hand back the runs', error));
    },
  };
}
