import { formatDuration } from '@/lib/duration';
import { UserError } from '@/server/platform/errors';
import { logAsJson, say } from '@/server/platform/log';
import { readLabels, readSettings, type Settings } from '@/server/platform/settings';
import type { Runtime, Work } from '@/server/runtime';
import { onInterrupt } from './interrupt';

/** What `serve` and `worker` have in common. */
export interface WorkOptions extends Work {
  project: string;
  labels?: string;
  /** In seconds. */
  drain: number;
  logFormat?: 'text' | 'json';
}

export function settingsForWork({ project, labels, logFormat }: WorkOptions): Settings {
  if (logFormat === 'json') logAsJson();
  const settings = readSettings(project, process.env);
  return labels === undefined ? settings : { ...settings, labels: readLabels('--labels', labels) };
}

export function assertPostgres({ databaseUrl }: Settings, command: string): void {
  if (databaseUrl) return;
  throw new UserError(
    'invalid',
    `"routinely ${command}" needs a Postgres server, since only one process can open the embedded database. Set ROUTINELY_DATABASE_URL, or use plain "routinely serve", which drives runs itself. "routinely backup" and "routinely restore" move a project to Postgres.`,
  );
}

type Drain = (runtime: Pick<Runtime, 'close'>, fault?: Promise<Error>) => Promise<Error | undefined>;

/**
 * Listens from now on. What it returns waits for the first stop signal, or for `fault`, which it then gives back, and
 * drains. A second signal cuts that short.
 */
export function drainOnSignal({ drain }: WorkOptions): Drain {
  const hurry = new AbortController();
  let signals = 0;
  const first = new Promise<undefined>((resolve) =>
    onInterrupt(2, () => (++signals === 1 ? resolve(undefined) : hurry.abort())),
  );
  return async (runtime, fault) => {
    const cause = await Promise.race([first, fault ?? first]);
    say(
      'info',
      `Stopping. Steps under way get ${formatDuration(drain * 1000)} to finish; their runs go on with the next server or worker. A second signal stops now.`,
    );
    await runtime.close(drain * 1000, hurry.signal);
    return cause;
  };
}
