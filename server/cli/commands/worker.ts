import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '@/lib/words';
import { describeLabels } from '@/lib/workers/labels';
import { openDatabase } from '@/server/platform/database/open';
import { UserError } from '@/server/platform/errors';
import { logRecord, say, warn } from '@/server/platform/log';
import { VERSION } from '@/server/platform/package';
import { probeInstalled } from '@/server/platform/sandbox';
import { hasKeyOfDatabase } from '@/server/platform/secrets/key';
import { PROJECT_PARTS } from '@/server/project/layout';
import { openWorker } from '@/server/runtime';
import { readSandboxState } from '@/server/services/settings/sandbox';
import { EXIT } from '../exit';
import { assertPostgres, drainOnSignal, settingsForWork, type WorkOptions } from '../work';

const RETRY_MS = 500;

/** A worker takes its share of all runs, and in the wrong folder their steps would fail or work on the wrong files. */
function assertProject(dir: string): void {
  if (PROJECT_PARTS.some((part) => existsSync(join(dir, part)))) return;
  throw new UserError(
    'invalid',
    `${dir} is not a Routinely project, so steps would not find their scripts and files. Start the worker in a copy of the project, or name the folder that steps should work in with --project.`,
  );
}

export async function worker(options: WorkOptions & { isFolderNamed: boolean }): Promise<number> {
  const settings = settingsForWork(options);
  assertPostgres(settings, 'worker');
  if (!options.isFolderNamed) assertProject(settings.projectDir);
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
