import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '@/lib/words';
import { describeLabels } from '@/lib/workers/labels';
import { openDatabase } from '@/server/platform/database/open';
import { logRecord, say, warn } from '@/server/platform/log';
import { VERSION } from '@/server/platform/package';
import { probeInstalled } from '@/server/platform/sandbox';
import { hasKeyOfDatabase } from '@/server/platform/secrets/key';
import { openWorker } from '@/server/runtime';
import { readSandboxState } from '@/server/services/settings/sandbox';
import { EXIT } from '../exit';
import { assertPostgres, drainOnSignal, settingsForWork, type WorkOptions } from '../work';

const RETRY_MS = 500;

export async function worker(options: WorkOptions): Promise<number> {
  const settings = settingsForWork(options);
  assertPostgres(settings, 'worker');
  const database = await openDatabase(settings);
  for (let tries = 0; !(await hasKeyOfDatabase(settings, database)); tries++) {
    if (tries === 0) say('info', 'This database is new. Waiting for a server to give it its key.');
    await sleep(RETRY_MS);
  }
  const fault = (await readSandboxState(database)).isRequired && (await probeInstalled()).fault;
  if (fault) say('warn', `This machine has no sandbox, so steps that start commands will be refused here. ${fault}`);

  const drain = drainOnSignal(options);
  const runtime = await openWorker(settings, database, options);
  process.on('unhandledRejection', (error) => warn('met an unexpected error', error));
  const { projectDir, labels } = settings;
  const { name, concurrency } = runtime.identity;
  if (options.logFormat === 'json') logRecord('info', 'working', { name, concurrency, labels, version: VERSION });
  else {
    const having = labels.length > 0 ? `, with ${describeLabels(labels)}` : '';
    console.log(
      `Routinely is working in ${projectDir} as "${name}", on up to ${formatCount(concurrency, 'run')} at once${having}.`,
    );
  }

  await drain(runtime);
  await database.close();
  return EXIT.succeeded;
}
