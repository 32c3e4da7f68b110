import { join, resolve } from 'node:path';
import { fold, isWithin, namesOf, realPathOf } from '@/server/platform/real-path';
import { CLAUDE_FOLDER, MCP_FILE, MEMORY_FILES, PROJECT_PARTS } from '@/server/project/layout';
import type { Confinement } from '../confinement/confinement';
import { ArtifactError } from './error';

export interface Folders {
  workDir: string;
  dataDir: string;
  confinement?: Confinement;
}

const MAX_PATH_LENGTH = 1_024;
/** What is written to these is run, or steers an agent. */
const STEERING = [...PROJECT_PARTS, ...MEMORY_FILES, CLAUDE_FOLDER, MCP_FILE];

/** Where a path leads, through any links, if an artifact may be there. */
export function placeOf(path: string, folders: Folders, use: { isFromData: boolean; writes: boolean }): string {
  const refuse = (why: string) => new ArtifactError('security.blocked', `The path ${path} is refused: ${why}.`);
  if (path === '' || path.length > MAX_PATH_LENGTH || /\p{Cc}|\/$/u.test(path)) {
    throw new ArtifactError('contract.input', `${JSON.stringify(path.slice(0, 100))} is not the path of a file.`);
  }
  const work = realPathOf(folders.workDir) ?? folders.workDir;
  const data = realPathOf(resolve(folders.dataDir)) ?? folders.dataDir;
  const real = realPathOf(path, work);
  if (real === undefined) throw refuse('its links lead in a circle');
  const isInside = isWithin(work, real);
  const names = [...namesOf(isInside ? real.slice(work.length) : real), ...namesOf(path).slice(-1)].map(fold);

  // A run's workspace lies in the data folder.
  if (isWithin(fold(data), fold(real)) && !(isInside && isWithin(data, work))) {
    throw refuse("it is in Routinely's data folder");
  }
  if (names.some((name) => name.startsWith('.env'))) throw refuse('files named .env* hold secrets');
  const refusal = folders.confinement?.refusalTo(use.writes ? 'write' : 'read', real);
  if (refusal) throw refuse(refusal);
  if (!use.isFromData) return real;
  if (!isInside) throw refuse('it comes from data, and leads out of the folder that the run works in');
  if (namesOf(path).includes('..')) throw refuse('it comes from data, and holds ".."');
  if (names.includes('.git')) throw refuse('it comes from data, and leads into .git');
  if (use.writes && STEERING.some((name) => isWithin(fold(join(work, name)), fold(real)))) {
    throw refuse('it comes from data, and would change routines, agents or their instructions');
  }
  return real;
}
