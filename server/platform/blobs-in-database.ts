import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LIMITS } from '@/lib/limits';
import { type Blobs, type Bytes, type Digest, digestOf, Meter, TooLarge } from './blobs';
import type { Sql } from './database/database';
import { codeOf, UserError } from './errors';

/** Small enough that no statement holds the embedded database for long. */
const CHUNK_BYTES = 256 * 1024;

const NOW = `(now() AT TIME ZONE 'UTC')`;
const UNIQUE_VIOLATION = '23505';
const END = `coalesce((SELECT position + octet_length(bytes) FROM "ContentChunk"
  WHERE "contentId" = c.id ORDER BY position DESC LIMIT 1), 0)`;

const APPEND = `
  WITH open AS (
    UPDATE "Content" c SET "usedAt" = ${NOW} WHERE id = $1::uuid AND sha256 IS NULL AND ${END} = $2::int RETURNING id)
  INSERT INTO "ContentChunk" ("contentId", position, bytes) SELECT id, $2::int, $3::bytea FROM open RETURNING position`;

// A run that waits in line has stored nothing yet, and names its uploads only in its inputs.
// Without its hash nobody finds it, so its chunks can go a few at a time.
const DISOWN = `
  UPDATE "Content" c SET sha256 = NULL, "usedAt" = 'epoch'
  WHERE id = ANY(ARRAY(SELECT id FROM "Content" c WHERE sha256 IS NOT NULL AND "usedAt" < ${NOW} - interval '1 day'
    AND NOT EXISTS (SELECT 1 FROM "Artifact" a WHERE a.sha256 = c.sha256)
    AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r.status IN ('queued', 'running', 'waiting') AND strpos(r.inputs, c.sha256) > 0)
    LIMIT 200)) AND "usedAt" < ${NOW} - interval '1 day'
  RETURNING 1`;

const DROP_CHUNKS = `
  DELETE FROM "ContentChunk" WHERE ctid = ANY(ARRAY(
    SELECT k.ctid FROM "Content" c JOIN "ContentChunk" k ON k."contentId" = c.id WHERE c."usedAt" = 'epoch' LIMIT 16))
  RETURNING 1`;

const SWEEP = `DELETE FROM "Content" WHERE sha256 IS NULL AND "usedAt" < ${NOW} - interval '1 hour'`;

/** Each chunk is a statement of its own. A blob gets its hash last, and so appears whole or not at all. */
export class DatabaseBlobs implements Blobs {
  constructor(private readonly sql: Sql) {}

  async put(source: Bytes): Promise<Digest> {
    const [id, meter] = [await this.begin(), new Meter()];
    try {
      let position = 0;
      for await (const chunk of inChunks(meter.watch(source))) {
        await this.append(id, position, chunk);
        position += chunk.length;
      }
      return await this.#seal(id, meter.digest());
    } catch (error) {
      // If the database is the trouble, the sweep does this.
      await this.#drop(id).catch(() => {});
      throw error;
    }
  }

  /** `begin`, `append` and `finish` are `put` for a caller that sends one piece with each request. */
  async begin(): Promise<string> {
    const id = randomUUID();
    await this.sql.query(`INSERT INTO "Content" (id, "usedAt") VALUES ($1::uuid, ${NOW})`, [id]);
    return id;
  }

  async append(id: string, position: number, bytes: Uint8Array): Promise<void> {
    if (position + bytes.length > LIMITS.artifactBytes) throw new TooLarge();
    const written = await this.sql.query(APPEND, [id, position, bytes], 'append content');
    if (written.length === 0) throw brokenOff();
    // The embedded database answers without a turn of the event loop, which others need.
    await nextTurn();
  }

  async finish(id: string): Promise<Digest> {
    // Under a new id, so that nothing can be appended while it is hashed.
    const closed = randomUUID();
    const rename = 'UPDATE "Content" SET id = $2::uuid WHERE id = $1::uuid AND sha256 IS NULL RETURNING id';
    if ((await this.sql.query(rename, [id, closed])).length === 0) throw brokenOff();
    return this.#seal(closed, await digestOf(this.#chunksOf(closed)));
  }

  async sizeOf(sha256: string): Promise<number | undefined> {
    return (await this.#find(sha256))?.size;
  }

  async *read(sha256: string, from = 0): AsyncGenerator<Uint8Array> {
    const content = await this.#find(sha256);
    if (!content) throw new UserError('not-found', `Nothing is stored under the SHA-256 ${sha256}.`);
    yield* this.#chunksOf(content.id, from);
  }

  /** Removes what a crash left half written, and what no run refers to. */
  async sweep(): Promise<void> {
    for (let isMore = true; isMore; await nextTurn()) {
      isMore = (await this.sql.query(DISOWN, [])).length > 0;
      while ((await this.sql.query(DROP_CHUNKS, [])).length > 0) await nextTurn();
      await this.sql.query(SWEEP, []);
    }
  }

  async #find(sha256: string): Promise<{ id: string; size: number } | undefined> {
    const touch = `UPDATE "Content" c SET "usedAt" = ${NOW} WHERE sha256 = $1 RETURNING id, ${END} AS size`;
    return (await this.sql.query<{ id: string; size: number }>(touch, [sha256]))[0];
  }

  /** `from` is 0, or where an earlier chunk ended. */
  async *#chunksOf(id: string, from = 0): AsyncGenerator<Uint8Array> {
    const select = 'SELECT bytes FROM "ContentChunk" WHERE "contentId" = $1::uuid AND position = $2::int';
    for (let position = from; ; await nextTurn()) {
      const [chunk] = await this.sql.query<{ bytes: Uint8Array }>(select, [id, position], 'read content');
      if (!chunk?.bytes.length) return;
      position += chunk.bytes.length;
      yield chunk.bytes;
    }
  }

  async #seal(id: string, digest: Digest): Promise<Digest> {
    try {
      const seal = `UPDATE "Content" SET sha256 = $2, "usedAt" = ${NOW} WHERE id = $1::uuid RETURNING id`;
      if ((await this.sql.query(seal, [id, digest.sha256])).length === 0) throw brokenOff();
    } catch (error) {
      if (codeOf(error) !== UNIQUE_VIOLATION) throw error;
      // The other copy serves, unless it was swept just now.
      if (!(await this.#find(digest.sha256))) return this.#seal(id, digest);
      await this.#drop(id);
    }
    return digest;
  }

  async #drop(id: string): Promise<void> {
    await this.sql.query('DELETE FROM "Content" WHERE id = $1::uuid AND sha256 IS NULL', [id]);
  }
}

function brokenOff(): UserError {
  return new UserError(
    'conflict',
    'The upload was broken off, or a piece of it came out of turn. Send the file again.',
  );
}

/** It fills one buffer again and again, so use each chunk before asking for the next. */
async function* inChunks(source: Bytes): AsyncGenerator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const piece of source) {
    for (let taken = 0; taken < piece.length; ) {
      const part = piece.subarray(taken, taken + CHUNK_BYTES - filled);
      buffer.set(part, filled);
      [filled, taken] = [(filled + part.length) % CHUNK_BYTES, taken + part.length];
      if (filled === 0) yield buffer;
    }
  }
  if (filled > 0) yield buffer.subarray(0, filled);
}
