import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { WorkerReport } from '@/lib/workers/worker';
import type { Worker as WorkerRow } from '@/server/platform/database/generated/client';
import { warn } from '@/server/platform/log';
import { VERSION } from '@/server/platform/package';
import { repeat } from '@/server/platform/repeat';
import { IS_HEARD } from '../store/routing';
import type { Store } from '../store/store';
import { learnFolderLabel } from './folder-label';
import type { Worker } from './worker';

const BEAT_MS = 2_000;
const RUNS_NAMED = 20;

export interface Identity {
  kind: WorkerReport['kind'];
  name: string;
  concurrency: number;
}

/** Shows a server or worker to the others, and them to it. No claim depends on this. */
export interface Presence {
  describe(): WorkerRow;
  /** Resolves once the others can see it. */
  announce(): Promise<void>;
  drain(): void;
  leave(): Promise<void>;
}

// A lost row stays for a day, or until its name is back.
const BEAT = `
  WITH own AS (
    INSERT INTO "Worker" (id, name, kind, host, version, labels, concurrency, running, runs, "isDraining", "startedAt", "seenAt")
    SELECT id, name, kind, host, version, labels, concurrency, running, runs, "isDraining", "startedAt", now()
    FROM json_populate_record(NULL::"Worker", $2::text::json)
    ON CONFLICT (id) DO UPDATE SET labels = excluded.labels, running = excluded.running, runs = excluded.runs,
      "isDraining" = excluded."isDraining", "seenAt" = now()
  ), forgotten AS (
    DELETE FROM "Worker" WHERE id = ANY(ARRAY(
      SELECT id FROM "Worker" WHERE id <> $1 AND NOT ${IS_HEARD} AND (name = $3 OR "seenAt" < now() - interval '1 day')
      FOR UPDATE SKIP LOCKED))
  )
  SELECT FROM "Worker" WHERE id <> $1 AND ${IS_HEARD} AND concurrency > 0 AND NOT "isDraining" LIMIT 1`;

export function keepPresent(store: Store, worker: Worker, identity: Identity, dataDir: string): Presence {
  const { database, bus, labels } = store;
  const fixed = { ...identity, id: randomUUID(), host: hostname(), version: VERSION, startedAt: new Date() };
  let isDraining = false;
  let told = '';

  function describe(): WorkerRow {
    const runs = worker.running();
    return { ...fixed, labels, isDraining, running: runs.length, runs: runs.slice(0, RUNS_NAMED), seenAt: new Date() };
  }

  async function beat(): Promise<void> {
    // No other process can read the embedded database.
    if (database.embedded) return;
    await learnFolderLabel(store, dataDir);
    const news = JSON.stringify([labels, isDraining]);
    const peers = await database.query(BEAT, [fixed.id, JSON.stringify(describe()), fixed.name], 'presence');
    worker.share(peers.length > 0);
    if (news === told) return;
    told = news;
    bus.publish({ type: 'workers' });
  }

  const beater = repeat('show that this process is alive', BEAT_MS, beat);
  const unsubscribe = bus.subscribe(({ type }) => {
    if (type === 'workers') beater.poke();
  });

  return {
    describe,
    announce: beat,
    drain() {
      isDraining = true;
      beater.poke();
    },
    async leave() {
      unsubscribe();
      await beater.stop();
      if (database.embedded) return;
      await database
        .query('DELETE FROM "Worker" WHERE id = $1', [fixed.id])
        .catch((error) => warn('cannot leave the list of workers', error));
      bus.publish({ type: 'workers' });
    },
  };
}
