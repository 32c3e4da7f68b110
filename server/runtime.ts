import { findAgent } from './agents/lookup';
import { systemClock } from './engine/clock';
import type { Engine } from './engine/run-context';
import { runCreator } from './engine/store/new-runs';
import { openSnapshots } from './engine/store/snapshots';
import type { Store } from './engine/store/store';
import { startWorker } from './engine/worker/worker';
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
import type { Accounts } from './services/accounts';
import type { App } from './services/app';
import { followFolder } from './services/files/follow';
import { keepRollingUp } from './services/healing/blocks';
import { SERVER_CONNECTION } from './services/run-control';
import { runReader } from './services/run-records';
import { readPagesUrl, writePagesUrl } from './services/stored-settings';
import { watchForRecurringHeals } from './services/suggestions/watch';
import { tokenReader } from './services/tokens';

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
    workDir: projectDir,
    dataDir,
    provider: providerFrom(env),
    pagesUrl,
  };
}

/** Wires the parts together. A server gives the address of its pages, and drives every run. */
export async function openRuntime(
  settings: Settings,
  database: Database,
  { role, pagesUrl }: { role: ProcessRole; pagesUrl?: string },
): Promise<Runtime> {
  const key = await loadKey(settings, database);
  const queue = await openQueue(database);
  const bus = await openBus(database, role === 'server' ? SERVER_CONNECTION : 'routinely command');
  const store: Store = { database, queue, bus, key, lane: role === 'server' ? SHARED_LANE : privateLane() };
  if (pagesUrl) await writePagesUrl(database, pagesUrl);

  // A command may work in another checkout, whose files are no versions of the server's routines.
  const follower = role === 'server' ? followFolder(store) : undefined;
  removeLeftovers(settings.projectDir);
  const project = await watchProject(settings.projectDir, (changed) => {
    bus.publish({ type: 'project' });
    void follower?.record(changed);
  });
  await follower?.record(project.current());
  const snapshots = openSnapshots(database);
  const engine = engineFor(settings, await readPagesUrl(database));
  const worker = startWorker(store, snapshots, engine);
  let accounts: Promise<Accounts> | undefined;

  const app: App = {
    ...store,
    settings,
    snapshots,
    engine,
    worker,
    project: project.refresh,
    accounts() {
      accounts ??= import('./services/accounts').then((module) =>
        module.openAccounts(database, key, settings.publicUrl),
      );
      return accounts;
    },
    createRun: runCreator(store, snapshots),
    readRun: runReader(database, snapshots),
    actorOfToken: tokenReader(database),
  };
  const suggester = watchForRecurringHeals(app, role === 'server' ? [...project.current().routines.keys()] : []);
  const roller = role === 'server' ? keepRollingUp(database) : undefined;

  return {
    app,
    async close(graceMs) {
      await worker.stop(graceMs);
      await Promise.all([suggester.stop(), roller?.stop()]);
      await project.close();
      await follower?.close();
      await Promise.all([queue.close(), bus.flush()]);
    },
  };
}
