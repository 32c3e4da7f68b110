import { createWriteStream, existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { formatBytes } from '@/lib/bytes';
import { formatCount } from '@/lib/words';
import { Confinement } from '@/server/engine/confinement/confinement';
import { prepareDataFolder, syncToDisk } from '@/server/platform/data-folder';
import { codeOf, UserError } from '@/server/platform/errors';
import { readSettings } from '@/server/platform/settings';
import { readBackup, type Summary } from '@/server/services/backup/format';
import { keyPlaceFor } from '@/server/services/backup/key';
import type { SandboxState } from '@/server/services/settings/sandbox';
import { type CommonOptions, hasDatabase, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { onInterrupt } from '../interrupt';
import { harmless, printJson } from '../terminal';

export async function backup(
  target: string | undefined,
  options: CommonOptions & { force?: boolean },
): Promise<number> {
  if (!hasDatabase(options)) {
    throw new UserError(
      'not-found',
      'This project has no database yet, so there is nothing to back up. Check --project, ROUTINELY_DATA_DIR and ROUTINELY_DATABASE_URL.',
    );
  }
  const path = pathFor(target ?? (await usualFolder(options)), options.force);
  const summary = await save(path, options);
  const key = isRemote()
    ? undefined
    : await keyPlaceFor(readSettings(options.project, process.env), summary.key_fingerprint);
  const bytes = statSync(path).size;
  if (options.json) printJson({ file: path, bytes, ...summary, key: key ?? null });
  else {
    const where = key
      ? key.fits
        ? `It is in ${key.place}.`
        : `The one in ${key.place} is another.`
      : 'It is on the server, in ROUTINELY_SECRET_KEY or in the file secret-key of the data folder.';
    const lines = [
      `Wrote ${path} (${formatBytes(bytes)}): ${contentsOf(summary)}.`,
      ...summary.left_out.map((what) => `Left out: ${what}`),
      `Its secrets can be read only with the key ${summary.key_fingerprint}, which is not in the backup. ${where} Keep a copy apart from the backup.`,
    ];
    console.log(harmless(lines.join('\n')));
  }
  return EXIT.succeeded;
}

export function contentsOf({ rows, files }: Summary): string {
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  return `${formatCount(rows.Run ?? 0, 'run')}, ${formatCount(total, 'row')} in all, and ${formatCount(files, 'project file')}`;
}

/** In the project's folder, Git and authors' steps would see it. */
async function usualFolder({ project }: CommonOptions): Promise<string> {
  const { dataDir } = readSettings(project, process.env);
  await prepareDataFolder(dataDir);
  const folder = join(dataDir, 'backups');
  await mkdir(folder, { recursive: true });
  return folder;
}

function pathFor(target: string, mayReplace = false): string {
  if (target === '-') throw new UserError('invalid', 'A backup is checked once it is written, so name a file.');
  const isFolder = target.endsWith('/') || (existsSync(target) && statSync(target).isDirectory());
  const name = `routinely-${new Date().toISOString().replace(/:|\.\d+/g, '')}.backup`;
  const path = resolve(isFolder ? join(target, name) : target);
  if (existsSync(path) && !statSync(path).isFile()) throw new UserError('invalid', `${path} is not a regular file.`);
  if (!existsSync(dirname(path))) {
    throw new UserError('invalid', `The folder ${dirname(path)} does not exist. Make it, or name another.`);
  }
  if (!mayReplace) refuseIfThere(path);
  return path;
}

function refuseIfThere(path: string): void {
  if (existsSync(path)) throw new UserError('conflict', `${path} already exists. Choose another name, or add --force.`);
}

/** It holds the hashes of passwords, and all else that the sandbox keeps from authors. */
function refuseIfStepsRead(path: string, sandbox: SandboxState, { project }: CommonOptions): void {
  const { projectDir, dataDir } = readSettings(project, process.env);
  const real = join(realpathSync(dirname(path)), basename(path));
  if (!sandbox.isRequired || !new Confinement({ ...sandbox, projectDir, dataDir }).reaches('read', real)) return;
  throw new UserError(
    'forbidden',
    `An author's steps can read ${dirname(path)}, so no backup was made. Name a folder outside the project, such as your home folder, or none for the data folder.`,
  );
}

/** The file gets its name once it is on the disk and has been read back. */
async function save(path: string, options: CommonOptions & { force?: boolean }): Promise<Summary> {
  const draft = `${path}.${process.pid}.part`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  const cannotWrite = (error: unknown): UserError =>
    new UserError('unavailable', `Cannot write ${path} (${codeOf(error)}). No backup was made.`);
  await writeFile(draft, '', { flag: 'wx', mode: 0o600 }).catch((error) => Promise.reject(cannotWrite(error)));
  process.once('exit', removeDraft);
  onInterrupt(0, removeDraft);
  const file = createWriteStream(draft, { flags: 'r+' });
  try {
    await withClient(options, async (client, connection) => {
      if (!isRemote()) refuseIfStepsRead(draft, await client.sandbox.status.query(), options);
      await connection.backUp(file);
    });
    await syncToDisk(draft);
    const summary = await readBackup(draft, undefined, 'The new backup');
    if (!options.force) refuseIfThere(path);
    await rename(draft, path);
    await syncToDisk(dirname(path));
    return summary;
  } catch (error) {
    await rm(draft, { force: true });
    throw isOfDisk(error) ? cannotWrite(error) : error;
  }
}

function isOfDisk(error: unknown): boolean {
  return error instanceof Error && 'syscall' in error;
}
