import { join } from 'node:path';
import { isSameName, nameProblem } from '@/lib/files/name';
import { nameOfFile } from '@/lib/routine/file-name';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { PACKAGE_DIR } from '@/server/platform/package';
import { ARCHIVE_FOLDER, CLAUDE_FOLDER, isArticleName, isRoutineName, listFolder, ROUTINES_FOLDER } from './layout';
import { readSourceFile } from './source-file';

/** The project that `routinely init` copies. */
export const EXAMPLES_DIR = join(PACKAGE_DIR, 'examples');

export interface FileText {
  text: string;
  /** SHA-256 of the file's bytes. */
  hash: string;
}

export type DiskFile =
  | ({ state: 'text'; file: string } & FileText)
  | { state: 'unreadable'; file: string; fault: string }
  | { state: 'missing'; file: string };

export function routineFilesIn(dir: string, folder: typeof ROUTINES_FOLDER | typeof ARCHIVE_FOLDER): string[] {
  return listFolder(join(dir, folder))
    .filter(isRoutineName)
    .map((name) => `${folder}/${name}`);
}

const CHECKLIST_FAULT = 'It is a Markdown checklist, which the designer leaves alone. Change it in a text editor.';

function checklistFilesIn(dir: string): string[] {
  return [ROUTINES_FOLDER, `${CLAUDE_FOLDER}/${ROUTINES_FOLDER}`].flatMap((folder) =>
    listFolder(join(dir, folder))
      .filter(isArticleName)
      .map((name) => `${folder}/${name}`),
  );
}

/** Nothing if it is not there. */
export async function readDiskFile(dir: string, file: string): Promise<DiskFile | undefined> {
  const read = await readSourceFile(join(dir, file));
  if (read?.fault) return { state: 'unreadable', file, fault: read.fault.message };
  return read && { state: 'text', file, text: read.source, hash: sha256(read.source) };
}

/** As it is at this moment. The name is looked up in the folder's listing, so it cannot lead out of the folder. */
export async function readRoutineFile(dir: string, name: string): Promise<DiskFile> {
  const file = routineFilesIn(dir, ROUTINES_FOLDER).findLast((file) => nameOfFile(file) === name);
  const disk = file && (await readDiskFile(dir, file));
  if (disk) return disk;
  const checklist = checklistFilesIn(dir).find((file) => nameOfFile(file) === name);
  if (checklist) return { state: 'unreadable', file: checklist, fault: CHECKLIST_FAULT };
  return { state: 'missing', file: `${ROUTINES_FOLDER}/${name}.yaml` };
}

/** The file for a routine that is to have this name. One that is `moving` there keeps its extension. */
export function fileForName(dir: string, name: string, moving?: string): string {
  const problem = nameProblem(name);
  if (problem) throw new UserError('invalid', problem);
  const taken = [...routineFilesIn(dir, ROUTINES_FOLDER), ...checklistFilesIn(dir)].find(
    (file) => file !== moving && isSameName(nameOfFile(file), name),
  );
  if (taken) throw new UserError('conflict', `There is a routine "${nameOfFile(taken)}" already. Choose another name.`);
  return `${ROUTINES_FOLDER}/${name}${moving ? extensionOf(moving) : '.yaml'}`;
}

/** A second `report.yaml` is archived as `report~2.yaml`. */
export function fileInArchive(dir: string, file: string): string {
  const taken = routineFilesIn(dir, ARCHIVE_FOLDER);
  for (let count = 1; ; count++) {
    const free = `${ARCHIVE_FOLDER}/${nameOfFile(file)}${count > 1 ? `~${count}` : ''}${extensionOf(file)}`;
    if (!taken.some((other) => isSameName(other, free))) return free;
  }
}

export function nameBeforeArchive(file: string): string {
  return nameOfFile(file).replace(/~\d+$/, '');
}

function extensionOf(file: string): string {
  return file.slice(file.lastIndexOf('.'));
}
