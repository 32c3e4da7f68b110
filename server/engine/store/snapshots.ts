import { LRUCache } from 'lru-cache';
import { MEGABYTE } from '@/lib/limits';
import type { Snapshot } from '@/lib/routine/model';
import type { Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';

export interface Snapshots {
  /** Stores it, once for each object, and returns its hash. */
  pin(snapshot: Snapshot): Promise<string>;
  load(hash: string): Promise<Snapshot>;
}

export function openSnapshots(sql: Sql): Snapshots {
  const pinned = new WeakMap<Snapshot, Promise<string>>();
  const cache = new LRUCache<string, Snapshot>({
    maxSize: 64 * MEGABYTE,
    sizeCalculation: ({ source, prelude = [] }) => 4 * source.length + JSON.stringify(prelude).length + 4096,
    ignoreFetchAbort: true,
    async fetchMethod(hash) {
      const [row] = await sql.query<{ body: string }>('SELECT body FROM "Snapshot" WHERE hash = $1', [hash]);
      return row && JSON.parse(row.body);
    },
  });

  async function store(snapshot: Snapshot): Promise<string> {
    const body = JSON.stringify(snapshot);
    const hash = sha256(body);
    await sql.query('INSERT INTO "Snapshot" (hash, body) VALUES ($1, $2) ON CONFLICT DO NOTHING', [hash, body]);
    // The copy that went through JSON, so that every worker sees the same thing.
    cache.set(hash, JSON.parse(body));
    return hash;
  }

  return {
    pin(snapshot) {
      const known = pinned.get(snapshot);
      if (known) return known;
      const hash = store(snapshot);
      pinned.set(snapshot, hash);
      hash.catch(() => pinned.delete(snapshot));
      return hash;
    },
    load: (hash) => cache.forceFetch(hash),
  };
}
