import { textProblem } from '@/lib/files/text';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { type DiskFile, fileForName, readRoutineFile } from '@/server/project/routine-files';
import { createFile, replaceFile } from '@/server/project/write-file';
import type { Actor, App } from '../app';
import { refuseSaveThroughLink } from '../settings/sandbox';
import { readVersion } from './history';
import {
  addVersion,
  asOnlyWriter,
  type Change,
  isProtected,
  readAndRecord,
  refuseIfProtected,
  withDraft,
} from './ledger';

export interface SaveResult {
  /** Otherwise the file has moved on, and nothing was written. */
  isSaved: boolean;
  disk: DiskFile;
}

interface Target {
  name: string;
  /** Of the text that the change started from. Null to bring back a file that is gone. */
  baseHash: string | null;
}

/** Runs `work` as the only writer, and answers once the project has seen what it did. `undo` runs if it fails, before another may write. */
export async function changeFolder<Result>(
  app: App,
  work: (sql: Sql, dir: string) => Promise<Result>,
  undo?: () => Promise<void>,
): Promise<Result> {
  const result = await asOnlyWriter(app.database, (sql) =>
    work(sql, app.settings.projectDir).catch(async (error) => {
      await undo?.();
      throw error;
    }),
  );
  await app.project();
  // A draft or a publication can change while no file does.
  app.bus.publish({ type: 'project' });
  return result;
}

/** The text that an editor starts from: the file's, or a protected routine's draft. */
export async function readEditable(app: App, name: string): Promise<DiskFile> {
  return withDraft(app.database, name, await readRoutineFile(app.settings.projectDir, name));
}

export function saveRoutine(app: App, actor: Actor, request: Target & { text: string }): Promise<SaveResult> {
  return write(app, request, request.text, { origin: 'saved', author: actor.name, via: actor.via });
}

export async function restoreVersion(
  app: App,
  actor: Actor,
  request: Target & { number: number },
): Promise<SaveResult> {
  const text = await readVersion(app, request);
  return write(app, request, text, {
    origin: 'restored',
    author: actor.name,
    via: actor.via,
    detail: String(request.number),
  });
}

export function addRoutine(app: App, name: string, text: string, change: Change): Promise<void> {
  requireWritable(text);
  return changeFolder(app, async (sql, dir) => {
    const file = fileForName(dir, name);
    await refuseIfProtected(sql, name, 'its name is taken');
    await addVersion(sql, name, text, change);
    await createFile(dir, file, text);
  });
}

/** Gives the file as it is afterwards, which holds another text if an editor got in between. A protected routine gets only a draft. */
export async function overwrite(
  sql: Sql,
  dir: string,
  name: string,
  disk: DiskFile & { state: 'text' },
  text: string,
  change: Change,
): Promise<DiskFile> {
  if (disk.text === text) return disk;
  await refuseSaveThroughLink(sql, dir, disk.file);
  await sql.script('SAVEPOINT overwrite');
  await addVersion(sql, name, text, change);
  if ((await isProtected(sql, name)) || (await replaceFile(dir, disk.file, text, disk.text)))
    return { ...disk, text, hash: sha256(text) };
  await sql.script('ROLLBACK TO overwrite');
  return readAndRecord(sql, dir, name);
}

function write(app: App, { name, baseHash }: Target, text: string, change: Change): Promise<SaveResult> {
  requireWritable(text);
  return changeFolder(app, async (sql, dir) => {
    let disk = await readAndRecord(sql, dir, name);
    if (disk.state === 'unreadable') throw new UserError('conflict', `${disk.file} is left as it is. ${disk.fault}`);
    if (disk.state === 'text' && disk.hash === baseHash) disk = await overwrite(sql, dir, name, disk, text, change);
    else if (disk.state === 'missing' && baseHash === null) {
      const file = fileForName(dir, name);
      await addVersion(sql, name, text, change);
      await createFile(dir, file, text);
      disk = { state: 'text', file, text, hash: sha256(text) };
    }
    // A save that is sent twice, its first answer lost, finds its own text and is no conflict.
    return { isSaved: disk.state === 'text' && disk.text === text, disk };
  });
}

export function requireWritable(text: string): void {
  const problem = textProblem(text);
  if (problem) throw new UserError('invalid', problem);
}
