import { openDatabase } from '@/server/platform/database/open';
import { UserError } from '@/server/platform/errors';
import { say, warn } from '@/server/platform/log';
import { readSettings, type Settings } from '@/server/platform/settings';
import { openRuntime } from '@/server/runtime';
import { EXIT } from './exit';
import { onInterrupt } from './interrupt';

const GRACE_MS = 3_600_000;

export async function worker(options: { project: string; concurrency?: number }): Promise<number> {
  const settings = readSettings(options.project, process.env);
  assertPostgres(settings, 'worker');
  const database = await openDatabase(settings);
  const stopSignal = new Promise<void>((resolve) => onInterrupt(1, resolve));
  const runtime = await openRuntime(settings, database, { role: 'worker', work: options });
  process.on('unhandledRejection', (error) => warn('met an unexpected error', error));
  console.log(`Routinely is working in ${settings.projectDir}.`);

  await stopSignal;
  say('info', 'Stopping.');
  await runtime.close(GRACE_MS);
  await database.close();
  return EXIT.succeeded;
}

export function assertPostgres({ databaseUrl }: Settings, command: string): void {
  if (databaseUrl) return;
  throw new UserError(
    'invalid',
    `"routinely ${command}" needs a Postgres server, since only one process can open the embedded database. Set ROUTINELY_DATABASE_URL, or use plain "routinely serve", which drives runs itself. "routinely backup" and "routinely restore" move a project to Postgres.`,
  );
}
