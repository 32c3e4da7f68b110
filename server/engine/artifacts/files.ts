import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { COPIES_FOLDER } from '@/lib/artifacts/copies';
import type { Bytes } from '@/server/platform/blobs';
import { codeOf } from '@/server/platform/errors';
import { inRealFolder, openReal } from '@/server/platform/open-real';
import { statsOf } from '@/server/platform/real-path';
import { ArtifactError } from './error';

const COPY_LIFE_MS = 24 * 3_600_000;
/** A crash leaves one behind. */
const DRAFT_NAME = /^\.routinely-[\da-f-]{36}\.part$/;
const DRAFT_LIFE_MS = 3_600_000;

export interface FileFacts {
  /** Changes with every write, also one that puts the old time back. */
  stamp: string;
  size: number;
  isExecutable: boolean;
}

/** The files that this process has written itself, so that one run's artifact is not taken for another's work. */
const ownStamps = new LRUCache<string, string>({ max: 1_000 });

export const isOwnWrite = (real: string, stamp: string): boolean => ownStamps.get(real) === stamp;

/** Nothing where there is no file. */
export async function factsOf(real: string): Promise<FileFacts | undefined> {
  const stats = await stat(real, { bigint: true }).catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (!stats) return undefined;
  if (!stats.isFile()) {
    const what = stats.isDirectory() ? 'a folder. Pack it first, with tar or zip' : 'not a plain file';
    throw new ArtifactError('contract.output', `${real} is ${what}.`);
  }
  const { ino, size, mtimeNs, ctimeNs, mode } = stats;
  return { stamp: [ino, size, mtimeNs, ctimeNs].join(':'), size: Number(size), isExecutable: (mode & 0o100n) > 0n };
}

/** Differs between workers that do not share the folder. A device's number may change with a restart. */
export async function identityOf(folder: string): Promise<string> {
  return String((await stat(folder, { bigint: true })).ino);
}

export async function* bytesOf(real: string, signal: AbortSignal): AsyncIterable<Uint8Array> {
  yield* (await openReal(real)).createReadStream({ signal });
}

/** A reader sees the old file or the new one, and never a part. Gives the new one's stamp. */
export async function replaceFile(real: string, source: Bytes, signal: AbortSignal, mode = 0o666): Promise<string> {
  await inRealFolder(dirname(real), async (folder) => {
    await removeOld(folder, DRAFT_NAME, DRAFT_LIFE_MS);
    const draft = join(folder, `.routinely-${randomUUID()}.part`);
    try {
      await pipeline(source, createWriteStream(draft, { mode, flags: 'wx' }), { signal });
      await rename(draft, join(folder, basename(real)));
    } finally {
      await rm(draft, { force: true });
    }
  });
  const stamp = (await factsOf(real))?.stamp ?? '';
  ownStamps.set(real, stamp);
  return stamp;
}

/** Keeps a copy from Git, and from `trimCopies` for another day. */
export async function keepCopy(real: string): Promise<void> {
  const [folder, now] = [dirname(real), new Date()];
  await inRealFolder(folder, (own) => utimes(own, now, now));
  await inRealFolder(dirname(folder), (above) =>
    writeFile(join(above, '.gitignore'), '*\n', { flag: 'wx' }).catch((error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    }),
  );
}

/** Removes the copies that no step has needed for a day. */
export function trimCopies(workDir: string): Promise<void> {
  return removeOld(join(workDir, COPIES_FOLDER), /^[\da-f]{64}$/, COPY_LIFE_MS);
}

async function removeOld(folder: string, names: RegExp, lifeMs: number): Promise<void> {
  for (const name of statsOf(folder)?.isDirectory() ? await readdir(folder) : []) {
    const changedAt = names.test(name) ? statsOf(join(folder, name))?.mtimeMs : undefined;
    if (changedAt && changedAt < Date.now() - lifeMs) await rm(join(folder, name), { recursive: true, force: true });
  }
}
