import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LATE_TIERING_FLAG } from '../../server/platform/database/wasm-tiering';

const CLI = join(import.meta.dirname, '../../dist/cli.js');

/** The built command, serving a new project: the examples, and the routines in e2e/routines. */
export class Server {
  readonly project = mkdtempSync(join(tmpdir(), 'routinely-e2e-'));
  port = 0;
  /** The sign-in link that the last start printed. */
  link = '';
  private child: ChildProcess | undefined;
  /** Nothing of the developer's own, such as a key or a database, reaches the server. */
  private readonly env: NodeJS.ProcessEnv = { NODE_ENV: 'production', PATH: process.env.PATH, HOME: this.project };

  constructor(private readonly host: string) {}

  get url(): string {
    return `http://${this.host}:${this.port}`;
  }

  /** The examples and an empty database, as `init` and a first command leave them. */
  prepare(): void {
    this.command('init');
    cpSync(join(import.meta.dirname, '../routines'), join(this.project, 'routines'), { recursive: true });
    this.command('runs', 'list');
  }

  /** Copying a prepared project takes a fraction of the seconds that making a database does. */
  async create(prepared: Server, env: Record<string, string> = {}): Promise<void> {
    Object.assign(this.env, env);
    this.port = await freePort();
    if (this.host !== '127.0.0.1') this.env.ROUTINELY_PUBLIC_URL ??= this.url;
    cpSync(prepared.project, this.project, { recursive: true });
    await this.start();
  }

  command(...args: string[]): string {
    return execFileSync(process.execPath, [CLI, ...args], {
      cwd: this.project,
      env: this.env,
      encoding: 'utf8',
    }).trim();
  }

  write(file: string, text = ''): void {
    writeFileSync(join(this.project, file), text);
  }

  async start(): Promise<void> {
    const child = spawn(process.execPath, [LATE_TIERING_FLAG, CLI, 'serve', '--port', String(this.port)], {
      cwd: this.project,
      env: this.env,
    });
    this.child = child;
    this.link = await new Promise((resolve, reject) => {
      let printed = '';
      const read = (chunk: Buffer): void => {
        printed += chunk;
        const link = /(http\S+token=\S+)\n/.exec(printed)?.[1];
        if (link) resolve(link);
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.once('exit', () => reject(new Error(`The server ended before it printed a link:\n${printed}`)));
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, 'exit');
  }

  async destroy(): Promise<void> {
    await this.stop('SIGKILL');
    rmSync(this.project, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
