import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isSameName } from '@/lib/files/name';
import { nameOfFile } from '@/lib/routine/file-name';
import { UserError } from '@/server/platform/errors';
import { realPathOf, statsOf } from '@/server/platform/real-path';
import { AGENTS_FOLDER, CLAUDE_FOLDER, listFolder, ROUTINES_FOLDER } from './layout';
import type { Texts } from './texts';
import { createFile } from './write-file';

/**
 * What adding a file would come to: it is `new`, the `same` is there, the project has an `other` in its place, or it
 * is `left-out`, as it belongs to a routine or an agent of which the project has its own.
 */
export type FileFate = 'new' | 'same' | 'other' | 'left-out';

export interface PlannedFile {
  file: string;
  text: string;
  fate: FileFate;
}

const isTest = (file: string): boolean => file.endsWith('.test.yaml');
const isDefinition = (file: string): boolean =>
  [ROUTINES_FOLDER, AGENTS_FOLDER].includes(dirname(file)) && !isTest(file);

/** Reads only. A test is left out beside someone else's routine, which it would keep from being published. */
export function planFiles(dir: string, files: Texts): PlannedFile[] {
  const isOther = (file: string): boolean => fateOf(dir, file, files[file] ?? '') === 'other';
  return Object.entries(files).map(([file, text]) => {
    const fate = fateOf(dir, file, text);
    const isOrphan = fate === 'new' && isTest(file) && isOther(file.replace(/\.test\.yaml$/, '.yaml'));
    return { file, text, fate: isOrphan ? 'left-out' : fate };
  });
}

/** Where the project has its own routine of an entry's name, nothing of that entry is added. */
export function planEntries(dir: string, entries: { name: string; files: Texts }[]): PlannedFile[] {
  return entries.flatMap(({ name, files }) => {
    const planned = planFiles(dir, files);
    if (!planned.some(({ file, fate }) => file === routineFileOf(name) && fate === 'other')) return planned;
    return planned.map((each) => (each.fate === 'new' ? { ...each, fate: 'left-out' } : each));
  });
}

export function routineFileOf(name: string): string {
  return `${ROUTINES_FOLDER}/${name}.yaml`;
}

/** Creates the new files, routines last, so that none is loaded before what it needs. `onMade` hears of each. */
export async function addFiles(dir: string, planned: PlannedFile[], onMade?: (path: string) => void): Promise<void> {
  const isRoutine = (file: string): number => Number(dirname(file) === ROUTINES_FOLDER && !isTest(file));
  const placed = planned
    .filter(({ fate }) => fate === 'new')
    .sort((a, b) => isRoutine(a.file) - isRoutine(b.file))
    .map((each) => ({ ...each, real: placeOf(dir, each.file) }));
  for (const { file, text, real } of placed) {
    await createFile(dir, file, text, real);
    onMade?.(real);
  }
}

/** No command of an author's can change the folders of definitions. Anywhere else, it could have put a link. */
function placeOf(dir: string, file: string): string {
  const [top = '', ...rest] = file.split('/');
  const root = realPathOf(resolve(dir)) ?? resolve(dir);
  const folder = [ROUTINES_FOLDER, AGENTS_FOLDER].includes(top) ? realPathOf(join(root, top)) : undefined;
  const place = join(folder ?? join(root, top), ...rest);
  if (realPathOf(place) === place) return place;
  throw new UserError(
    'conflict',
    `${file} would be written through a symbolic link, so nothing was added. Put a real folder in the link's place.`,
  );
}

function fateOf(dir: string, file: string, text: string): FileFate {
  const stats = statsOf(join(dir, file));
  if (!stats) return isDefinition(file) && isNameTaken(dir, file) ? 'other' : 'new';
  return stats.isFile() && stats.size <= 2 * Buffer.byteLength(text) && holds(join(dir, file), text) ? 'same' : 'other';
}

/** Git may have checked it out with CRLF. */
function holds(path: string, text: string): boolean {
  try {
    return readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === text;
  } catch {
    return false;
  }
}

/** By a file with another extension or letter case, or by one of Claude Code's. */
function isNameTaken(dir: string, file: string): boolean {
  return [dirname(file), join(CLAUDE_FOLDER, dirname(file))]
    .flatMap((folder) => listFolder(join(dir, folder)))
    .some((other) => other !== nameOfFile(other) && isSameName(nameOfFile(other), nameOfFile(basename(file))));
}
