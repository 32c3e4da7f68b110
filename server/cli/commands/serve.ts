import { setTimeout as sleep } from 'node:timers/promises';
import { readProxies } from '@/server/api/client-address';
import { listen } from '@/server/api/listen';
import { publicListener, socketListener } from '@/server/api/listeners';
import { openDatabase } from '@/server/platform/database/open';
import { UserError } from '@/server/platform/errors';
import { type Holder, takeOrAttach } from '@/server/platform/folder-lock';
import { logRecord, say, warn } from '@/server/platform/log';
import { VERSION } from '@/server/platform/package';
import type { Settings } from '@/server/platform/settings';
import { openRuntime } from '@/server/runtime';
import { readOidcSettings } from '@/server/services/accounts/oidc-settings';
import { createSignInLink, ownerNeedsLink } from '@/server/services/accounts/sign-in-link';
import type { App } from '@/server/services/app';
import { takeServedFolder } from '@/server/services/workers/served-folder';
import { EXIT } from '../exit';
import { commandContext } from '../host';
import { paint } from '../terminal';
import { assertPostgres, drainOnSignal, settingsForWork, type WorkOptions } from '../work';

const RETRY_MS = 250;

interface ServeOptions extends WorkOptions {
  host: string;
  port: number;
  worker: boolean;
}

export async function serve(options: ServeOptions): Promise<number> {
  const settings = settingsForWork(options);
  if (!options.worker) assertPostgres(settings, 'serve --no-worker');
  // A wrong setting stops the server before it takes any run.
  readProxies(settings.env.ROUTINELY_TRUSTED_PROXIES);
  readOidcSettings(settings.env);
  const holder = settings.databaseUrl ? undefined : await takeDataFolder(settings);
  const port = await listen(options.host, options.port);
  const database = await openDatabase(settings);
  const folder = database.embedded ? undefined : await takeServedFolder(database, settings.projectDir);
  const drain = drainOnSignal(options);
  const pagesUrl = settings.publicUrl ?? port.url;
  const runtime = await openRuntime(settings, database, {
    role: 'server',
    pagesUrl,
    work: { name: options.name, concurrency: options.worker ? options.concurrency : 0 },
  });
  const { app } = runtime;
  process.on('unhandledRejection', (error) => warn('met an unexpected error', error));
  holder?.serve(socketListener(commandContext(app)));
  port.serve(publicListener(app, { host: options.host, publicUrl: settings.publicUrl }));

  if (app.key.mismatch) say('warn', app.key.mismatch);
  // A collector keeps what it is sent, so it gets no link that signs in.
  if (options.logFormat === 'json')
    logRecord('info', 'serving', { url: pagesUrl, port: port.number, version: VERSION });
  else await greet(app, pagesUrl, `${options.host}, port ${port.number}`);

  const fault = await drain(runtime, folder?.lost);
  await folder?.stop();
  port.close();
  holder?.turnGuestsAway();
  await database.close();
  holder?.release();
  if (fault) throw fault;
  return EXIT.succeeded;
}

async function greet(app: App, pagesUrl: string, address: string): Promise<void> {
  const color = paint(process.stdout);
  const hasLink = await ownerNeedsLink(app);
  const link = hasLink ? await createSignInLink(app) : pagesUrl;
  console.log(`${color('bold', 'Routinely')} is serving ${app.settings.projectDir} on ${address}.`);
  console.log(`\nSign in ${hasLink ? 'with this link, which works once' : 'at'}:\n\n  ${color('cyan', link)}\n`);
}

async function takeDataFolder({ dataDir, projectDir }: Settings): Promise<Holder> {
  for (let tries = 0; ; tries++) {
    const place = await takeOrAttach(dataDir, { role: 'server', projectDir });
    if (place.type === 'holder') return place;
    place.leave();
    const { role, pid } = place.holder;
    if (role === 'server') {
      throw new UserError(
        'unavailable',
        `Another server (process ${pid}) already uses the database in ${dataDir}. "routinely sign-in" prints a link to it. For two servers, set ROUTINELY_DATABASE_URL to a Postgres server.`,
      );
    }
    if (tries === 0) say('info', `Waiting for the command that has the database open (process ${pid}) to end.`);
    await sleep(RETRY_MS);
  }
}
