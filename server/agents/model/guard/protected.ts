import { join } from 'node:path';
import type { WorktreeFolders } from '@/server/engine/agent';
import { entriesOf, fold, isWithin, namesOf, realPathOf } from '@/server/platform/real-path';
import { linksIn } from '@/server/project/definition-paths';
import {
  CLAUDE_FOLDER,
  MCP_FILE,
  PROJECT_PARTS,
  SETTINGS_FILE,
  TRUST_FOLDER,
  USER_PARTS,
  userFolder,
} from '@/server/project/layout';

const HOME_CREDENTIALS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.netrc', '.pgpass', '.my.cnf', '.git-credentials'],
  ...['.npmrc', '.yarnrc.yml', '.pypirc', '.gem/credentials', '.cargo/credentials.toml', '.m2/settings.xml'],
  ...[
    '.gradle/gradle.properties',
    '.terraform.d',
    '.vault-token',
    '.password-store',
    '.claude',
    '.claude.json',
    '.codex',
  ],
  ...['.local/share/keyrings', 'Library/Keychains', '.mozilla', '.bash_history', '.zsh_history'],
];
/** All else in ~/.config is taken for credentials, but these hold programs that commands need. */
const TOOLCHAINS = ['nvm', 'fnm', 'yarn', 'mise'];
const CLAUDE_FILES = [CLAUDE_FOLDER, MCP_FILE, 'CLAUDE.md', 'CLAUDE.local.md'];
const STEERING_NAMES = new Set([...CLAUDE_FILES, SETTINGS_FILE].map(fold));

const ENV_FILE = 'files named .env* hold secrets';
const GIT = 'Git runs programs that .git names';
const STEERING = 'an agent cannot change routines, agents, rules, hooks or its own instructions';

export interface Folders {
  work: string;
  project: string;
  data: string;
  home: string;
  /** It lies in the data folder, and is the one part of that which is not hidden. */
  worktree?: WorktreeFolders;
}

/** Whether no agent may write a file or folder of this name, wherever it lies. */
export function isProtectedName(name: string): boolean {
  const folded = fold(name);
  return folded === '.git' || folded.startsWith('.env') || STEERING_NAMES.has(folded);
}

interface Place {
  path: string;
  folded: string;
  why: string;
}

/** Each path, and where it leads: a file that CLAUDE.md links to is CLAUDE.md. */
function placesOf(paths: string[], why: string): Place[] {
  const all = new Set(paths.flatMap((path) => [path, realPathOf(path) ?? path]));
  return [...all].map((path) => ({ path, folded: fold(path), why }));
}

/** What no agent may touch, whatever its paths and rules say. */
export class Protected {
  readonly hidden: Place[];
  readonly readOnly: Place[];

  /** `definitions` are further files that steer the agent, such as its hooks' scripts. */
  constructor(
    private readonly folders: Folders,
    definitions: string[],
  ) {
    const { work, project, data, home } = folders;
    const inRoots = (names: (root: string) => string[]): string[] =>
      [work, project].flatMap((root) => names(root).map((name) => join(root, name)));
    const envFiles = inRoots((root) => entriesOf(root).flatMap(({ name }) => (name.startsWith('.env') ? name : [])));
    const settings = entriesOf(join(home, '.config')).flatMap(({ name }) =>
      TOOLCHAINS.includes(name) ? [] : `.config/${name}`,
    );
    // Someone who works in ~/.config/nvim means the agent to see it.
    const credentials = [...HOME_CREDENTIALS, ...settings]
      .map((name) => join(home, name))
      .filter((path) => !isWithin(path, work));
    const steering = [
      ...inRoots(() => CLAUDE_FILES),
      ...PROJECT_PARTS.map((name) => join(project, name)),
      ...[...USER_PARTS, TRUST_FOLDER].map(userFolder),
    ];
    this.hidden = [
      ...placesOf([data], "it is in Routinely's data folder"),
      ...placesOf(credentials, "it holds the user's credentials"),
      ...placesOf(['/proc'], "it shows the server's memory and environment"),
      ...placesOf(envFiles, ENV_FILE),
    ];
    this.readOnly = [
      ...placesOf([...steering, ...steering.flatMap((path) => linksIn(path)), ...definitions], STEERING),
      ...placesOf(
        inRoots(() => ['.git']),
        GIT,
      ),
    ];
  }

  /** Why an absolute path is protected, if it is. */
  reasonFor(kind: 'read' | 'write', path: string): string | undefined {
    const folded = fold(path);
    const { work, worktree } = this.folders;
    // The work folder may itself lie under such a name, as a worktree in .claude/worktrees does.
    const names = namesOf(isWithin(work, path) ? fold(path.slice(work.length)) : folded);
    const own = worktree && isWithin(worktree.root, path) ? fold(worktree.root) : undefined;
    const holds = (place: Place): boolean => isWithin(place.folded, folded) && !(own && isWithin(place.folded, own));
    const hidden =
      this.hidden.find(holds)?.why ?? (names.some((name) => name.startsWith('.env')) ? ENV_FILE : undefined);
    if (hidden || kind === 'read') return hidden;
    if (names.includes('.git')) return GIT;
    if (names.some((name) => STEERING_NAMES.has(name))) return STEERING;
    return this.readOnly.find(holds)?.why;
  }
}
