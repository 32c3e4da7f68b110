import { type Catalogue, quoted, readCatalogue } from '@/server/platform/database/catalogue';
import type { Database, Sql } from '@/server/platform/database/database';
import { applyMissing, readMigrations } from '@/server/platform/database/migrate';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import type { Settings } from '@/server/platform/settings';
import { audit } from '../audit/audit';
import { readBackup, type Summary, tooNew } from './format';
import { type Held, holdWhatWasUnderWay } from './hold';
import { FileRestorer, type FilesReport } from './project-files';
import { dropEverything, refuseIfHoldingData, refuseIfInUse, withoutTriggers } from './target';

const NO_PRIVILEGE = '42501';

export interface RestoreOptions {
  replace?: boolean;
  /** Nothing has run since the backup, so all goes on where it stopped. */
  moved?: boolean;
  files?: boolean;
}

export interface Restored {
  /** Those that the backup did not have yet. */
  migrated: string[];
  project_files: FilesReport | null;
  held: Held | null;
}

/** Reads the whole file, and refuses one that this version cannot restore. */
export async function checkBackup(path: string): Promise<Summary> {
  const summary = await readBackup(path);
  const known = (await readMigrations()).map(({ name }) => name);
  if (summary.migrations.some((name) => !known.includes(name))) throw tooNew(path, summary.routinely);
  return summary;
}

/** All in one transaction. `summary` is what `checkBackup` gave, and the database has not been migrated. */
export async function restoreBackup(
  { projectDir, dataDir }: Settings,
  database: Database,
  { path, summary }: { path: string; summary: Summary },
  { replace = false, moved = false, files = true }: RestoreOptions,
): Promise<Restored> {
  const migrations = await readMigrations();
  const itsOwn = migrations.filter(({ name }) => summary.migrations.includes(name));
  const restorer = files ? new FileRestorer(projectDir, dataDir) : undefined;
  try {
    const held = await database.transaction(async (sql) => {
      await sql.script('SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0');
      // Twice: the first spares a running server a migration's locks, and the second is under the migrations' lock.
      await refuseIfInUse(sql);
      await applyMissing(sql, migrations);
      await refuseIfInUse(sql);
      const present = await readCatalogue(sql);
      if (!replace) await refuseIfHoldingData(sql, present);
      await dropEverything(sql, present);

      await applyMissing(sql, itsOwn);
      const catalogue = await readCatalogue(sql);
      await withoutTriggers(sql, catalogue, () => load(sql, catalogue, path, restorer));
      await applyMissing(sql, migrations);

      const held = moved ? null : await holdWhatWasUnderWay(sql, summary.created_at);
      const deed = { action: 'backup.restored', subject: summary.created_at, detail: { replace, moved } } as const;
      await audit({ database: sql }, { name: 'owner', via: 'command' }, deed);
      await sql.script(`ANALYZE ${(await readCatalogue(sql)).tables.map(({ name }) => quoted(name)).join(', ')}`);
      return held;
    });
    const migrated = migrations.filter((migration) => !itsOwn.includes(migration)).map(({ name }) => name);
    return { migrated, project_files: restorer?.report() ?? null, held };
  } catch (error) {
    await restorer?.undo();
    if (error instanceof UserError) throw error;
    const advice =
      codeOf(error) === NO_PRIVILEGE
        ? ' The Postgres user must own the database: ALTER DATABASE name OWNER TO user.'
        : '';
    throw new UserError('unavailable', `Cannot restore ${path}: ${messageOf(error)}. Nothing was changed.${advice}`);
  }
}

async function load(sql: Sql, { tables, sequences }: Catalogue, path: string, restorer?: FileRestorer): Promise<void> {
  // The migrations put a few rows in.
  await sql.script(tables.map(({ name }) => `DELETE FROM ${quoted(name)}`).join(';\n'));
  let insert = '';
  await readBackup(path, async ([kind, value]) => {
    if (kind === 'file') await restorer?.put(value.path, Buffer.from(value.base64, 'base64'), value.executable);
    if (kind === 'sequence') {
      // No rollback undoes this, so it must not reach somebody else's.
      if (!sequences.some(({ name }) => name === value.name))
        throw new Error(`its migrations make no sequence ${value.name}`);
      await sql.query('SELECT setval($1::text, $2::text::bigint)', [quoted(value.name), value.value]);
    }
    if (kind === 'rows') await sql.query(insert, [`[${value.join(',')}]`]);
    if (kind !== 'table') return;
    const table = tables.find(({ name }) => name === value);
    if (!table) throw new Error(`its migrations make no table ${value}`);
    const columns = table.columns.map(({ name }) => quoted(name)).join(', ');
    insert = `INSERT INTO ${quoted(value)} (${columns}) OVERRIDING SYSTEM VALUE
      SELECT ${columns} FROM json_populate_recordset(NULL::${quoted(value)}, $1::text::json)`;
  });
}
