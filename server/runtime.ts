import { hostname } from 'node:os';
import type { Snapshot } from '@/lib/routine/model';
import { hasAll } from '@/lib/workers/labels';
import { findAgent } from './agents/lookup';
import { databaseArtifacts, temporaryArtifacts } from './engine/artifacts/store';
import { databaseCache } from './engine/cache-table';
import { databaseChildren } from './engine/children/database';
import { type Clock, systemClock } from './engine/clock';
import { storedStream } from './engine/events/stored-stream';
import { memoryStream } from './engine/events/stream';
import type { Engine } from './engine/run-context';
import { runCreator } from './engine/store/new-runs';
import { openSnapshots } from './engine/store/snapshots';
import type { Store } from './engine/store/store';
import { learnFolderLabel } from './engine/worker/folder-label';
import { type Identity, keepPresent } from './engine/worker/presence';
import { DEFAULT_CONCURRENCY, startWorker } from './engine/worker/worker';
import { graveSignIn, heal } from './healing/heal';
import { openBus } from './platform/bus';
import type { Database } from './platform/database/database';
import type { ProcessRole } from './platform/folder-lock';
import { providerFrom } from './platform/provider';
import { loadKey } from './platform/secrets/key';
import type { Settings } from './platform/settings';
import { removeLeftovers } from './project/leftovers';
import { watchProject } from './project/watch';
import { openQueue, privateLane, SHARED_LANE } from './queue/queue';
import type { Accounts } from './services/accounts/auth';
import { tokenReader } from './services/accounts/tokens';
import type { App } from './services/app';
import { type Chores, startChores } from './services/chores';
import { followFolder } from './services/files/follow';
import { logEvent } from './services/monitoring/log-event';
import { lastLiveProject } from './services/publishing/live';
import { keepSweepingArtifacts } from './services/runs/artifacts';
import { runReader } from './services/runs/records';
import { readPagesUrl, writePagesUrl } from './services/settings/pages-url';
import { assertConfinable, sandboxReader } from './services/settings/sandbox';
import { watchForRecurringHeals } from './services/suggestions/watch';
import { isWatched, watchedIn } from './services/triggers/dispatch';
import { followTeamSettings } from './services/workers/team-settings';

export interface Runtime {
  app: App;
  /** Gives the calls under way `graceMs` to finish, or until `hurry`. The database stays open. */
  close(graceMs: number, hurry?: AbortSignal): Promise<void>;
}

export function engineFor({ projectDir, dataDir, env }: Settings, pagesUrl?: string): Engine {
  return {
    findAgent,
    heal,
    graveSignIn,
    clock: systemClock,
    events: memoryStream(),
    workDir: projectDir,
    artifacts: temporaryArtifacts,
    dataDir,
    provider: providerFrom(env),
    pagesUrl,
  };
}

/** How a server or worker drives runs. */
export type Work = Partial<Omit<Identity, 'kind'>>;

interface RuntimeOptions {
  role: ProcessRole;
  /** A server gives the address of its pages. */
  pagesUrl?: string;
  clock?: Clock;
  work?: Work;
}

async function openStore(settings: Settings, database: Database, role: ProcessRole | 'worker'): Promise<Store> {
  const queue = await openQueue(database);
  const bus = await openBus(database, `routinely ${role}`);
  // After the bus, by whose connection a rotation of the key sees this process.
  const key = await loadKey(settings, database);
  const lane = role === 'command' ? privateLane() : SHARED_LANE;
  const store: Store = { database, queue, bus, key, lane, labels: [...settings.labels] };
  await learnFolderLabel(store, settings.dataDir);
  return store;
}

async function openEngine(settings: Settings, store: Store, clock: Clock) {
  const { database } = store;
  const snapshots = openSnapshots(database);
  const createRun = runCreator(store, snapshots);
  const engine: Engine = {
    ...engineFor(settings, await readPagesUrl(database)),
    clock,
    readSandbox: sandboxReader(database, settings.databaseUrl),
    events: storedStream(store),
    children: databaseChildren(store, createRun),
    cache: databaseCache(store),
    artifacts: databaseArtifacts(database),
  };
  return { snapshots, createRun, engine };
}

function identityOf(kind: Identity['kind'], { name, concurrency }: Work = {}): Identity {
  return { kind, name: name ?? `${hostname()}-${process.pid}`, concurrency: concurrency ?? DEFAULT_CONCURRENCY };
}

