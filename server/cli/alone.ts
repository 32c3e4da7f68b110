import type { Database } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { takeOrAttach } from '@/server/platform/folder-lock';
import type { Settings } from '@/server/platform/settings';

/** Opens the database with no worker, and serves no other command. `advice` is for when another process holds it. */
export async function alone<Result>(
  settings: Settings,
  { open, advice }: { open(settings: Settings): Promise<Database>; advice: string },
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { databaseUrl, dataDir, projectDir } = settings;
  const place = databaseUrl ? undefined : await takeOrAttach(dataDir, { role: 'command', projectDir });
  if (place?.type === 'guest') {
    place.leave();
    throw new UserError(
      'conflict',
      `The ${place.holder.role} with process id ${place.holder.pid} holds ${dataDir}. ${advice}`,
    );
  }
  const database = await open(settings);
  try {
    return await work(database);
  } finally {
    await database.close();
    place?.release();
  }
}
