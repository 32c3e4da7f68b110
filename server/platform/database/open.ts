import { setFlagsFromString } from 'node:v8';
import type { Settings } from '../settings';
import type { Database } from './database';
import { migrate } from './migrate';
import { forgetMoments } from './moment';
import { assertNotLeftBehind } from './moved';
import { LATE_TIERING_FLAG } from './wasm-tiering';

/** Leaves the schema as it is. Only the driver that is needed gets loaded. */
export async function connectDatabase({ databaseUrl, dataDir }: Settings): Promise<Database> {
  if (databaseUrl) setFlagsFromString(LATE_TIERING_FLAG);
  return databaseUrl
    ? await (await import('./postgres')).openPostgres(databaseUrl)
    : await (await import('./embedded')).openEmbedded(dataDir);
}

/** Opens the database and brings its schema up to date. */
export async function openDatabase(settings: Settings): Promise<Database> {
  assertNotLeftBehind(settings);
  const database = await connectDatabase(settings);
  try {
    if (database.embedded) await forgetMoments(database);
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}
