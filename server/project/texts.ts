import { CLAUDE_PARTS } from './claude-folder';
import {
  CLAUDE_SETTINGS_FILES,
  isAgentName,
  isArticleName,
  isRoutineName,
  isTestName,
  MCP_FILE,
  SETTINGS_FILE,
  USER_CLAUDE_LABEL,
  USER_FOLDER_LABEL,
} from './layout';
import type { Memory } from './memory';
import { merged, type Sources } from './source-reader';
import type { ProjectSources } from './sources';

/** Definitions that are not, or no longer, in a folder: by file, as `Sources` names them. */
export type Texts = Record<string, string>;

export const MEMORY_FILE = 'CLAUDE.md';

export function isRoutinePath(file: string): boolean {
  return /^(\.claude\/)?routines\//.test(file);
}

export function isRulePath(file: string): boolean {
  return /^((~\/)?\.(claude|routinely)\/)?(classifiers|knowledge)\//.test(file);
}

const FOLDERS = new Map<string, { accepts(name: string): boolean; depth: number }>([
  ['routines', { accepts: (name) => isRoutineName(name) || isArticleName(name), depth: 0 }],
  ['agents', { accepts: isAgentName, depth: 0 }],
  ['classifiers', { accepts: isRoutineName, depth: 0 }],
  ['knowledge', { accepts: isArticleName, depth: 0 }],
  ...Object.entries(CLAUDE_PARTS).map(([part, rule]) => [`.claude/${part}`, rule] as const),
]);

const SINGLE_FILES = [SETTINGS_FILE, MCP_FILE, '.claude/settings.json', MEMORY_FILE, `.claude/${MEMORY_FILE}`];

/** A path in the project that the loader reads, and that is shared: not one person's `*.local.*`. */
export function isDefinitionPath(file: string): boolean {
  if (SINGLE_FILES.includes(file)) return true;
  const parts = file.split('/');
  const rule = FOLDERS.get(parts.splice(0, parts[0] === '.claude' ? 2 : 1).join('/'));
  const isPlain = (part: string) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(part);
  if (!rule || !parts.every(isPlain) || parts.includes('node_modules')) return false;
  return parts.length <= rule.depth + 1 && rule.accepts(parts.at(-1) ?? '');
}

/** Tests are pushed with the definitions, and the loader does not read them. */
export function isTestPath(file: string): boolean {
  return (
    isTestName(file.slice(file.lastIndexOf('/') + 1)) &&
    /^((\.claude\/)?routines|agents)\//.test(file) &&
    isDefinitionPath(file.replace(/\.test(\.\w+)$/i, '$1'))
  );
}

/** All but the memory, in the order in which the loader reads them. */
export function allOf({ definitions, routines, rules, articles, claude }: ProjectSources): Sources {
  return merged(definitions, routines, rules, articles, claude);
}

export function asSources(texts: Texts): Sources {
  return new Map(Object.entries(texts).map(([file, source]) => [file, { stamp: '', source }]));
}

/** Sorts files into the places that the loader would have found them in. */
export function arrange(files: Sources, memory: Memory): ProjectSources {
  const below = (...folders: string[]): Sources =>
    new Map(folders.flatMap((folder) => [...files].filter(([file]) => file.startsWith(`${folder}/`))));
  const named = (...names: string[]): Sources => new Map([...files].filter(([file]) => names.includes(file)));
  const level = (agents: string, claude: string) => ({
    agentFolders: [below(agents), below(`${claude}/agents`)],
    commands: below(`${claude}/skills`, `${claude}/commands`),
  });
  const settings = named(SETTINGS_FILE, 'routinely.yml');
  const levels = [level('agents', '.claude'), level(`${USER_FOLDER_LABEL}/agents`, USER_CLAUDE_LABEL)];
  return {
    settings,
    levels,
    definitions: merged(settings, ...levels.flatMap(({ agentFolders, commands }) => [...agentFolders, commands])),
    routines: below('routines', '.claude/routines'),
    rules: below(...['', '.claude/', `${USER_FOLDER_LABEL}/`, `${USER_CLAUDE_LABEL}/`].map((at) => `${at}classifiers`)),
    articles: below('knowledge'),
    claude: named(...CLAUDE_SETTINGS_FILES, MCP_FILE),
    memory,
  };
}
