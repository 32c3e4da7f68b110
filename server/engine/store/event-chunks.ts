import type { Json } from '@/lib/json';
import type { RunEvent } from '@/lib/run/events';
import { blobReferenceIn, mapPayloads, referToBlob } from '@/lib/run/references';
import type { Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';

/** A larger value is kept apart, so that following a run does not mean loading all of its data. */
const MAX_INLINE_LENGTH = 32 * 1024;
const BLOB_MARK = '«blob:';

/**
 * The body of a chunk. Large values go to `keep` one by one, ahead of the commit that refers to them, so that they hold
 * up no other run's commit and are never all in memory as text.
 */
export async function packEvents(
  events: RunEvent[],
  keep: (hash: string, text: string) => Promise<void>,
): Promise<string> {
  const texts: string[] = [];
  for (const event of events) {
    const whole = JSON.stringify(event);
    if (whole.length <= MAX_INLINE_LENGTH && !whole.includes(BLOB_MARK)) {
      texts.push(whole);
      continue;
    }
    const blobs = new Map<string, string>();
    texts.push(JSON.stringify(mapPayloads(event, (value) => moveOut(value, blobs))));
    for (const [hash, text] of blobs) await keep(hash, text);
  }
  return `[${texts.join(',')}]`;
}

function moveOut(value: Json, blobs: Map<string, string>): Json {
  const text = JSON.stringify(value);
  if (text.length <= MAX_INLINE_LENGTH && !blobReferenceIn(value)) return value;
  const hash = sha256(text);
  blobs.set(hash, text);
  return referToBlob({ hash, bytes: Buffer.byteLength(text) });
}

/** Writes nothing once the claim is lost, and then neither does the commit that follows. */
export async function writeBlob(
  sql: Sql,
  { id, epoch }: { id: string; epoch: number },
  hash: string,
  text: string,
): Promise<void> {
  await sql.query(
    'INSERT INTO "Blob" ("runId", hash, body) SELECT id, $3, $4 FROM "Run" WHERE id = $1 AND epoch = $2 ON CONFLICT DO NOTHING',
    [id, epoch, hash, text],
  );
}

/** The events in the bodies of a run's chunks, with every large value back in its place. */
export async function unpackEvents(sql: Sql, runId: string, bodies: string[]): Promise<RunEvent[]> {
  const events = bodies.flatMap((body) => JSON.parse(body) as RunEvent[]);
  if (!bodies.some((body) => body.includes(BLOB_MARK))) return events;

  const blobs = new Map<string, Json>();
  const hashes = await sql.query<{ hash: string }>('SELECT hash FROM "Blob" WHERE "runId" = $1', [runId]);
  // One at a time, so that other queries get the embedded database's connection in between.
  for (const { hash } of hashes) blobs.set(hash, (await readBlob(sql, runId, hash)) ?? null);
  return events.map((event) =>
    mapPayloads(event, (value) => {
      const reference = blobReferenceIn(value);
      return reference ? (blobs.get(reference.hash) ?? null) : value;
    }),
  );
}

export async function readBlob(sql: Sql, runId: string, hash: string): Promise<Json | undefined> {
  const [row] = await sql.query<{ body: string }>('SELECT body FROM "Blob" WHERE "runId" = $1 AND hash = $2', [
    runId,
    hash,
  ]);
  return row && JSON.parse(row.body);
}

/** For a query in which `r` is a run: the bodies of its event chunks, in order. */
export const EVENT_BODIES_SQL = 'ARRAY(SELECT body FROM "EventChunk" WHERE "runId" = r.id ORDER BY "endEvent")';
