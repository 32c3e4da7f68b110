import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createStorage } from '@/server/platform/database/testing/storage';
import { LATE_TIERING_FLAG } from '@/server/platform/database/wasm-tiering';
import { PACKAGE_DIR } from '@/server/platform/package';
import { writeFiles } from '@/server/project/testing/folder';

const COMMAND = join(PACKAGE_DIR, 'dist', 'cli.js');

export const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 50 });

/**
 * A project folder in which to run the built command, with its own home and a clean environment.
 * `storage` is `false` for the default data folder, not yet made, or the options of `createStorage`.
 */
export async function createWorkspace(files = {}, { storage: options = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'routinely-cli-')));
  const dir = join(root, 'project');
  for (const folder of ['project', 'home', 'tmp']) mkdirSync(join(root, folder));
  writeFiles(dir, files);
  const storage = options ? await createStorage(options) : undefined;
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  const baseEnv = { PATH, HOME: join(root, 'home'), TMPDIR: join(root, 'tmp'), ...storage?.env };
  const started = [];

  /** `args` is a list, or words with spaces between them. */
  function start(args, { env = {}, stdin = '' } = {}) {
    const words = Array.isArray(args) ? args : args.split(' ');
    const child = spawn(process.execPath, [LATE_TIERING_FLAG, '--', COMMAND, ...words], {
      cwd: dir,
      env: { ...baseEnv, ...env },
    });
    const result = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
    child.stdin.on('error', () => {}).end(stdin);
    const ended = once(child, 'close').then(([code]) => ({ ...result, code }));
    const command = {
      child,
      ended,
      /** Resolves to the first match in what it has printed. */
      printed: (pattern) =>
        eventually(() => {
          const text = result.stdout + result.stderr;
          const match = text.match(pattern);
          if (!match) throw new Error(`Nothing matches ${pattern} in:\n${text}`);
          return match;
        }),
      stop(signal) {
        child.kill(signal);
        return ended;
      },
    };
    started.push(command);
    return command;
  }

  const run = (args, options) => start(args, options).ended;

  return {
    dir,
    env: baseEnv,
    start,
    run,
    /** Adds --json, and fails unless stdout is exactly one JSON document. */
    async json(args, options) {
      return withJson(await run(Array.isArray(args) ? [...args, '--json'] : `${args} --json`, options));
    },
    async serve(options) {
      const server = start('serve --port 0', options);
      const [link] = await server.printed(/http:\S+token=\S+(?=\n)/);
      return { ...server, link, url: new URL(link).origin };
    },
    write: (files) => writeFiles(dir, files),
    has: (file) => existsSync(join(dir, file)),
    lines: (file) =>
      existsSync(join(dir, file)) ? readFileSync(join(dir, file), 'utf8').split('\n').slice(0, -1) : [],
    async remove() {
      await Promise.all(started.map((command) => command.stop('SIGKILL')));
      await storage?.remove();
      rmSync(root, { recursive: true, force: true });
    },
  };
}

/** The same, for the length of the current test. */
export async function testWorkspace(files = {}, options = {}) {
  const workspace = await createWorkspace(files, options);
  onTestFinished(workspace.remove);
  return workspace;
}

export function withJson(result) {
  try {
    return { ...result, json: JSON.parse(result.stdout) };
  } catch {
    throw new Error(`stdout is not one JSON document:\n${result.stdout}\nstderr:\n${result.stderr}`);
  }
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
export type Server = Awaited<ReturnType<Workspace['serve']>>;
