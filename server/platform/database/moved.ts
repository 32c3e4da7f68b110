import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../errors';
import type { Settings } from '../settings';

// ROUTINELY_DATABASE_URL lasts for one shell. The next one would go on with the database that was left behind.

const markIn = (dataDir: string): string => join(dataDir, 'moved-to-postgres');

/** Notes where a restore has put the project's data. The caller holds the data folder. */
export async function noteMove({ databaseUrl, dataDir }: Settings): Promise<void> {
  if (databaseUrl) await writeFile(markIn(dataDir), 'While this file is here, the embedded database is not opened.\n');
  else await rm(markIn(dataDir), { force: true });
}

export function hasMoved(dataDir: string): boolean {
  return existsSync(markIn(dataDir));
}

export function assertNotLeftBehind({ databaseUrl, dataDir }: Settings): void {
  if (databaseUrl || !hasMoved(dataDir)) return;
  throw new UserError(
    'invalid',
    `This project has moved to a Postgres server, and ROUTINELY_DATABASE_URL is not set. Set it. To go back to the embedded database as it was before the move, delete ${markIn(dataDir)}.`,
  );
}
