import { type Catalogue, quoted } from '@/server/platform/database/catalogue';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';

export const STOP_FIRST = 'Stop every Routinely server, worker and command that uses it, then try again.';

/** The rows that come of opening a database and looking at it. Any other row is a user's data. */
const NO_DATA: Record<string, string> = {
  Setting: `name IN ('key-fingerprint', 'pages-url', 'routines stamp', 'served-folder') OR starts_with(name, 'watched routine ')`,
  User: `name = 'owner'`,
  Name: `name = 'owner'`,
  Session: 'true',
  Verification: 'true',
  SignInCount: 'true',
  Worker: 'true',
  AuditEntry: `action IN ('sign_in.link_made', 'sign_in.started', 'backup.started')`,
  // These mirror the project's files.
  Routine: `live IS NULL AND positions = '{}'`,
  RoutineVersion: `origin = 'disk' AND number = 1`,
  Schedule: '"pausedAt" IS NULL',
};

/** A process that starts later waits for the migrations' lock, which the caller holds. */
export async function refuseIfInUse(sql: Sql): Promise<void> {
  // Within a transaction, Postgres would answer as it did the first time.
  await sql.script('SELECT pg_stat_clear_snapshot()');
  const others = await sql.query(
    `SELECT FROM pg_stat_activity
     WHERE datname = current_database() AND pid <> pg_backend_pid() AND application_name LIKE 'routinely%'`,
    [],
  );
  if (others.length > 0) throw new UserError('conflict', `The database is in use. ${STOP_FIRST}`);
}

export async function refuseIfHoldingData(sql: Sql, { tables }: Catalogue): Promise<void> {
  const filled: string[] = [];
  for (const { name } of tables) {
    const rows = await sql.query(`SELECT FROM ${quoted(name)} WHERE NOT (${NO_DATA[name] ?? 'false'}) LIMIT 1`, []);
    if (rows.length > 0) filled.push(name);
  }
  if (filled.length === 0) return;
  throw new UserError(
    'conflict',
    `The database already holds data (in ${filled.join(', ')}). Restore into an empty one, or add --replace to give up all that it holds. "routinely backup" saves that first.`,
  );
}

/** The queue goes too. It is made again at the next start, and the sweep sends each run its job. */
export async function dropEverything(sql: Sql, { tables, sequences, functions }: Catalogue): Promise<void> {
  await sql.script(
    [
      `DROP TABLE ${[...tables.map(({ name }) => quoted(name)), '_prisma_migrations'].join(', ')}`,
      ...sequences.map(({ name }) => `DROP SEQUENCE IF EXISTS ${quoted(name)}`),
      ...functions.map((name) => `DROP FUNCTION ${quoted(name)}`),
      'DROP SCHEMA IF EXISTS pgboss CASCADE',
    ].join(';\n'),
  );
}

const TABLES = 'ANY(SELECT quote_ident(name)::regclass FROM unnest($1::text[]) AS name)';

const CHECKS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS off,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS "on"
  FROM pg_constraint WHERE contype = 'f' AND conrelid = ${TABLES}
  UNION ALL
  SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
    format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass, CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname)
  FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D' AND tgrelid = ${TABLES}`;

/** With what a table's owner may do: `session_replication_role` needs a superuser. The foreign keys are checked at the end. */
export async function withoutTriggers(sql: Sql, { tables }: Catalogue, work: () => Promise<unknown>): Promise<void> {
  const checks = await sql.query<{ off: string; on: string }>(CHECKS, [tables.map(({ name }) => name)]);
  await sql.script(checks.map(({ off }) => off).join(';\n'));
  await work();
  await sql.script(checks.map(({ on }) => on).join(';\n'));
}
