import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import pg from 'pg';
import type { JsonObject } from '@/lib/json';
import type { RunReport } from '@/lib/run/report';
import type { AppRouter } from '@/server/api/router';
import type { Database } from '@/server/platform/database/database';
import { openDatabase } from '@/server/platform/database/open';
import { readSettings } from '@/server/platform/settings';
import { cpuMsOf, heapMbAfterCollection, INSPECT_FLAG, inspectorAddress } from './inspector';

const CLI = join(import.meta.dirname, '..', 'dist', 'cli.js');

/** Set by scripts/with-postgres. Without it the embedded database is measured. */
export const POSTGRES_URL = process.env.ROUTINELY_TEST_DATABASE_URL;

export interface BenchProject {
  dir: string;
  define(name: string, yaml: string): void;
  command(...args: string[]): Promise<string>;
  /** Opens the project's database. The embedded one must not be served meanwhile. */
  inDatabase(work: (database: Database) => Promise<void>): Promise<void>;
  /** Serves the project for as long as `work` takes. */
  serving(work: (server: BenchServer) => Promise<void>, args?: string[]): Promise<void>;
  /** Keeps `count` workers going for as long as `work` takes. */
  working(count: number, args: string[], work: (meanMemoryMb: () => number) => Promise<void>): Promise<void>;
}

export interface BenchServer {
  url: string;
  signInLink: string;
  startMs: number;
  memoryMb(): number;
  /** After a full collection. */
  heapMb(): Promise<number>;
  cpuMs(): Promise<number>;
  trpc: TRPCClient<AppRouter>;
  token: string;
  get(path: string): Promise<Response>;
  /** The answer's text, from a path of the server: a GET, or with a body a POST. Throws at a refusal. */
  read(path: string, body?: unknown, method?: string): Promise<string>;
  /** Through REST. Throws unless the run succeeds. */
  run(routine: string, inputs?: JsonObject): Promise<RunReport>;
}

export async function inProject(work: (project: BenchProject) => Promise<void>, settings = {}): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-bench-'));
  mkdirSync(join(dir, 'routines'));
  // A database of its own, so that no suite measures what another left.
  const name = `bench_${randomBytes(6).toString('hex')}`;
  if (POSTGRES_URL) await askPostgres(`CREATE DATABASE ${name}`);
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    ROUTINELY_DATABASE_URL: POSTGRES_URL && Object.assign(new URL(POSTGRES_URL), { pathname: name }).href,
    ...settings,
  } as unknown as NodeJS.ProcessEnv;
  const options = { cwd: dir, env, maxBuffer: 2 ** 28 };
  const command: BenchProject['command'] = async (...args) =>
    (await promisify(execFile)(process.execPath, [CLI, ...args], options)).stdout;

  async function inDatabase(work: (database: Database) => Promise<void>): Promise<void> {
    await command('runs', 'list');
    const database = await openDatabase(readSettings(dir, env));
    await work(database).finally(() => database.close());
  }

  const working: BenchProject['working'] = async (count, args, work) => {
    const children = Array.from({ length: count }, () =>
      spawn(process.execPath, [CLI, 'worker', ...args], { ...options, stdio: ['ignore', 'pipe', 'ignore'] }),
    );
    const exits = children.map((child) => once(child, 'exit'));
    try {
      const ended = Promise.race(exits).then(() => Promise.reject(new Error('A worker did not start.')));
      await Promise.race([Promise.all(children.map((child) => once(child.stdout, 'data'))), ended]);
      await work(() => children.reduce((sum, { pid }) => sum + memoryMbOf(pid), 0) / count);
    } finally {
      for (const child of children) child.kill();
      await Promise.all(exits);
    }
  };

  async function serving(work: (server: BenchServer) => Promise<void>, args: string[] = []): Promise<void> {
    const token = (await command('token', 'create', 'bench', '--role', 'admin')).trim();
    const start = performance.now();
    const child = spawn(process.execPath, [INSPECT_FLAG, CLI, 'serve', '--port', '0', ...args], {
      ...options,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const exited = once(child, 'exit');
    try {
      const inspector = await inspectorAddress(child.stderr);
      let signInLink = '';
      for await (const line of createInterface(child.stdout)) {
        signInLink = /http:\S+/.exec(line)?.[0] ?? '';
        if (signInLink) break;
      }
      const memoryMb = (): number => memoryMbOf(child.pid);
      const { origin } = new URL(signInLink);
      await work({
        ...clientOf(origin, token),
        url: origin,
        signInLink,
        startMs: performance.now() - start,
        memoryMb,
        heapMb: () => heapMbAfterCollection(inspector),
        cpuMs: () => cpuMsOf(inspector),
      });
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
      inDatabase,
      serving,
      working,
    });
  } finally {
    rmSync(dir, { recursive: true, force: true });
    if (POSTGRES_URL) await askPostgres(`DROP DATABASE ${name} WITH (FORCE)`);
  }
}

function memoryMbOf(pid: number | undefined): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

export async function askPostgres<Row>(text: string): Promise<Row[]> {
  const client = new pg.Client(POSTGRES_URL);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

function clientOf(url: string, token: string): Pick<BenchServer, 'trpc' | 'token' | 'get' | 'read' | 'run'> {
  const headers = { authorization: `Bearer ${token}` };
  return {
    trpc: createTRPCClient<AppRouter>({ links: [httpLink({ url: `${url}/api/trpc`, headers })] }),
    get: (path) => fetch(`${url}/api/v1${path}`, { headers }),
    token,
    async read(path, body, method = body ? 'POST' : 'GET') {
      const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      const response = await fetch(url + path, {
        method,
        headers: { ...headers, ...types },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.text();
    },
    async run(routine, inputs = {}) {
      const body = JSON.stringify({ inputs, wait: true });
      const response = await fetch(`${url}/api/v1/routines/${routine}/runs`, { method: 'POST', headers, body });
      const report = (await response.json()) as RunReport;
      if (report.status === 'succeeded') return report;
      throw new Error(`${routine} did not succeed: ${JSON.stringify(report.error)}`);
    },
  };
}
