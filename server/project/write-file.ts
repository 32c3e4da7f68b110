import { randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, renameSync, type Stats } from 'node:fs';
import { lstat, mkdir, open, readlink, realpath, rename, rm, symlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { inRealFolder } from '@/server/platform/open-real';
import { realPathOf } from '@/server/platform/real-path';
import { isPlaceholder, removeIfAbandoned } from '@/server/platform/sandbox/placeholders';

// Each function takes the project's folder, and files relative to it.

/**
 * Replaces a file's content in one move, and keeps its mode, its owner and a symbolic link to it.
 * Gives false, having changed nothing, if the file does not hold `expected`. `judged` is where the file was found to lie.
 */
export function replaceFile(
  dir: string,
  file: string,
  text: string,
  expected: string,
  judged?: string,
): Promise<boolean> {
  return explained(file, async () => {
    const path = judged ?? (await realpath(join(dir, file)));
    // A rename would get past a read-only file, so it is opened for writing first.
    const handle = await open(path, 'r+');
    const stats = await handle.stat().finally(() => handle.close());
    return putInPlace(path, text, stats, () => readFileSync(path).equals(Buffer.from(expected)));
  });
}

export function createFile(dir: string, file: string, text: string, judged?: string): Promise<void> {
  return explained(file, async () => {
    const path = join(dir, file);
    removeIfAbandoned(path);
    if (isPlaceholder(path))
      throw new UserError('conflict', `${file} cannot be made while an agent's command runs. Try again when it ends.`);
    const real = judged ?? join(realPathOf(resolve(dirname(path))) ?? dirname(path), basename(path));
    if (!(await putInPlace(real, text, undefined, () => !isThere(path)))) throw inTheWay(file);
  });
}

/** Never overwrites. A symbolic link stays one, to the same file. */
export function moveFile(dir: string, file: string, to: string): Promise<void> {
  return explained(to, async () => {
    const [source, target] = [join(dir, file), join(dir, to)];
    await mkdir(dirname(target), { recursive: true });
    const stats = await lstat(source);
    // Where case does not count, `a.yaml` is found as `A.yaml`.
    if (isThere(target) && lstatSync(target).ino !== stats.ino) throw inTheWay(to);
    const link = stats.isSymbolicLink() ? await readlink(source) : undefined;
    if (link === undefined || isAbsolute(link) || dirname(file) === dirname(to)) return rename(source, target);
    const linked = resolve(await realpath(dirname(source)), link);
    await symlink(relative(await realpath(dirname(target)), linked), target);
    await rm(source).catch(async (error) => {
      await rm(target);
      throw error;
    });
  });
}

function putInPlace(real: string, text: string, like: Stats | undefined, mayGo: () => boolean): Promise<boolean> {
  return inRealFolder(dirname(real), (folder) => swapIn(join(folder, basename(real)), text, like, mayGo));
}

async function swapIn(path: string, text: string, like: Stats | undefined, mayGo: () => boolean): Promise<boolean> {
  // Hidden, so that it is never loaded as a routine.
  const temporary = join(dirname(path), `.routinely-${randomUUID()}.tmp`);
  const handle = await open(temporary, 'wx', like?.mode);
  try {
    await handle.writeFile(text);
    if (like) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      await handle.chown(like.uid, like.gid).catch(() => undefined);
      await handle.chmod(like.mode).catch(() => undefined);
    }
    await handle.sync();
    await handle.close();
    // Other editors take no lock, so the last look and the rename follow each other with no wait between.
    if (!mayGo()) return false;
    renameSync(temporary, path);
    return true;
  } finally {
    await handle.close();
    await rm(temporary, { force: true });
  }
}

function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function inTheWay(file: string): UserError {
  return new UserError('conflict', `${file} already exists. Choose another name, or move it away.`);
}

const NO_PERMISSION = 'the file or its folder is read-only. Let the user that runs Routinely write there';
const FAULTS: Record<string, string> = {
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: 'the project is on a read-only file system. Mount it for writing',
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
};

async function explained<Result>(file: string, write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    if (error instanceof UserError) throw error;
    const fault = FAULTS[codeOf(error) ?? ''] ?? `${messageOf(error)}. Check the project's folder`;
    throw new UserError('unavailable', `Cannot write ${file}: ${fault}, and try again.`);
  }
}
