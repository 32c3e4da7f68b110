import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredArtifact } from '@/lib/artifacts/artifact';
import { applyEvent } from '@/lib/run/reducer';
import { type RunReport, reportRun } from '@/lib/run/report';
import { initialState } from '@/lib/run/state';
import { driveInMemory } from '@/server/engine/children/memory';
import type { Engine } from '@/server/engine/run-context';
import { newRunId } from '@/server/engine/run-id';
import { readSettings } from '@/server/platform/settings';
import { filesOf, withUsed } from '@/server/project/library';
import { loadProject } from '@/server/project/project';
import { projectFolder, writeFiles } from '@/server/project/testing/folder';
import { engineFor } from '@/server/runtime';
import { findRoutine } from '@/server/services/launch/find-routine';
import { prepareLaunch } from '@/server/services/launch/launch';

interface RunOptions {
  /** Another routine of the project than the entry's own. */
  routine?: string;
  secrets?: Record<string, string>;
  /** The server's environment, such as the `env` of `startMessagesServer`. */
  env?: Record<string, string>;
  /** In the place of the usual parts, such as `clock`. */
  engine?: Partial<Engine>;
}

/** A scratch project for one test, with an entry, the entries that it uses, and `files`. */
export function installed(name: string, files: Record<string, string | Buffer> = {}) {
  const dir = realpathSync(projectFolder({ ...filesOf(withUsed([name])), ...files }));
  // The runs of one project hear each other's events.
  const { events } = engineFor(readSettings(dir, {}));
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'init.defaultBranch=main'];
  const git = (...args: string[]): string =>
    execFileSync('git', [...author, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();

  /** Runs it for real, in memory, as `run --local` does. The report has the run's log too. */
  async function run(
    inputs = {},
    options: RunOptions = {},
  ): Promise<RunReport & { log: string; artifacts: StoredArtifact[] }> {
    const { routine = name, secrets, env = {} } = options;
    const project = await loadProject(dir);
    const launch = prepareLaunch(project, findRoutine(project, { name: routine }), { inputs, secrets }, env);
    const origin = {
      id: newRunId(),
      routine,
      actor: 'owner',
      trigger: 'command',
      environment: launch.environment,
      created_at: new Date().toISOString(),
    };
    const engine = { ...engineFor(readSettings(dir, env)), events, ...options.engine };
    const state = initialState(launch.snapshot.routine);
    const log: string[] = [];
    await driveInMemory({ ...origin, ...launch, events: [] }, engine, (entry) => {
      for (const event of entry.events) applyEvent(state, event);
      for (const line of entry.lines) log.push(line.text);
    }).finished;
    const artifacts = [...(state.artifacts?.stored.values() ?? [])];
    return { ...reportRun(origin, launch.inputs, state, launch.snapshot.config), log: log.join('\n'), artifacts };
  }

  return {
    dir,
    run,
    events,
    git,
    /** Commits everything, in a repository on `main` that the first call makes. Gives the commit's hash. */
    commit(message = 'Change'): string {
      if (!existsSync(join(dir, '.git'))) git('init');
      git('add', '--all');
      git('commit', '--allow-empty', '-m', message);
      return git('rev-parse', 'HEAD');
    },
    write: (more: Record<string, string | Buffer>) => writeFiles(dir, more),
    read: (file: string) => readFileSync(join(dir, file), 'utf8'),
    has: (file: string) => existsSync(join(dir, file)),
  };
}
