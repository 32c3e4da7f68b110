import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { CLAUDE_PARTS } from './claude-folder';
import {
  CLAUDE_FOLDER,
  CLAUDE_SETTINGS_FILES,
  MCP_FILE,
  MEMORY_FILES,
  PROJECT_PARTS,
  USER_PARTS,
  userClaudeFolder,
  userFolder,
} from './layout';
import { type Project, ProjectLoader } from './project';

/** An editor's save is several events, and chokidar drops a change that comes within 50 ms of another. */
const QUIET_MILLISECONDS = 75;

interface ProjectWatcher {
  current(): Project;
  /** Looks at the disk now, without waiting for an event. */
  refresh(): Promise<Project>;
  close(): Promise<void>;
}

/** Keeps a project in step with its folder. `onChange` is called whenever `current()` has become another. */
export async function watchProject(dir: string, onChange: (project: Project) => void): Promise<ProjectWatcher> {
  const loader = new ProjectLoader(dir);
  let project = await loader.load();
  let running: Promise<unknown> = Promise.resolve();
  let queued: Promise<Project> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  async function pass(): Promise<Project> {
    queued = undefined;
    const previous = project;
    project = await loader.load();
    if (project !== previous && !isClosed) onChange(project);
    return project;
  }

  // A pass that has begun may have missed the caller's write, so callers share the next one.
  function refresh(): Promise<Project> {
    if (!queued) {
      queued = running.then(pass);
      running = queued.catch(() => undefined);
    }
    return queued;
  }

  function schedule(): void {
    clearTimeout(timer);
    // A folder that cannot be read leaves the last project in place; the next caller of `refresh` is told why.
    if (!isClosed) timer = setTimeout(() => refresh().catch(() => undefined), QUIET_MILLISECONDS);
  }

  const claudeParts = Object.keys(CLAUDE_PARTS);
  const userFolders = [...USER_PARTS.map(userFolder), ...claudeParts.map((part) => join(userClaudeFolder(), part))];
  const isRelevant = (path: string): boolean => {
    const userRoot = userFolders.find((folder) => path.startsWith(folder));
    const file = relative(userRoot ? dirname(userRoot) : loader.dir, path).split(sep);
    if (userRoot || file[0] === CLAUDE_FOLDER) {
      const [part, ...inner] = userRoot ? file : file.slice(1);
      if (part === undefined || claudeParts.includes(part)) return isWatchedBelow(part, inner);
    }
    const isPart = ['', ...PROJECT_PARTS].includes(file[0] ?? '') && file.length <= 2;
    return isPart || [MCP_FILE, ...CLAUDE_SETTINGS_FILES, ...MEMORY_FILES].includes(file.join('/'));
  };
  // The root itself is watched, so that folders made later are seen.
  const roots = [loader.dir, ...userFolders.filter(existsSync)];
  const watcher = watch(roots, { ignoreInitial: true, depth: 8, ignored: (path) => !isRelevant(path) });
  // Where the system has no watches left, `refresh` still finds every change.
  watcher.on('all', schedule).on('error', schedule);
  await once(watcher, 'ready').catch(() => undefined);
  // What changed while the watcher started is picked up without an event.
  schedule();

  return {
    current: () => project,
    refresh,
    async close() {
      isClosed = true;
      clearTimeout(timer);
      await Promise.all([watcher.close(), running]);
    },
  };
}

/** A skill can bring a tree of scripts and packages, of which only its SKILL.md counts. */
function isWatchedBelow(part: string | undefined, inner: string[]): boolean {
  return !inner.includes('node_modules') && (part !== 'skills' || inner.length <= 2 || inner.at(-1) === 'SKILL.md');
}
