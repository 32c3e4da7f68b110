import { join } from 'node:path';
import type { Snapshot } from '@/lib/routine/model';
import type { SandboxSetting } from '@/lib/sandbox';
import { refusalWithout } from '@/server/engine/confinement/confinement';
import type { Engine } from '@/server/engine/run-context';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { isWithin, realPathOf, statsOf } from '@/server/platform/real-path';
import { probeInstalled } from '@/server/platform/sandbox';
import { REPLACED } from '@/server/platform/sandbox/system';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { isPasswordless, PASSWORDLESS_REFUSAL } from './passwordless';

export interface SandboxState extends SandboxSetting {
  /** The database notes the first one by itself. */
  hasHadAuthors: boolean;
  isRequired: boolean;
  /** A routine is protected, and production has a secret. */
  servesProduction: boolean;
}

/** `fault` says why this machine has no working sandbox. */
export type SandboxStatus = SandboxState & { fault: string | null };

const READ = `
  SELECT name, value FROM "Setting" WHERE name IN ('sandbox', 'has-had-authors')
  UNION ALL
  SELECT 'serves-production', '' WHERE EXISTS (SELECT FROM "Secret" WHERE environment = 'production')
    AND EXISTS (SELECT FROM "Routine" WHERE live IS NOT NULL)`;
const WRITE = `INSERT INTO "Setting" VALUES ('sandbox', $1) ON CONFLICT (name) DO UPDATE SET value = $1`;
const DEFAULT: SandboxSetting = { mode: 'auto', readable: [], writable: [] };

export async function readSandboxState(sql: Sql): Promise<SandboxState> {
  const rows = await sql.query<{ name: string; value: string }>(READ, [], 'read sandbox');
  const stored = rows.find(({ name }) => name === 'sandbox');
  const setting: SandboxSetting = stored ? JSON.parse(stored.value) : DEFAULT;
  const hasHadAuthors = rows.some(({ name }) => name === 'has-had-authors');
  const isRequired = setting.mode === 'on' || (setting.mode === 'auto' && hasHadAuthors);
  const servesProduction = rows.some(({ name }) => name === 'serves-production');
  return { ...setting, hasHadAuthors, isRequired, servesProduction };
}

/** While the database is away, the last answer holds, so that an outage fails no step. */
export function sandboxReader(sql: Sql, databaseUrl?: string): NonNullable<Engine['readSandbox']> {
  let last: SandboxState | undefined;
  let isOpen: boolean | undefined;
  return async () => {
    const state = await readSandboxState(sql).catch(
      (error): SandboxState | Promise<never> => last ?? Promise.reject(error),
    );
    last = state;
    const { isRequired, readable, writable, servesProduction } = state;
    if (!isRequired) return undefined;
    // Tried again only while it is open, so that mending it needs no restart.
    if (isOpen !== false)
      isOpen = await isPasswordless(sql, databaseUrl).catch((error) => isOpen ?? Promise.reject(error));
    return { readable, writable, servesProduction, refusal: isOpen ? PASSWORDLESS_REFUSAL : undefined };
  };
}

export async function sandboxStatus(sql: Sql): Promise<SandboxStatus> {
  return { ...(await readSandboxState(sql)), fault: (await probeInstalled()).fault ?? null };
}

export async function changeSandbox(app: App, actor: Actor, change: Partial<SandboxSetting>): Promise<SandboxStatus> {
  const before = await readSandboxState(app.database);
  const listOf = (kind: 'readable' | 'writable') => change[kind]?.map((path) => sharable(app, path)) ?? before[kind];
  const setting = { mode: change.mode ?? before.mode, readable: listOf('readable'), writable: listOf('writable') };
  await app.database.query(WRITE, [JSON.stringify(setting)]);
  await audit(app, actor, { action: 'sandbox.changed', subject: setting.mode, detail: setting });
  return sandboxStatus(app.database);
}

function sharable({ settings }: App, path: string): string {
  const refuse = (why: string) => new UserError('invalid', `${path} cannot be opened to steps: ${why}.`);
  if (!path.startsWith('/')) throw refuse('give its whole path, from /');
  const real = realPathOf(path);
  if (!real || !statsOf(real)) throw refuse('it does not exist on the server');
  if (real === '/' || REPLACED.includes(real)) throw refuse('name a folder inside it');
  if (isWithin(realPathOf(settings.dataDir) ?? settings.dataDir, real)) throw refuse('it is in the data folder');
  return real;
}

/** The link may lead to the project's settings, a protected routine, or any file of the server's user. */
export async function refuseSaveThroughLink(sql: Sql, dir: string, file: string): Promise<void> {
  if (!statsOf(join(dir, file))?.isSymbolicLink() || !(await readSandboxState(sql)).isRequired) return;
  throw new UserError(
    'forbidden',
    `${file} is a symbolic link, which is not saved through while the sandbox is on. Put the file itself in its place.`,
  );
}

function startsProcesses({ routine, models, children = {} }: Snapshot): boolean {
  const hooksOrServers = (of: { hooks?: unknown[]; mcpServers?: Record<string, { type: string }> } = {}): boolean =>
    Boolean(of.hooks?.length) || Object.values(of.mcpServers ?? {}).some(({ type }) => type === 'stdio');
  const runsCommands = Object.values(routine.agents).some((agent) =>
    agent.kind === 'model'
      ? agent.tools.includes('Bash') || hooksOrServers(agent)
      : agent.kind === 'program' || agent.name === 'shell',
  );
  return (
    runsCommands ||
    routine.workspace !== undefined ||
    routine.steps.some(({ agent, checks }) => agent === 'shell' || checks.some((check) => 'command' in check)) ||
    (models !== undefined && (hooksOrServers(routine) || hooksOrServers(models))) ||
    Object.values(children).some(startsProcesses)
  );
}

/** Refuses a run before its first step, where a later one would be refused. */
export async function assertConfinable({ readSandbox }: Engine, snapshot: Snapshot): Promise<void> {
  const terms = startsProcesses(snapshot) && (await readSandbox?.());
  if (!terms) return;
  const { fault } = await probeInstalled();
  const refusal = fault ? refusalWithout(fault) : terms.refusal;
  if (refusal) throw new UserError('unavailable', `"${snapshot.routine.name}" did not start. ${refusal}`);
}
