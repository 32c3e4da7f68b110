import { isChecklistFile } from '@/lib/checklist/check';
import { withName } from '@/lib/files/with-name';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { ARCHIVE_FOLDER } from '@/server/project/layout';
import {
  type DiskFile,
  fileForName,
  fileInArchive,
  nameBeforeArchive,
  routineFilesIn,
} from '@/server/project/routine-files';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { moveHistory, readAndRecord } from './ledger';
import { moveWithTests } from './test-file';
import { changeFolder, overwrite } from './write';

// An archived routine's history is kept under its file's path, which no routine's name can equal.

export function renameRoutine(app: App, actor: Actor, { name, to }: { name: string; to: string }): Promise<DiskFile> {
  return changeFolder(app, async (sql, dir) => {
    const disk = await requireRoutine(sql, dir, name);
    if (to === name) return disk;
    const target = fileForName(dir, to, disk.file);
    await moveHistory(sql, name, to);
    await audit({ database: sql }, actor, { action: 'routine.renamed', subject: to, detail: { from: name } });
    return moveAndName(sql, dir, actor, { file: disk.file, name }, { file: target, name: to });
  });
}

export function archiveRoutine(app: App, actor: Actor, name: string): Promise<{ file: string }> {
  return changeFolder(app, async (sql, dir) => {
    const { file } = await requireRoutine(sql, dir, name);
    const archived = fileInArchive(dir, file);
    await moveHistory(sql, name, archived);
    await audit({ database: sql }, actor, { action: 'routine.archived', subject: name });
    await moveWithTests(dir, file, archived);
    return { file: archived };
  });
}

export function listArchived(app: App): { file: string; name: string }[] {
  const files = routineFilesIn(app.settings.projectDir, ARCHIVE_FOLDER);
  return files.map((file) => ({ file, name: nameBeforeArchive(file) }));
}

export function unarchiveRoutine(
  app: App,
  actor: Actor,
  { file, name }: { file: string; name: string },
): Promise<DiskFile> {
  return changeFolder(app, async (sql, dir) => {
    const archived = listArchived(app).find((other) => other.file === file);
    if (!archived) throw new UserError('not-found', `${file} is not in the archive. It may have been taken out.`);
    const target = fileForName(dir, name, file);
    await moveHistory(sql, file, name);
    await audit({ database: sql }, actor, { action: 'routine.unarchived', subject: name });
    return moveAndName(sql, dir, actor, archived, { file: target, name });
  });
}

interface Place {
  file: string;
  name: string;
}

async function moveAndName(sql: Sql, dir: string, actor: Actor, from: Place, to: Place): Promise<DiskFile> {
  await moveWithTests(dir, from.file, to.file);
  try {
    const disk = await readAndRecord(sql, dir, to.name);
    if (disk.state !== 'text' || from.name === to.name) return disk;
    const change = { origin: 'renamed', author: actor.name, detail: from.name } as const;
    return await overwrite(sql, dir, to.name, disk, withName(disk.text, to.name), change);
  } catch (error) {
    // The history is rolled back to the old name, so the file goes back too.
    await moveWithTests(dir, to.file, from.file);
    throw error;
  }
}

async function requireRoutine(sql: Sql, dir: string, name: string): Promise<DiskFile> {
  const disk = await readAndRecord(sql, dir, name);
  if (isChecklistFile(disk.file))
    throw new UserError(
      'conflict',
      `${disk.file} is a checklist, and is left as it is. Rename or move the file yourself.`,
    );
  if (disk.state !== 'missing') return disk;
  throw new UserError('not-found', `There is no routine "${name}". Its file may have been renamed or removed.`);
}
