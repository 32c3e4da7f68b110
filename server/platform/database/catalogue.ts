import type { Sql } from './database';
import { readMigrations } from './migrate';

export interface Table {
  name: string;
  /** Without the generated ones. */
  columns: { name: string; type: string }[];
}

/** What the migrations have made in this database. */
export interface Catalogue {
  tables: Table[];
  sequences: { name: string; value: string | null }[];
  functions: string[];
  /** Tables that somebody else has put beside them. */
  otherTables: string[];
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

const IN_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';

const TABLES = `
  SELECT relname::text AS name, (
    SELECT json_agg(json_build_object('name', attname, 'type', atttypid::regtype) ORDER BY attnum) FROM pg_attribute
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns
  FROM pg_class c WHERE relkind = 'r' AND relnamespace = ${IN_SCHEMA} AND relname <> '_prisma_migrations' ORDER BY relname`;

const SEQUENCES = `
  SELECT s.relname::text AS name, v.last_value::text AS value, coalesce(t.relname, s.relname)::text AS owner
  FROM pg_class s JOIN pg_sequences v ON v.schemaname = current_schema() AND v.sequencename = s.relname
  LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = s.oid AND d.deptype IN ('a', 'i')
  LEFT JOIN pg_class t ON t.oid = d.refobjid
  WHERE s.relnamespace = ${IN_SCHEMA} ORDER BY s.relname`;

export async function readCatalogue(sql: Sql): Promise<Catalogue> {
  const source = (await readMigrations()).map((migration) => migration.sql).join('\n');
  const isOurs = (name: string): boolean =>
    source.includes(`TABLE ${quoted(name)}`) ||
    source.includes(`SEQUENCE ${quoted(name)}`) ||
    source.includes(`RENAME TO ${quoted(name)}`);
  const tables = await sql.query<Table>(TABLES, []);
  const sequences = await sql.query<Catalogue['sequences'][number] & { owner: string }>(SEQUENCES, []);
  const functions = await sql.query<{ name: string }>(
    `SELECT proname::text AS name FROM pg_proc WHERE pronamespace = ${IN_SCHEMA}`,
    [],
  );
  return {
    tables: tables.filter(({ name }) => isOurs(name)),
    sequences: sequences.filter(({ owner }) => isOurs(owner)).map(({ name, value }) => ({ name, value })),
    functions: functions.map(({ name }) => name).filter((name) => source.includes(`FUNCTION ${name}(`)),
    otherTables: tables.map(({ name }) => name).filter((name) => !isOurs(name)),
  };
}
