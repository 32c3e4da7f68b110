import { existsSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Effect } from './evidence';
import { EFFECTS_FILE, HANGS_FILE, ROUTINES } from './routines';
import { openSink } from './sink';

/** A command that never ends by itself. */
export interface Hang {
  run: string;
  workerPid: number;
  /** Those of its shell and the shell's child that are still there. */
  alive(): number[];
}

export interface Project {
  dir: string;
  effects(): Effect[];
  hangs(): Hang[];
}

/** A project folder with the routines, and the record that their steps keep outside the product. */
export async function createProject(dir: string): Promise<Project> {
  const sink = await openSink();
  mkdirSync(join(dir, 'routines'), { recursive: true });
  writeFileSync(join(dir, 'routinely.yaml'), JSON.stringify({ config: { sink: sink.url } }));
  for (const { name, definition } of ROUTINES)
    writeFileSync(join(dir, 'routines', `${name}.yaml`), JSON.stringify(definition, null, 2));

  function rowsOf(file: string): string[][] {
    const text = existsSync(join(dir, file)) ? readFileSync(join(dir, file), 'utf8') : '';
    return text.split('\n').flatMap((line) => (line ? [line.split(' ')] : []));
  }

  /** The folder tells a command from a later process with the same id. A zombie has none. */
  function worksHere(pid: number): boolean {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === dir;
    } catch {
      return false;
    }
  }

  const project: Project = {
    dir,
    effects: () => [
      ...sink.effects,
      ...rowsOf(EFFECTS_FILE).map(([run = '', step = '', receipt = '', seconds]) => ({
        ...{ run, step, receipt },
        at: Number(seconds) * 1000,
      })),
    ],
    hangs: () =>
      rowsOf(HANGS_FILE).map(([run = '', worker, ...pids]) => ({
        run,
        workerPid: Number(worker),
        alive: () => pids.map(Number).filter(worksHere),
      })),
  };
  process.prependListener('exit', () => {
    for (const pid of project.hangs().flatMap((hang) => hang.alive())) signalIfThere(pid);
  });
  return project;
}

function signalIfThere(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}
