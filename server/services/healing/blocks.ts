import { LRUCache } from 'lru-cache';
import type { Block } from '@/lib/analytics/block';
import { type Calendar, calendarOf, QUARTER_MS } from '@/lib/analytics/calendar';
import type { Database } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { repeat } from '@/server/platform/repeat';
import { queryArrays, RUNS_IN_BLOCK, readBlock, unpackBlock } from './block-rows';
import { rollUpOnce } from './roll-up';

const CACHE_BYTES = 128 * 1024 * 1024;
const ROLL_UP_INTERVAL_MS = 10_000;
const LOADED_AT_START = '90d';
const BLOCKS_IN_QUERY = 8;
/** Runs that keep changing could otherwise keep a reader waiting for ever. */
const MAX_ROLL_UPS = 2_000;

export interface ReadBlock {
  block: Block;
  /** The ids of its runs by their places, with the block that those places are in. */
  withIds(): Promise<{ block: Block; ids: string[] }>;
}

interface Shelf {
  cache: LRUCache<string, Block>;
  lastTurn: Promise<unknown>;
}

const shelves = new WeakMap<Database, Shelf>();

function shelfOf(database: Database): Shelf {
  const shelf = shelves.get(database) ?? {
    cache: new LRUCache<string, Block>({
      maxSize: CACHE_BYTES,
      sizeCalculation: ({ runKind, healKinds }) => runKind.buffer.byteLength + 100 * healKinds.length,
    }),
    lastTurn: Promise.resolve(),
  };
  shelves.set(database, shelf);
  return shelf;
}

/** Callers take turns, so that none repeats the work of another. */
function inTurn<Result>(database: Database, work: () => Promise<Result>): Promise<Result> {
  const shelf = shelfOf(database);
  const turn = shelf.lastTurn.then(work);
  shelf.lastTurn = turn.catch(() => {});
  return turn;
}

/** Brings the blocks up to date. */
async function rollUp(database: Database, signal?: AbortSignal): Promise<void> {
  for (let turns = 0; turns < MAX_ROLL_UPS && !signal?.aborted; turns++) {
    if (!(await inTurn(database, () => rollUpOnce(database)))) return;
  }
}

/** So that a reader finds little left to do, and the first after a start finds the blocks in memory. */
export function keepRollingUp(database: Database): { stop(): Promise<void> } {
  const stopping = new AbortController();
  let isLoaded = false;
  const rolling = repeat('roll up the runs', ROLL_UP_INTERVAL_MS, async () => {
    await rollUp(database, stopping.signal);
    if (isLoaded || stopping.signal.aborted) return;
    isLoaded = true;
    const calendar = calendarOf({ time_zone: 'UTC', period: LOADED_AT_START }, Date.now());
    for await (const _ of readBlocks(database, calendar)) if (stopping.signal.aborted) return;
  });
  rolling.poke();
  return {
    stop() {
      stopping.abort();
      return rolling.stop();
    },
  };
}

type Entry = [afterId: string, lastId: string, revision: number, isInTime: boolean];

/** Every run that a calendar may count, newest first. Those that are in no block yet come from their rows. */
export async function* readBlocks(
  database: Database,
  calendar: Calendar,
  beforeId?: string,
): AsyncGenerator<ReadBlock> {
  await rollUp(database);
  const entries = await queryArrays<Entry>(
    database,
    '"afterId", "lastId", revision, latest >= $1::text::timestamp AND earliest < $2::text::timestamp',
    '"RunBlock" ORDER BY "lastId" DESC',
    [calendar.first, calendar.first + calendar.slotOf.length].map((quarter) => timestamp(quarter * QUARTER_MS)),
  );
  const isWanted = (afterId: string): boolean => beforeId === undefined || afterId < beforeId;
  const sealedTo = entries[0]?.[1] ?? '';
  if (isWanted(sealedTo)) yield* await readUnsealed(database, sealedTo);
  const wanted = entries.filter(([afterId, , , isInTime]) => isInTime && isWanted(afterId));
  while (wanted.length > 0) {
    yield* await inTurn(database, () => readSealed(database, wanted.splice(0, BLOCKS_IN_QUERY)));
  }
}

async function readUnsealed(database: Database, sealedTo: string): Promise<ReadBlock[]> {
  const blocks: ReadBlock[] = [];
  for (let afterId: string | undefined = sealedTo; afterId !== undefined; ) {
    const { block, ids } = await readBlock(database, afterId);
    blocks.unshift({ block, withIds: async () => ({ block, ids }) });
    afterId = ids[RUNS_IN_BLOCK - 1];
  }
  return blocks;
}

async function readSealed(database: Database, entries: Entry[]): Promise<ReadBlock[]> {
  const { cache } = shelfOf(database);
  const cached = entries.map(([afterId, , revision]) => cache.get(`${afterId} ${revision}`));
  const missing = entries.filter((_, index) => !cached[index]).map(([afterId]) => afterId);
  // The embedded database's client reads base64 much faster than bytea.
  const rows =
    missing.length === 0
      ? []
      : await database.query<{ afterId: string; body: string }>(
          `SELECT "afterId", encode(body, 'base64') AS body FROM "RunBlock" WHERE "afterId" = ANY($1::text[])`,
          [missing],
        );
  const bodies = new Map(rows.map(({ afterId, body }) => [afterId, body]));
  return Promise.all(
    entries.map(async ([afterId, lastId, revision], index) => {
      const block = cached[index] ?? (await unpackBlock(Buffer.from(bodies.get(afterId) ?? '', 'base64')));
      cache.set(`${afterId} ${revision}`, block);
      async function withIds(): ReturnType<ReadBlock['withIds']> {
        const ids = await idsBetween(database, afterId, lastId);
        // A run that was pruned since the packing has shifted the places.
        return ids.length === block.runKind.length ? { block, ids } : readBlock(database, afterId, lastId);
      }
      return { block, withIds };
    }),
  );
}

async function idsBetween(database: Database, afterId: string, lastId: string): Promise<string[]> {
  const [row] = await database.query<{ ids: string | null }>(
    `SELECT string_agg(id, ' ' ORDER BY id) AS ids FROM "Run" WHERE id > $1 AND id <= $2`,
    [afterId, lastId],
  );
  return row?.ids?.split(' ') ?? [];
}
