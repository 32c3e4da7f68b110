import { setFlagsFromString } from 'node:v8';
import type { Settings } from '../settings';
import type { Database } from './database';
import { migrate } from './migrate';
import { LATE_TIERING_FLAG } from './wasm-tiering';

/** Opens the database and brings its schema up to date. Only the driver that is needed gets loaded. */
export async function openDatabase({ databaseUrl, dataDir }: Settings): Promise<Database> {
  if (databaseUrl) setFlagsFromString(LATE_TIERING_FLAG);
  const database = databaseUrl
    ? await (await import('./postgres')).openPostgres(databaseUrl)
    : await (await import('./embedded')).openEmbedded(dataDir);
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}
