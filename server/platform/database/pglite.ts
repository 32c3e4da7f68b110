import { fsyncSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { messages, PGlite, type PGliteOptions, types } from '@electric-sql/pglite';
import { MEGABYTE } from '@/lib/limits';
import { messageOf, Outage } from '../errors';
import { diskIsFull, faultOf, isDiskFull } from './outages';

/** Where PGlite mounts the data folder in its own file system. */
const MOUNT = '/pglite/data';
const REOPEN_EVERY_MS = 2_000;
/** Recovery writes a segment of the write-ahead log, and the pages that it replays. */
const ROOM_TO_RECOVER = 32 * MEGABYTE;

// PGlite starts Postgres with -F, which turns fsync off, and its fdatasync does nothing.
const START_PARAMS = [...PGlite.defaultStartParams.filter((param) => param !== '-F'), '-c', 'wal_sync_method=fsync'];

/** PGlite's own conversions take a byte at a time. */
const BYTES_AS_HEX: PGliteOptions = {
  serializers: { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}` },
  parsers: { [types.BYTEA]: (text) => new Uint8Array(Buffer.from(text.slice(2), 'hex')) },
};

export type Queries = Pick<PGlite, 'query' | 'exec' | 'transaction' | 'close'>;

/** Postgres aborts when it cannot write its log. PGlite misses that, and would spin for ever on the next statement. */
class MortalPGlite extends PGlite {
  isDead = false;
  lastError: unknown;

  override async execProtocolStream(
    ...args: Parameters<PGlite['execProtocolStream']>
  ): ReturnType<PGlite['execProtocolStream']> {
    if (this.isDead) throw new Stopped(this.lastError);
    try {
      return await super.execProtocolStream(...args);
    } catch (error) {
      this.lastError = error;
      this.isDead ||= error instanceof messages.DatabaseError && error.severity === 'FATAL';
      throw error;
    }
  }

  /** Closing would write a checkpoint from whatever is left in memory. */
  async abandon(): Promise<void> {
    await this.fs?.closeFs();
  }
}

class Stopped extends Outage {
  constructor(cause: unknown) {
    super('lost', `The embedded database stopped (${messageOf(cause)}). Routinely keeps trying to open it again.`);
  }
}

export const fullUnder = (folder: string): Outage => diskIsFull(`The disk that holds the database, in ${folder},`);

/** PGlite on a folder, opened again, with Postgres's own crash recovery, whenever it has aborted. */
export async function openPGlite(folder: string): Promise<Queries> {
  let current = await start(folder);
  let reopening: Promise<void> | undefined;
  let isClosed = false;

  async function reopen(): Promise<void> {
    try {
      const { bavail, bsize } = await statfs(folder);
      if (bavail * bsize < ROOM_TO_RECOVER) throw fullUnder(folder);
      const dead = current;
      current = await start(folder);
      reopening = undefined;
      await dead.abandon();
    } catch (error) {
      setTimeout(() => (reopening = undefined), REOPEN_EVERY_MS).unref();
      throw error instanceof Outage ? error : outageAfter(error);
    }
  }

  const outageAfter = (error: unknown): Outage => (isDiskFull(faultOf(error)) ? fullUnder(folder) : new Stopped(error));

  async function use<Result>(work: (pglite: PGlite) => Promise<Result>): Promise<Result> {
    // Once closed, the folder may be another process's.
    if (current.isDead && !isClosed) {
      reopening ??= reopen();
      await reopening;
    }
    const pglite = current;
    return work(pglite).catch((error) => {
      throw pglite.isDead ? outageAfter(pglite.lastError) : error;
    });
  }

  return {
    query: (text, values, options) => use((pglite) => pglite.query(text, values, options)),
    exec: (text) => use((pglite) => pglite.exec(text)),
    transaction: (work) => use((pglite) => pglite.transaction(work)),
    async close() {
      isClosed = true;
      await reopening?.catch(() => {});
      await current.runExclusive(async () => {});
      await (current.isDead ? current.abandon() : current.close());
    },
  };
}

async function start(folder: string): Promise<MortalPGlite> {
  const pglite = new MortalPGlite(folder, { startParams: START_PARAMS, ...BYTES_AS_HEX });
  await pglite.waitReady;
  pglite.Module.onAbort = () => {
    pglite.isDead = true;
  };
  passSyncsToDisk(pglite);
  return pglite;
}

interface MountedNode {
  stream_ops: { fsync?(stream: { nfd?: number }): number };
}

/** Emscripten's file system drops fsync. Every node of the mount shares these operations. */
function passSyncsToDisk(pglite: PGlite): void {
  const { node } = pglite.Module.FS.lookupPath(`${MOUNT}/PG_VERSION`, {});
  (node as unknown as MountedNode).stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fsyncSync(nfd);
    return 0;
  };
}
