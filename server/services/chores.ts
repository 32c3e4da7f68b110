import { removeExpiredOutputs } from '@/server/engine/cache-table';
import { type Repeater, repeat } from '@/server/platform/repeat';
import type { App } from './app';
import { keepRollingUp } from './healing/blocks';
import { startNotifier } from './notifications/notifier';
import { keepLapsing } from './publishing/lapse';
import { keepPruning } from './retention/policy';
import { startScheduler } from './schedules/scheduler';
import { dispatchTriggers } from './triggers/dispatch';

export interface Chores {
  pruner: Repeater;
  stop(): Promise<void>;
}

/** What a server does by itself, and a worker or a command does not. */
export function startChores(app: App): Chores {
  const [scheduler, dispatcher, notifier] = [startScheduler(app), dispatchTriggers(app), startNotifier(app)];
  const cleaner = repeat('empty the cache', 3_600_000, () => removeExpiredOutputs(app.database));
  const [lapser, pruner, roller] = [keepLapsing(app), keepPruning(app), keepRollingUp(app.database)];
  return {
    pruner,
    async stop() {
      for (const chore of [scheduler, dispatcher, notifier, lapser, pruner, cleaner, roller]) await chore.stop();
    },
  };
}
