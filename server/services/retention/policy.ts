import { hasErrors } from '@/lib/finding';
import { describeRetention, type Pruned, type Retention } from '@/lib/retention';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { say } from '@/server/platform/log';
import { type Repeater, repeat } from '@/server/platform/repeat';
import { SETTINGS_FILE } from '@/server/project/layout';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { prune } from './prune';

// A step's command can write routinely.yaml, and a command line may stand in any checkout. So the file only proposes:
// nothing is pruned unless it says just what an admin has confirmed in the database.

const PRUNE_MS = 3_600_000;
const SERVER = { name: 'retention' };

const WRITE = 'INSERT INTO "Setting" VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2';

type Standing =
  { state: 'off' | 'broken'; retention?: undefined } | { state: 'unconfirmed' | 'on'; retention: Retention };

const REFUSALS = {
  off: `Everything is kept, since ${SETTINGS_FILE} has no "retention". To prune, add a line such as "retention: 90d".`,
  broken: `Nothing is pruned while ${SETTINGS_FILE} has errors. "routinely lint" shows them.`,
  unconfirmed: `Nothing is pruned until an admin confirms the "retention" of ${SETTINGS_FILE}. "routinely prune --dry-run" shows what would go, and "routinely prune --confirm" confirms it.`,
};

const isSame = (a: Retention, b: Retention | undefined): boolean => a.runs === b?.runs && a.logs === b?.logs;

async function readSetting<Value>(sql: Sql, name: string): Promise<Value | undefined> {
  const [row] = await sql.query<{ value: string }>('SELECT value FROM "Setting" WHERE name = $1', [name]);
  return row && JSON.parse(row.value);
}

async function standingOf(app: App): Promise<Standing> {
  const { files, settings } = await app.project();
  if (files.some(({ file, findings }) => file === SETTINGS_FILE && hasErrors(findings))) return { state: 'broken' };
  const { retention } = settings;
  if (!retention) return { state: 'off' };
  return { state: isSame(retention, await readSetting(app.database, 'retention')) ? 'on' : 'unconfirmed', retention };
}

const STORED = `
  SELECT pg_database_size(current_database())::float8 AS total,
    (pg_total_relation_size('"Run"') + pg_total_relation_size('"EventChunk"') + pg_total_relation_size('"Blob"'))::float8 AS runs,
    pg_total_relation_size('"LogChunk"')::float8 AS logs, pg_total_relation_size('"ContentChunk"')::float8 AS artifacts`;

export async function retentionStatus(app: App) {
  const [bytes] = await app.database.query<Record<'total' | 'runs' | 'logs' | 'artifacts', number>>(STORED, []);
  const last = await readSetting<Pruned & { at: string }>(app.database, 'last-pruning');
  const { state, retention } = await standingOf(app);
  return { state, retention, bytes, last };
}

/** `seen` is what the admin was shown, so that a change of the file meanwhile is not confirmed with it. */
export async function confirmRetention(app: App, actor: Actor, seen: Retention): Promise<void> {
  const { state, retention } = await standingOf(app);
  if (!retention) throw new UserError('invalid', REFUSALS[state]);
  if (!isSame(retention, seen)) {
    throw new UserError('conflict', `${SETTINGS_FILE} has changed, and now keeps ${describeRetention(retention)}.`);
  }
  await app.database.transaction(async (database) => {
    await database.query(WRITE, ['retention', JSON.stringify(retention)]);
    await audit({ database }, actor, { action: 'retention.confirmed', subject: describeRetention(retention) });
  });
}

export async function previewPruning(app: App): Promise<Pruned & { retention: Retention; isConfirmed: boolean }> {
  const { state, retention } = await standingOf(app);
  if (!retention) throw new UserError('invalid', REFUSALS[state]);
  return { ...(await prune(app.database, retention, { isDryRun: true })), retention, isConfirmed: state === 'on' };
}

export async function pruneNow(app: App, actor: Actor | typeof SERVER, signal?: AbortSignal): Promise<Pruned> {
  const standing = await standingOf(app);
  if (standing.state !== 'on') throw new UserError('invalid', REFUSALS[standing.state]);
  const { retention } = standing;
  const pruned = { runs: 0, logs: 0 };
  const mayGoOn = async (): Promise<boolean> => {
    const now = await standingOf(app);
    return !signal?.aborted && now.state === 'on' && isSame(retention, now.retention);
  };
  try {
    return await prune(app.database, retention, { pruned, mayGoOn });
  } finally {
    await app.database.query(WRITE, ['last-pruning', JSON.stringify({ ...pruned, at: new Date() })]);
    if (actor !== SERVER || pruned.runs + pruned.logs > 0) {
      await audit(app, actor, { action: 'retention.pruned', subject: describeRetention(retention), detail: pruned });
    }
  }
}

/** For a server. Poke it when the project changes. */
export function keepPruning(app: App): Repeater {
  const stopping = new AbortController();
  let [lastState, lastAt] = ['', 0];
  const pruner = repeat('prune', PRUNE_MS / 12, async () => {
    const { state } = await standingOf(app);
    if (state === 'off' || state === 'unconfirmed') await withdraw(app);
    if (state === 'unconfirmed' && lastState !== state) say('warn', REFUSALS.unconfirmed);
    lastState = state;
    if (state !== 'on' || Date.now() < lastAt + PRUNE_MS) return;
    lastAt = Date.now();
    await pruneNow(app, SERVER, stopping.signal);
  });
  pruner.poke();
  return {
    poke: pruner.poke,
    stop() {
      stopping.abort();
      return pruner.stop();
    },
  };
}

/** Or a checkout that still has the old file could prune what the new one keeps. */
async function withdraw(app: App): Promise<void> {
  const text = `DELETE FROM "Setting" WHERE name = 'retention' RETURNING value`;
  for (const { value } of await app.database.query<{ value: string }>(text, [])) {
    await audit(app, SERVER, { action: 'retention.lapsed', subject: describeRetention(JSON.parse(value)) });
  }
}
