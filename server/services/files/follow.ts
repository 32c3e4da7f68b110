import { join } from 'node:path';
import type { Store } from '@/server/engine/store/store';
import { sha256 } from '@/server/platform/hash';
import { warn } from '@/server/platform/log';
import type { Project } from '@/server/project/project';
import { readSourceFile } from '@/server/project/source-file';
import { asOnlyWriter, recordedHashes, recordText } from './ledger';

const RETRY_MS = 5_000;
/** A transaction holds the embedded database's one connection, so it stays short. */
const FILES_IN_TRANSACTION = 20;

interface FolderFollower {
  /** Makes a version of each file that differs from its newest. It never fails, but tries again later. */
  record(project: Project): Promise<void>;
  close(): Promise<void>;
}

export function followFolder({ database, bus }: Pick<Store, 'database' | 'bus'>): FolderFollower {
  let running = Promise.resolve();
  let retry: NodeJS.Timeout | undefined;
  /** A file that has not changed here must not undo what another server, with a folder of its own, has recorded since. */
  let seen = new Map<string, string>();

  async function pass({ dir, routines }: Project): Promise<void> {
    const newest = await recordedHashes(database);
    // A version can be restored into the designer, which a checklist never is.
    const changed = [...routines.values()].filter(
      ({ name, source, checklist }) => !checklist && seen.get(name) !== source && newest.get(name) !== sha256(source),
    );
    // The project may be older than a save that has just ended, so each file is read again under the lock.
    for (let start = 0; start < changed.length; start += FILES_IN_TRANSACTION) {
      await asOnlyWriter(database, async (sql) => {
        for (const { name, file } of changed.slice(start, start + FILES_IN_TRANSACTION)) {
          const read = await readSourceFile(join(dir, file));
          if (read && !read.fault) await recordText(sql, name, read.source);
        }
      });
    }
    if (!database.embedded) seen = new Map([...routines.values()].map(({ name, source }) => [name, source]));
    if (changed.length > 0) bus.publish({ type: 'project' });
  }

  function record(project: Project): Promise<void> {
    running = running
      .then(() => {
        clearTimeout(retry);
        return pass(project);
      })
      .catch((error) => {
        warn('cannot record the changed routines as versions', error);
        retry = setTimeout(record, RETRY_MS, project);
      });
    return running;
  }

  return {
    record,
    async close() {
      await running;
      clearTimeout(retry);
    },
  };
}
