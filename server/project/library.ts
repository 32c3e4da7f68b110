import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { LIBRARY_GROUPS } from '@/lib/library';
import { Report } from '@/lib/report';
import { didYouMean } from '@/lib/routine/suggest';
import { parseYaml } from '@/lib/yaml/parse';
import { toJson } from '@/lib/yaml/tree';
import { UserError } from '@/server/platform/errors';
import { PACKAGE_DIR } from '@/server/platform/package';
import { AGENTS_FOLDER, listFolder, ROUTINES_FOLDER } from './layout';
import type { Texts } from './texts';

const LIBRARY_DIR = join(PACKAGE_DIR, 'library');
const ENTRY_FILE = 'entry.yaml';
const INSTALLED_FOLDERS = [ROUTINES_FOLDER, AGENTS_FOLDER, 'scripts'];

const words = z.union([z.array(z.string()), z.string().transform((one) => [one])]).default([]);
const entryFile = z.strictObject({ title: z.string(), group: z.enum(LIBRARY_GROUPS), uses: words, needs: words });

export interface LibraryEntry extends z.infer<typeof entryFile> {
  name: string;
  /** Its own files, by their place in a project. */
  files: Texts;
}

export function entryNames(): string[] {
  return listFolder(LIBRARY_DIR).filter((name) => existsSync(join(LIBRARY_DIR, name, ENTRY_FILE)));
}

/** The name is looked up in the library's listing, so it cannot lead out of the library. */
export function readEntry(name: string): LibraryEntry {
  const names = entryNames();
  if (!names.includes(name)) {
    const hint = didYouMean(name, names) || ' "routinely init --list-templates" lists them.';
    throw new UserError('not-found', `There is no template "${name}".${hint}`);
  }
  const dir = join(LIBRARY_DIR, name);
  const root = parseYaml(new Report(readFileSync(join(dir, ENTRY_FILE), 'utf8')));
  const about = entryFile.parse(root && toJson(root));
  return { ...about, name, files: readFolders(dir, INSTALLED_FOLDERS) };
}

/** These entries and all that they use, each once, and each after those that it uses. */
export function withUsed(names: string[]): LibraryEntry[] {
  const seen = new Set<string>();
  const visit = (name: string): LibraryEntry[] => {
    if (seen.has(name)) return [];
    seen.add(name);
    const entry = readEntry(name);
    return [...entry.uses.flatMap(visit), entry];
  };
  return names.flatMap(visit);
}

export function filesOf(entries: LibraryEntry[]): Texts {
  return Object.fromEntries(entries.flatMap(({ files }) => Object.entries(files)));
}

export function readFolders(dir: string, folders: string[]): Texts {
  const paths = folders
    .filter((folder) => existsSync(join(dir, folder)))
    .flatMap((folder) => readdirSync(join(dir, folder), { recursive: true, withFileTypes: true }))
    .filter((found) => found.isFile() && !found.name.startsWith('.'))
    .map((found) => join(found.parentPath, found.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(dir, path), readFileSync(path, 'utf8')]));
}
