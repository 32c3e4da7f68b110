import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setImmediate as afterPendingReads } from 'node:timers/promises';
import { codeOf, messageOf } from './errors';
import { cleanEnvironment } from './process/environment';
import { markNextCommand, tieToLifeline } from './process/lifeline';
import { openPipe, openText } from './process/stdio';
import { becomes, endTree, isGroupAlive, isTreeAlive } from './process/tree';

export type OutputStream = 'stdout' | 'stderr';

export interface ProcessRequest {
  /** A program with its arguments, or a Bash script. */
  command: { argv: string[] } | { script: string };
  /** A program that starts the command, such as a sandbox. It reads `privately` from descriptor 4, and gets `files` from 5 on. */
  through?: { argv: string[]; privately: string; files: number[] };
  cwd: string;
  /** Added to a clean environment. */
  env?: Record<string, string>;
  /** Takes the place of the clean environment. */
  baseEnv?: Record<string, string | undefined>;
  /** A stream is for a program that is talked to while it runs. */
  stdin?: string | Readable;
  /** Ends the whole tree, after which `runProcess` throws the signal's reason. */
  signal: AbortSignal;
  /** Reading pauses while a returned promise is pending. An error ends the tree, and `runProcess` throws it. */
  onOutput(stream: OutputStream, text: string): Promise<void> | undefined;
}

export interface ProcessExit {
  /** After a signal, 128 plus its number, as in a shell. */
  exitCode: number;
  killedBy?: NodeJS.Signals;
  /** Whether background processes outlived the command and had to be ended. */
  endedLeftovers: boolean;
}

