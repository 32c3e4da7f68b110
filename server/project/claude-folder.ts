import { type Dirent, existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '@/server/platform/real-path';
import {
  AGENTS_FOLDER,
  CLASSIFIERS_FOLDER,
  isAgentName,
  isArticleName,
  isRoutineName,
  ROUTINES_FOLDER,
} from './layout';
import type { SourceReader, Sources } from './source-reader';

const MAX_DEPTH = 6;

/** Each folder of `.claude/` that is read: which files, and how far down. */
export const CLAUDE_PARTS = {
  [AGENTS_FOLDER]: { accepts: (name: string) => isAgentName(name) && name !== 'CLAUDE.md', depth: MAX_DEPTH },
  commands: { accepts: isArticleName, depth: MAX_DEPTH },
  skills: { accepts: (name: string) => /^SKILL\.md$/i.test(name), depth: 2 },
  rules: { accepts: isArticleName, depth: MAX_DEPTH },
  [ROUTINES_FOLDER]: { accepts: isArticleName, depth: 0 },
  [CLASSIFIERS_FOLDER]: { accepts: isRoutineName, depth: 0 },
};

type Part = keyof typeof CLAUDE_PARTS;

export function listClaudePart(claudeDir: string, part: Part): string[] {
  const { accepts, depth } = CLAUDE_PARTS[part];
  const folder = join(claudeDir, part);
  return existsSync(folder) ? walk(folder, accepts, depth, new Set()) : [];
}

export function readClaudePart(reader: SourceReader, claudeDir: string, label: string, part: Part): Promise<Sources> {
  return reader.all(join(claudeDir, part), `${label}/${part}/`, listClaudePart(claudeDir, part));
}

/** Files come before folders, so that the nearer of two namesakes is first. What cannot be listed is left out. */
function walk(folder: string, accepts: (name: string) => boolean, depth: number, visited: Set<string>): string[] {
  const [files, inner]: [string[], string[][]] = [[], []];
  for (const entry of unvisitedEntries(folder, visited)) {
    const { name } = entry;
    const kind = name.startsWith('.') || name === 'node_modules' ? undefined : kindOf(entry, join(folder, name));
    if (kind === 'file' && accepts(name)) files.push(name);
    if (kind === 'folder' && depth > 0)
      inner.push(walk(join(folder, name), accepts, depth - 1, visited).map((path) => `${name}/${path}`));
  }
  return files.concat(inner.flat());
}

function unvisitedEntries(folder: string, visited: Set<string>): Dirent[] {
  try {
    const real = realpathSync.native(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    return entriesOf(folder);
  } catch {
    return [];
  }
}

/** People link to shared agents. But any text serves as a prompt, so a link must not lead to a key or to `.env`. */
function kindOf(entry: Dirent, path: string): 'file' | 'folder' | undefined {
  if (!entry.isSymbolicLink()) return entry.isDirectory() ? 'folder' : 'file';
  try {
    if (statSync(path).isDirectory()) return 'folder';
    return /\/[^./][^/]*\.(md|ya?ml)$/i.test(realpathSync(path)) ? 'file' : undefined;
  } catch {
    return undefined;
  }
}
