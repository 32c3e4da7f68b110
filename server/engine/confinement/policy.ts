import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin, realPathOf, statsOf } from '@/server/platform/real-path';
import { isPlaceholder } from '@/server/platform/sandbox/placeholders';
import type { SandboxPolicy } from '@/server/platform/sandbox/policy';
import * as system from '@/server/platform/sandbox/system';
import { definitionPaths } from '@/server/project/definition-paths';

/** What holds for every step on this server. */
export interface SandboxTerms {
  /** The folders that an admin has opened, by paths without links. */
  readable: string[];
  writable: string[];
  servesProduction?: boolean;
  /** Why the sandbox would hold no command, if it would not. */
  refusal?: string;
}

export interface Site extends SandboxTerms {
  projectDir: string;
  dataDir: string;
  /** The top of the run's worktree. With one, the project is only read. */
  worktree?: string;
  /** For the server's own Git, which adds and removes worktrees. */
  managesWorktrees?: boolean;
  /** The project and its repository are only read, since production runs what they hold. */
  sparesProject?: boolean;
}

/** What a login reads, should the project be the home folder itself. */
const LOGIN_FILES = ['.ssh', '.config', '.profile', '.bashrc', '.bash_profile', '.gitconfig', '.routinely'];

const real = (path: string): string => realPathOf(resolve(path)) ?? path;
const allReal = (paths: string[]): string[] => [...new Set(paths.map(real))];

/** What any process of a run may touch. It lists a few known folders, and never walks the project. */
export function policyAt(site: Site): SandboxPolicy & { gitDir?: string } {
  const [project, home] = [real(site.projectDir), real(homedir())];
  const { top = project, gitDir } = repositoryOf(project, home) ?? {};
  const inGit = (...names: string[]): string[] => (gitDir ? names.map((name) => join(gitDir, name)) : []);
  const ownEntry = site.worktree ? inGit(`worktrees/${basename(site.worktree)}`) : [];
  const spared = site.sparesProject ? [project, ...inGit('.')].filter((path) => !site.writable.includes(path)) : [];
  const own = [site.worktree ?? project, ...inGit('.')].filter((path) => !spared.includes(path));
  const writable = [...own, ...ownEntry, ...site.writable].filter((path) => existsSync(path) && real(path) === path);
  // What a step can replace with a link must open nothing.
  const isFixed = (path: string): boolean =>
    ![project, ...site.writable].some((folder) => isWithin(folder, path) || isWithin(folder, real(dirname(path))));
  const unhidden = [
    ...new Set([top, project, ...spared, ...site.readable, ...allReal(system.toolchains().filter(isFixed))]),
  ];
  const isGranted = (path: string): boolean => writable.includes(path) || unhidden.includes(path);
  const homeFiles = isGranted(home)
    ? [...system.pathsIn(home, /^\.(?!git$)/), ...LOGIN_FILES.map((name) => join(home, name))]
    : [home].filter((path) => path !== '/');
  const hidden = [
    ...system.privateFolders().filter((path) => !isGranted(path)),
    ...system.privateSettings(),
    ...homeFiles,
    ...system.envFiles([project, process.cwd()]),
    ...system.backupsIn(project),
    site.dataDir,
    ...(site.managesWorktrees ? [] : inGit('worktrees')),
  ];
  const guarded = [
    ...spared,
    ...definitionPaths(project),
    ...system.installation(),
    ...system.programFolders(),
    // Whoever runs Git in the project by hand would run what these name.
    ...inGit('config', 'hooks'),
    ...(gitDir === join(project, '.git') ? [] : [join(project, '.git')]),
  ];
  // By name too, so that a link on the way is put back.
  const readOnly = [...new Set([...guarded, ...allReal(guarded)])];
  return { isExact: true, network: true, writable, unhidden, hidden: allReal(hidden), readOnly, gitDir };
}

/** Not asked of Git, whose answer a step could steer. */
function repositoryOf(project: string, home: string): { top: string; gitDir: string } | undefined {
  for (const top of system.foldersUpFrom(project)) {
    if (top !== project && isWithin(top, home)) return undefined;
    const path = join(top, '.git');
    const stats = statsOf(real(path));
    if (!stats || isPlaceholder(path)) continue;
    if (stats.isDirectory()) return { top, gitDir: real(path) };
    const named = /^gitdir: (.*)/.exec(readFileSync(path, 'utf8'))?.[1];
    if (!named) return undefined;
    const own = resolve(top, named);
    return { top, gitDir: real(basename(dirname(own)) === 'worktrees' ? dirname(dirname(own)) : own) };
  }
  return undefined;
}