/** The command never started. */
export class SpawnError extends Error {
  constructor(
    readonly reason: 'no-program' | 'no-folder' | 'invalid' | 'too-large' | 'system',
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

/** Arguments are public and limited to 128 KB, so the script arrives on a descriptor of its own. */
const BASH = ['bash', '--noprofile', '--norc', '-eo', 'pipefail', '-c', 'eval "$(</dev/fd/3)" 3<&-'];

/** Time for a background process to finish by itself, such as the `tee` of `exec > >(tee log)`. */
const LINGER_MS = 1_000;
const DRAIN_MS = 100;

/** Runs a command in a session of its own, which does not outlive the call or this process. */
export async function runProcess(request: ProcessRequest): Promise<ProcessExit> {
  request.signal.throwIfAborted();
  const { child, stdout, stderr, untie } = await start(request);
  const leader = child.pid as number;
  const broken = new AbortController();
  let ending: Promise<void> | undefined;
  let isDraining = false;

  const end = () => {
    ending ??= endTree(leader, { isWrapper: request.through !== undefined });
  };
  const fail = (error: unknown) => {
    broken.abort(error);
    end();
  };
  const forward = (stream: OutputStream, socket: Socket) => {
    socket.setEncoding('utf8').on('error', fail);
    socket.on('data', (text: string) => {
      if (broken.signal.aborted) return;
      try {
        const room = request.onOutput(stream, text);
        if (room && !isDraining) socket.pause();
        room?.catch(fail).then(() => socket.resume());
      } catch (error) {
        fail(error);
      }
    });
    return new Promise((resolve) => socket.once('close', resolve));
  };

  const closed = Promise.all([forward('stdout', stdout), forward('stderr', stderr)]);
  request.signal.addEventListener('abort', end);
  if (request.signal.aborted) end();
  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    const hasLeftovers = !ending && (isGroupAlive(leader) || !(await settles(closed, DRAIN_MS)));
    const endedLeftovers = hasLeftovers && !(await becomes(() => !isTreeAlive(leader), LINGER_MS));
    if (endedLeftovers) end();
    await ending;

    // No more than a pipe's worth is left to read. A daemon in another session may hold the pipe open for ever.
    isDraining = true;
    stdout.resume();
    stderr.resume();
    if (!(await settles(closed, DRAIN_MS))) await afterPendingReads();
    await ending;

    request.signal.throwIfAborted();
    broken.signal.throwIfAborted();
    if (killedBy) return { exitCode: 128 + constants.signals[killedBy], killedBy, endedLeftovers };
    return { exitCode: code, endedLeftovers };
  } finally {
    request.signal.removeEventListener('abort', end);
    stdout.destroy();
    stderr.destroy();
    untie();
  }
}

interface Started {
  child: ChildProcess;
  stdout: Socket;
  stderr: Socket;
  untie(): void;
}

async function start(request: ProcessRequest): Promise<Started> {
  const { command, cwd, env = {}, baseEnv, stdin } = request;
  const [program = '', ...args] = [...(request.through?.argv ?? []), ...('argv' in command ? command.argv : BASH)];
  refuseInvalidText(request);

  const childEnds: number[] = [];
  const sockets: Socket[] = [];
  const forChild = (fd: number) => {
    childEnds.push(fd);
    return fd;
  };
  const outputPipe = () => {
    const { readFd, writeFd } = openPipe();
    sockets.push(new Socket({ fd: readFd, readable: true, writable: false }));
    return forChild(writeFd);
  };
  try {
    const added = { ...env, ...markNextCommand() };
    const input = typeof stdin === 'string' ? forChild(openText(stdin)) : stdin ? 'pipe' : 'ignore';
    const script = 'script' in command ? forChild(openText(command.script)) : 'ignore';
    const forWrapper = request.through ? [forChild(openText(request.through.privately)), ...request.through.files] : [];
    const child = spawn(program, args, {
      cwd,
      env: baseEnv ? ({ ...baseEnv, ...added } as NodeJS.ProcessEnv) : cleanEnvironment(added),
      detached: true,
      stdio: [input, outputPipe(), outputPipe(), script, ...forWrapper],
    });
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    // A program may leave without reading all of it, and its exit tells the rest.
    if (typeof stdin === 'object' && child.stdin) stdin.pipe(child.stdin).on('error', () => undefined);
    const [stdout, stderr] = sockets as [Socket, Socket];
    return { child, stdout, stderr, untie: tieToLifeline(child.pid) };
  } catch (error) {
    for (const socket of sockets) socket.destroy();
    throw explain(error, program, cwd);
  } finally {
    for (const fd of childEnds) closeSync(fd);
  }
}

/** Bash would drop a NUL silently, and Node's own refusal quotes a piece of the value, which may be a secret. */
export function refuseInvalidText({ command, cwd, env = {} }: ProcessRequest): void {
  const words = 'argv' in command ? command.argv : [command.script];
  if ([cwd, ...words].some((word) => word.includes('\0'))) {
    throw new SpawnError('invalid', 'A command cannot hold the character U+0000. Pass such data on stdin.');
  }
  for (const [name, value] of Object.entries(env)) {
    if (!/^[^=\0]+$/.test(name)) throw new SpawnError('invalid', `"${name}" cannot name an environment variable.`);
    if (value.includes('\0')) {
      throw new SpawnError(
        'invalid',
        `The variable ${name} cannot hold the character U+0000. Pass such data on stdin.`,
      );
    }
  }
}

export function explain(error: unknown, program: string, cwd: string): SpawnError {
  const code = codeOf(error);
  // The system reports a missing folder and a missing program with the same code.
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    return new SpawnError('no-folder', `There is no folder ${cwd} to run in. Create it first, or change "cwd".`, code);
  }
  if (code === 'ENOENT') {
    const where = program.includes('/') ? `from ${cwd}. Check its path and its #! line` : 'on PATH. Install it';
    return new SpawnError('no-program', `The program "${program}" was not found ${where}.`, code);
  }
  if (code === 'E2BIG') {
    const message = "The arguments or environment pass the system's size limit. Pass large values on stdin.";
    return new SpawnError('too-large', message, code);
  }
  const cause = code === 'EACCES' ? 'permission denied. Make it executable with chmod +x' : messageOf(error);
  return new SpawnError('system', `Cannot run "${program}": ${cause}.`, code);
}

function settles(promise: Promise<unknown>, withinMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, withinMs, false);
    promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
