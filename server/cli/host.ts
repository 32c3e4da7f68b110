import { setFlagsFromString } from 'node:v8';
import { unstable_localLink as localLink } from '@trpc/client';
import { socketListener } from '@/server/api/listeners';
import { appRouter } from '@/server/api/router';
import type { Context } from '@/server/api/trpc';
import { openDatabase } from '@/server/platform/database/open';
import { LATE_TIERING_FLAG } from '@/server/platform/database/wasm-tiering';
import type { Holder } from '@/server/platform/folder-lock';
import type { Settings } from '@/server/platform/settings';
import { openRuntime } from '@/server/runtime';
import { OWNER } from '@/server/services/accounts/directory';
import type { App } from '@/server/services/app';
import type { Connection } from './connect';

/** A guest that was killed leaves its run with us. Its step may finish; Ctrl-C ends the wait. */
const GRACE_MS = 3_600_000;

/** Whoever can open the database is its owner. */
export function commandContext(app: App): () => Promise<Context> {
  return async () => {
    const [owner] = await app.database.query<{ groups: string[] }>('SELECT groups FROM "User" WHERE name = $1', [
      OWNER,
    ]);
    return { app, actor: { name: OWNER, role: 'admin', kind: 'person', groups: owner?.groups ?? [] }, via: 'command' };
  };
}

/** Opens the database in this command. With the embedded one it also serves other commands, until they have ended. */
export async function hostInProcess(settings: Settings, holder: Holder | undefined): Promise<Connection> {
  setFlagsFromString(LATE_TIERING_FLAG);
  const database = await openDatabase(settings);
  const runtime = await openRuntime(settings, database, { role: 'command' });
  const context = commandContext(runtime.app);
  holder?.serve(socketListener(context));
  return {
    link: localLink({ router: appRouter, createContext: context }),
    async backUp(to) {
      const { writeBackup } = await import('@/server/services/backup/backup');
      await writeBackup(runtime.app, { name: OWNER, via: 'command' }, () => to);
    },
    silence: (cause) => cause,
    async close() {
      await holder?.seeGuestsOut(() =>
        console.error('Staying until the other commands that use this database have ended.'),
      );
      await runtime.close(GRACE_MS);
      await database.close();
      holder?.release();
    },
  };
}