/** A process that only drives runs. It reads no definitions from its folder. */
export async function openWorker(settings: Settings, database: Database, work: Work) {
  const store = await openStore(settings, database, 'worker');
  const { snapshots, engine } = await openEngine(settings, store, systemClock);
  const team = await followTeamSettings(store, {
    watches: () => [],
    onPagesUrl: (pagesUrl) => Object.assign(engine, { pagesUrl }),
  });
  store.isWatched = team.isWatched;
  store.observe = (run, _state, event) => logEvent(run, event);
  const identity = identityOf('worker', work);
  const worker = startWorker(store, snapshots, engine, identity);
  const presence = keepPresent(store, worker, identity, settings.dataDir);
  await presence.announce();
  const artifactSweeper = keepSweepingArtifacts({ database, settings });

  const close: Runtime['close'] = async (graceMs, hurry) => {
    presence.drain();
    await worker.stop(graceMs, hurry);
    await Promise.all([presence.leave(), team.stop(), artifactSweeper.stop()]);
    await Promise.all([store.queue.close(), store.bus.flush()]);
  };
  return { identity, close };
}

/** Wires the parts together. Servers and workers share all runs but those that a command drives itself. */
export async function openRuntime(
  settings: Settings,
  database: Database,
  { role, pagesUrl, clock = systemClock, work }: RuntimeOptions,
): Promise<Runtime> {
  const store = await openStore(settings, database, role);
  const { queue, bus, key } = store;
  if (pagesUrl) await writePagesUrl(database, pagesUrl);

  // A command may work in another checkout, whose files are no versions of the server's routines.
  const follower = role === 'server' ? followFolder(store) : undefined;
  let chores: Chores | undefined;
  removeLeftovers(settings.projectDir);
  const project = await watchProject(settings.projectDir, (changed) => {
    bus.publish({ type: 'project' });
    void follower?.record(changed);
    chores?.pruner.poke();
  });
  await follower?.record(project.current());
  const { snapshots, createRun, engine } = await openEngine(settings, store, clock);
  const projects = () => [project.current(), lastLiveProject(database) ?? []].flat();
  const team =
    role === 'server' && !database.embedded
      ? await followTeamSettings(store, { watches: () => projects().flatMap(watchedIn) })
      : undefined;
  store.isWatched = (routine) => team?.isWatched(routine) || projects().some((each) => isWatched(each, routine));
  const metrics = role === 'server' ? new (await import('./services/monitoring/metrics')).Metrics() : undefined;
  store.observe = (run, state, event) => {
    metrics?.count(run, state, event);
    logEvent(run, event);
  };
  const identity = role === 'server' ? identityOf('server', work) : undefined;
  const worker = startWorker(store, snapshots, engine, identity);
  const presence = identity && keepPresent(store, worker, identity, settings.dataDir);
  await presence?.announce();
  // Another machine's sandbox is for its own worker to judge.
  const mayRunHere = ({ routine }: Snapshot) => work?.concurrency !== 0 && hasAll(store.labels, routine.runsOn ?? []);
  let accounts: Promise<Accounts> | undefined;

  const app: App = {
    ...store,
    settings,
    snapshots,
    engine,
    worker,
    presence,
    metrics,
    project: project.refresh,
    accounts() {
      accounts ??= import('./services/accounts/auth').then((module) =>
        module.openAccounts(database, key, settings.publicUrl),
      );
      return accounts;
    },
    async createRun(run) {
      if (mayRunHere(run.snapshot)) await assertConfinable(engine, run.snapshot);
      return createRun(run);
    },
    readRun: runReader(database, snapshots),
    actorOfToken: tokenReader(database),
  };
  const suggester = watchForRecurringHeals(app, role === 'server' ? [...project.current().routines.keys()] : []);
  chores = role === 'server' ? startChores(app) : undefined;
  const artifactSweeper = keepSweepingArtifacts(app);

  return {
    app,
    async close(graceMs, hurry) {
      presence?.drain();
      await chores?.stop();
      await worker.stop(graceMs, hurry);
      await Promise.all([presence?.leave(), team?.stop()]);
      await Promise.all([suggester.stop(), artifactSweeper.stop()]);
      await project.close();
      await follower?.close();
      await Promise.all([queue.close(), bus.flush()]);
    },
  };
}
