import type { Database } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { takeOrAttach } from '@/server/platform/folder-lock';
import type { Settings } from '@/server/platform/settings';

interface Way {
  open(settings: Settings): Promise<Database>;
  /** For when another process holds the data folder. */
  advice: string;
  /** Whether the embedded database must be at rest even though a Postgres server is opened. */
  leavesEmbedded?: boolean;
}

/** Opens the database with no worker, and serves no other command. */
export async function alone<Result>(
  settings: Settings,
  { open, advice, leavesEmbedded }: Way,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { databaseUrl, dataDir, projectDir } = settings;
  const place =
    databaseUrl && !leavesEmbedded ? undefined : await takeOrAttach(dataDir, { role: 'command', projectDir });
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
