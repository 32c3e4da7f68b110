import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import type { JsonObject } from '@/lib/json';
import type { RunReport } from '@/lib/run/report';
import type { AppRouter } from '@/server/api/router';

const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');

/** Set by scripts/with-postgres. Without it the embedded database is measured. */
export const POSTGRES_URL = process.env.ROUTINELY_TEST_DATABASE_URL;

export interface BenchProject {
  dir: string;
  define(name: string, yaml: string): void;
  command(...args: string[]): Promise<string>;
  /** Serves the project for as long as `work` takes. */
  serving(work: (server: BenchServer) => Promise<void>): Promise<void>;
}

export interface BenchServer {
  url: string;
  signInLink: string;
  startMs: number;
  memoryMb(): number;
  trpc: TRPCClient<AppRouter>;
  get(path: string): Promise<Response>;
  /** Through REST. Throws unless the run succeeds. */
  run(routine: string, inputs?: JsonObject): Promise<RunReport>;
}

export async function inProject(work: (project: BenchProject) => Promise<void>, settings = {}): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-bench-'));
  mkdirSync(join(dir, 'routines'));
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    ROUTINELY_DATABASE_URL: POSTGRES_URL,
    ...settings,
  } as unknown as NodeJS.ProcessEnv;
  const options = { cwd: dir, env, maxBuffer: 2 ** 28 };
  const command: BenchProject['command'] = async (...args) =>
    (await promisify(execFile)(process.execPath, [CLI, ...args], options)).stdout;

  async function serving(work: (server: BenchServer) => Promise<void>): Promise<void> {
    const token = (await command('token', 'create', 'bench', '--role', 'admin')).trim();
    const start = performance.now();
    const child = spawn(process.execPath, [CLI, 'serve', '--port', '0'], {
      ...options,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const exited = once(child, 'exit');
    try {
      let signInLink = '';
      for await (const line of createInterface(child.stdout)) {
        signInLink = /http:\S+/.exec(line)?.[0] ?? '';
        if (signInLink) break;
      }
      const memoryMb = (): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024;
      const { origin } = new URL(signInLink);
      await work({ ...clientOf(origin, token), url: origin, signInLink, startMs: performance.now() - start, memoryMb });
    } finally {
      child.kill();
      await exited;
    }
  }

  try {
    await work({
      dir,
      define: (name, yaml) => writeFileSync(join(dir, 'routines', `${name}.yaml`), yaml),
      command,
      serving,
    });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function clientOf(url: string, token: string): Pick<BenchServer, 'trpc' | 'get' | 'run'> {
  const headers = { authorization: `Bearer ${token}` };
  return {
    trpc: createTRPCClient<AppRouter>({ links: [httpLink({ url: `${url}/api/trpc`, headers })] }),
    get: (path) => fetch(`${url}/api/v1${path}`, { headers }),
    async run(routine, inputs = {}) {
      const body = JSON.stringify({ inputs, wait: true });
      const response = await fetch(`${url}/api/v1/routines/${routine}/runs`, { method: 'POST', headers, body });
      const report = (await response.json()) as RunReport;
      if (report.status === 'succeeded') return report;
      throw new Error(`${routine} did not succeed: ${JSON.stringify(report.error)}`);
    },
  };
}
