import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');

/** One process of the product. */
export interface Process {
  name: string;
  args: string[];
  child: ChildProcess;
  /** What it has printed to stdout. It prints nothing there before it is ready. */
  lines: string[];
  /** `ending` is from a signal of ours, `ended` from whatever cause. */
  state: 'alive' | 'frozen' | 'ending' | 'ended';
  /** True if nobody had told it to end. */
  ended: Promise<boolean>;
}

const everyProcess = new Set<Process>();
process.on('exit', () => {
  for (const { child } of everyProcess) child.kill('SIGKILL');
});

/** What it prints goes to a log beside the project folder. */
export function startProcess(dir: string, name: string, args: string[], settings: Record<string, string>): Process {
  const env = { PATH: process.env.PATH, HOME: dir, ...settings } as unknown as NodeJS.ProcessEnv;
  const child = spawn(process.execPath, [CLI, ...args], { cwd: dir, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const log = (line: string): void => appendFileSync(`${dir}.log`, `${new Date().toISOString()} ${name} ${line}\n`);
  const ended = once(child, 'close').then(([code, signal]) => {
    log(`ended with ${signal ?? code}`);
    const isByItself = started.state !== 'ending';
    started.state = 'ended';
    everyProcess.delete(started);
    return isByItself;
  });
  const started: Process = { name, args, child, lines: [], state: 'alive', ended };
  createInterface(child.stderr).on('line', log);
  createInterface(child.stdout).on('line', (line) => {
    log(line);
    started.lines.push(line);
  });
  everyProcess.add(started);
  return started;
}

export async function end(victim: Process, signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
  if (victim.state !== 'ended') victim.state = 'ending';
  victim.child.kill(signal);
  await victim.ended;
}

export const isReady = ({ state, lines }: Process): boolean => state === 'alive' && lines.length > 0;
export const isServer = ({ args }: Process): boolean => args[0] === 'serve';
export const drivesRuns = ({ args }: Process): boolean => !args.includes('--no-worker');

export function urlOf({ lines }: Process): string | undefined {
  const port = /, port (\d+)/.exec(lines.join('\n'))?.[1];
  return port && `http://127.0.0.1:${port}`;
}
