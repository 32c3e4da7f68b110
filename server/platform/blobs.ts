import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { overLimit } from '@/lib/artifacts/pieces';
import { LIMITS } from '@/lib/limits';
import { UserError } from './errors';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Digest {
  sha256: string;
  size: number;
}

/** Bytes by their SHA-256. Nothing can be found under a hash until all of it is there. */
export interface Blobs {
  /** Throws `TooLarge`, or what the source throws, and then keeps nothing. */
  put(source: Bytes): Promise<Digest>;
  /** Nothing if it is not there. What has been asked for is not swept for a day. */
  sizeOf(sha256: string): Promise<number | undefined>;
  read(sha256: string): AsyncIterable<Uint8Array>;
}

export class TooLarge extends UserError {
  constructor(subject = 'The file') {
    super('invalid', overLimit(subject));
  }
}

/** Hashes and counts what passes through it. */
export class Meter {
  readonly #hash = createHash('sha256');
  #size = 0;

  async *watch(source: Bytes): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      this.#size += chunk.length;
      if (this.#size > LIMITS.artifactBytes) throw new TooLarge();
      this.#hash.update(chunk);
      yield chunk;
    }
  }

  digest(): Digest {
    return { sha256: this.#hash.digest('hex'), size: this.#size };
  }
}

export async function digestOf(source: Bytes): Promise<Digest> {
  const meter = new Meter();
  for await (const _ of meter.watch(source));
  return meter.digest();
}

let temporaryFolder: string | undefined;

function temporaryPath(name: string): string {
  if (!temporaryFolder) {
    const folder = mkdtempSync(join(tmpdir(), 'routinely-blobs-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    temporaryFolder = folder;
  }
  return join(temporaryFolder, name);
}

/** For runs with no database. They last as long as the process. */
export const temporaryBlobs: Blobs = {
  async put(source) {
    const [path, meter] = [temporaryPath(randomUUID()), new Meter()];
    try {
      await pipeline(meter.watch(source), createWriteStream(path));
      const digest = meter.digest();
      await rename(path, temporaryPath(digest.sha256));
      return digest;
    } finally {
      await rm(path, { force: true });
    }
  },
  sizeOf: async (sha256) => (await stat(temporaryPath(sha256)).catch(() => undefined))?.size,
  read: (sha256) => createReadStream(temporaryPath(sha256)),
};
