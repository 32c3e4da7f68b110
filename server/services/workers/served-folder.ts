import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { IS_HEARD } from '@/server/engine/store/routing';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { repeat } from '@/server/platform/repeat';
import { ensureKeyFile } from '@/server/platform/secrets/key-file';

// Whichever server takes a tick or an event goes by its own folder, and a save writes only there. With copies of the
// folder, ticks and triggers would be lost. So a database is served from one folder at a time.

const LOOK_MS = 2_000;
const SERVERS = `SELECT name FROM "Worker" WHERE kind = 'server' AND ${IS_HEARD} AND NOT "isDraining"`;
const TAKE = `
  INSERT INTO "Setting" VALUES ('served-folder', $1) ON CONFLICT (name) DO UPDATE SET value = $1
  WHERE "Setting".value = $1 OR NOT EXISTS (${SERVERS}) RETURNING 1`;
const TAKEN_BY_ANOTHER = `SELECT FROM "Setting" WHERE name = 'served-folder' AND value <> $1`;

const ADVICE =
  'All servers of a database need one project folder, which they share and can write, and not copies of it. To add a machine with its own copy, start "routinely worker" there.';

export interface ServedFolder {
  /** Resolves if a server with another folder takes over, as one can while this one is not heard. */
  lost: Promise<UserError>;
  stop(): Promise<void>;
}

export async function takeServedFolder(sql: Sql, projectDir: string): Promise<ServedFolder> {
  const identity = await identityOf(projectDir);
  if ((await sql.query(TAKE, [identity])).length === 0) {
    const names = (await sql.query<{ name: string }>(SERVERS, [])).map(({ name }) => `"${name}"`).join(', ');
    throw new UserError(
      'conflict',
      `This database is served from another folder than ${projectDir}, by ${names}. ${ADVICE}`,
    );
  }
  let lose: (error: UserError) => void;
  const lost = new Promise<UserError>((resolve) => {
    lose = resolve;
  });
  const { stop } = repeat('check which folder is served', LOOK_MS, async () => {
    if ((await sql.query(TAKEN_BY_ANOTHER, [identity])).length > 0)
      lose(new UserError('conflict', `A server with another folder than ${projectDir} has taken over. ${ADVICE}`));
  });
  return { lost, stop };
}

/** A copy of the mark has its text, but not its inode. A folder that cannot be marked is like no other. */
async function identityOf(projectDir: string): Promise<string> {
  const folder = join(projectDir, '.routinely');
  const mark = join(folder, 'project-id');
  const text = await ensureKeyFile(folder, mark).catch(() => undefined);
  return text ? `${text} ${(await stat(mark, { bigint: true })).ino}` : randomUUID();
}
