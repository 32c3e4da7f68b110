import { findAgent } from './agents/lookup';
import { databaseArtifacts, temporaryArtifacts } from './engine/artifacts/store';
import { databaseCache, removeExpiredOutputs } from './engine/cache-table';
import { databaseChildren } from './engine/children/database';
import { type Clock, systemClock } from './engine/clock';
import { storedStream } from './engine/events/stored-stream';
import { memoryStream } from './engine/events/stream';
import type { Engine } from './engine/run-context';
import { runCreator } from './engine/store/new-runs';
import { openSnapshots } from './engine/store/snapshots';
import type { Store } from './engine/store/store';
import { startWorker, type WorkerOptions } from './engine/worker/worker';
import { graveSignIn, heal } from './healing/heal';
import { openBus } from './platform/bus';
import type { Database } from './platform/database/database';
import type { ProcessRole } from './platform/folder-lock';
import { providerFrom } from './platform/provider';
import { type Repeater, repeat } from './platform/repeat';
import { loadKey } from './platform/secrets/key';
import type { Settings } from './platform/settings';
import { removeLeftovers } from './project/leftovers';
import { watchProject } from './project/watch';
import { openQueue, privateLane, SHARED_LANE } from './queue/queue';
import type { Accounts } from './services/accounts/auth';
import type { App } from './services/app';
import { keepSweepingArtifacts } from './services/artifacts';
import { followFolder } from './services/files/follow';
import { keepRollingUp } from './services/healing/blocks';
import { logEvent } from './services/monitoring/log-event';
import { startNotifier } from './services/notifications/notifier';
import { keepLapsing } from './services/publishing/lapse';
import { lastLiveProject } from './services/publishing/live';
import { keepPruning } from './services/retention/policy';
import { SERVER_CONNECTION } from './services/run-control';
import { runReader } from './services/run-records';
import { startScheduler } from './services/schedules/scheduler';
import { assertConfinable, sandboxReader } from './services/settings/sandbox';
import { readPagesUrl, writePagesUrl } from './services/stored-settings';
import { watchForRecurringHeals } from './services/suggestions/watch';
import { tokenReader } from './services/tokens';
import { dispatchTriggers, isWatched } from './services/triggers/dispatch';

export interface Runtime {
  app: App;
  /** Gives the calls under way `graceMs` to finish. The database stays open. */
  close(graceMs: number): Promise<void>;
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

interface RuntimeOptions {
  role: ProcessRole | 'worker';
  /** A server gives the address of its pages. */
  pagesUrl?: string;
  clock?: Clock;
  work?: WorkerOptions;
}

/** Wires the parts together. Servers and workers share all runs but those that a command drives itself. */
export async function openRuntime(
  settings: Settings,
  database: Database,
  { role, pagesUrl, clock = systemClock, work }: RuntimeOptions,
): Promise<Runtime> {
  const queue = await openQueue(database);
  const bus = await openBus(database, role === 'server' ? SERVER_CONNECTION : `routinely ${role}`);
  // After the bus, by whose connection a rotation of the key sees this process.
  const key = await loadKey(settings, database);
  const store: Store = { database, queue, bus, key, lane: role === 'command' ? privateLane() : SHARED_LANE };
  if (pagesUrl) await writePagesUrl(database, pagesUrl);

  // A command may work in another checkout, whose files are no versions of the server's routines.
  const follower = role === 'server' ? followFolder(store) : undefined;
  let pruner: Repeater | undefined;
  removeLeftovers(settings.projectDir);
  const project = await watchProject(settings.projectDir, (changed) => {
    bus.publish({ type: 'project' });
    void follower?.record(changed);
    pruner?.poke();
  });
  await follower?.record(project.current());
  const snapshots = openSnapshots(database);
  const engine = { ...engineFor(settings, await readPagesUrl(database)), clock };
  engine.readSandbox = sandboxReader(database);
  engine.events = storedStream(store);
  store.isWatched = (routine) =>
    [project.current(), lastLiveProject(database)].some((each) => each && isWatched(each, routine));
  const createRun = runCreator(store, snapshots);
  engine.children = databaseChildren(store, createRun);
  engine.cache = databaseCache(store);
  engine.artifacts = databaseArtifacts(database);
  const metrics = role === 'server' ? new (await import('./services/monitoring/metrics')).Metrics() : undefined;
  store.observe = (run, state, event) => {
    metrics?.count(run, state, event);
    logEvent(run, event);
  };
  const worker = startWorker(store, snapshots, engine, work);
  let accounts: Promise<Accounts> | undefined;

  const app: App = {
    ...store,
    settings,
    snapshots,
    engine,
    worker,
    metrics,
    project: project.refresh,
    accounts() {
      accounts ??= import('./services/accounts/auth').then((module) =>
        module.openAccounts(database, key, settings.publicUrl),
      );
      return accounts;
    },
    createRun: (run) => assertConfinable(database, run.snapshot).then(() => createRun(run)),
    readRun: runReader(database, snapshots),
    actorOfToken: tokenReader(database),
  };
  const suggester = watchForRecurringHeals(app, role === 'server' ? [...project.current().routines.keys()] : []);
  const scheduler = role === 'server' ? startScheduler(app) : undefined;
  const dispatcher = role === 'server' ? dispatchTriggers(app) : undefined;
  const notifier = role === 'server' ? startNotifier(app) : undefined;
  const cleaner =
    role === 'server' ? repeat('empty the cache', 3_600_000, () => removeExpiredOutputs(database)) : undefined;
  const lapser = role === 'server' ? keepLapsing(app) : undefined;
  pruner = role === 'server' ? keepPruning(app) : undefined;
  const artifactSweeper = keepSweepingArtifacts(app);
  const roller = role === 'server' ? keepRollingUp(database) : undefined;

  return {
    app,
    async close(graceMs) {
      await scheduler?.stop();
      await dispatcher?.stop();
      await notifier?.stop();
      await lapser?.stop();
      await pruner?.stop();
      await worker.stop(graceMs);
      await Promise.all([suggester.stop(), artifactSweeper.stop(), roller?.stop(), cleaner?.stop()]);
      await project.close();
      await follower?.close();
      await Promise.all([queue.close(), bus.flush()]);
    },
  };
}
