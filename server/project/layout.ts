import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';

export const SETTINGS_FILE = 'routinely.yaml';
export const ROUTINES_FOLDER = 'routines';
export const ARCHIVE_FOLDER = 'routines/archive';
export const AGENTS_FOLDER = 'agents';
export const CLASSIFIERS_FOLDER = 'classifiers';
export const KNOWLEDGE_FOLDER = 'knowledge';
/** All that Routinely reads in a project's root. */
export const PROJECT_PARTS = [SETTINGS_FILE, AGENTS_FOLDER, CLASSIFIERS_FOLDER, KNOWLEDGE_FOLDER, ROUTINES_FOLDER];
export const CLAUDE_FOLDER = '.claude';
export const MCP_FILE = '.mcp.json';
/** The later one has the last word. */
export const CLAUDE_SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'];
export const MEMORY_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
/** All in a project's root that says what runs, or steers an agent. */
export const ROOT_DEFINITIONS = [
  ...PROJECT_PARTS,
  'routinely.yml',
  CLAUDE_FOLDER,
  MCP_FILE,
  'CLAUDE.md',
  'CLAUDE.local.md',
];
export const USER_CLAUDE_LABEL = '~/.claude';
export const USER_FOLDER_LABEL = '~/.routinely';
/** All that Routinely reads in the user's own folder, for every project. */
export const USER_PARTS = [AGENTS_FOLDER, CLASSIFIERS_FOLDER];

/** In the user's own folder. */
export const TRUST_FOLDER = 'trust';

export function userFolder(part: string): string {
  return join(homedir(), '.routinely', part);
}

export function userClaudeFolder(): string {
  return join(homedir(), CLAUDE_FOLDER);
}

export function isClaudeFile(file: string): boolean {
  return file.split('/').includes(CLAUDE_FOLDER);
}

// Editors keep their locks and backups in hidden files.
export function isRoutineName(name: string): boolean {
  return /^[^.].*\.ya?ml$/i.test(name) && !isTestName(name);
}

export function isTestName(name: string): boolean {
  return /^[^.].*\.test\.ya?ml$/i.test(name);
}

export function isAgentName(name: string): boolean {
  return /^[^.].*\.(ya?ml|md)$/i.test(name) && !/^readme\b/i.test(name) && !isTestName(name);
}

export function isArticleName(name: string): boolean {
  return /^[^.].*\.md$/i.test(name) && !/^readme\b/i.test(name);
}

/** The names in a folder, sorted. A folder that is not there is empty. */
export function listFolder(folder: string): string[] {
  try {
    return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder).sort() : [];
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw new UserError(
      'invalid',
      `The folder ${folder} cannot be read (${codeOf(error) ?? messageOf(error)}). Check its permissions.`,
    );
  }
}
