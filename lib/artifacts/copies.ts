import { isJsonObject, type Json } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';

// A stored file that has no path of its own is lent to steps as a copy. The copy's path names its content, so it is
// the same on every worker, and is all that an input needs to refer to an upload.

/** In the folder that a run works in. */
export const COPIES_FOLDER = '.routinely-files';

const COPY_PATH = /^\.routinely-files\/([\da-f]{64})\/([^/]+)$/;
/** At up to four bytes each, these fit any file system's limit on a name. */
const MAX_NAME_CHARACTERS = 60;

/** A name from outside, made harmless. Its end is kept, since the extension tells its type. */
function safeName(name: string): string {
  const base = name.toWellFormed().split(/[/\\]/).at(-1) ?? '';
  const fitting = new TextEncoder().encode(base).length > 240 ? [...base].slice(-MAX_NAME_CHARACTERS).join('') : base;
  return fitting.replace(/[\p{Cc}\p{Bidi_Control}]|^\./gu, '_') || 'file';
}

export function copyPath(sha256: string, name: string): string {
  return `${COPIES_FOLDER}/${sha256}/${safeName(name)}`;
}

/** The SHA-256 that a copy's path names. */
export function hashOfCopy(path: string): string | undefined {
  const [, sha256, name = ''] = COPY_PATH.exec(path) ?? [];
  return name === safeName(name) ? sha256 : undefined;
}

/** Whether an input is one file, a list of them, or neither. */
export function filesTakenBy(schema: JsonSchema | undefined): 'one' | 'many' | undefined {
  if (schema?.format === 'file') return 'one';
  return isJsonObject(schema?.items) && schema.items.format === 'file' ? 'many' : undefined;
}

/** The paths in a file input's value, each under the name that the run stores it by. */
export function filesIn(input: string, value: Json | undefined): { name: string; path: string }[] {
  if (Array.isArray(value)) return value.flatMap((path, index) => filesIn(`${input}[${index}]`, path));
  return typeof value === 'string' && value !== '' ? [{ name: `inputs.${input}`, path: value }] : [];
}
