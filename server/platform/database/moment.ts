import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Catalogue, quoted, readCatalogue, type Table } from './catalogue';
import type { Database, Sql } from './database';

/** The database as it was at one moment, while others go on writing. */
export interface Moment extends Catalogue {
  migrations: string[];
  /** Each row is a line of JSON. A piece holds at most half a megabyte of data beside its first row. */
  rowsOf(table: Table): AsyncGenerator<{ lines: string; count: number }>;
}

const PIECE_BYTES = 512 * 1024;
const PAGES_AT_ONCE = 128;
const SCHEMA_PREFIX = 'routinely_moment_';

/** How a database shows the rows of the moment. */
interface View {
  sql: Sql;
  /** A condition on a table's row. */
  wasThere: string;
  /** A table of the rows that have been changed or deleted since. */
  formerRows?: string;
}

export async function atOneMoment<Result>(
  database: Database,
  work: (moment: Moment) => Promise<Result>,
): Promise<Result> {
  if (database.embedded) return keepingFormerRows(database, work);
  const { tables } = await readCatalogue(database);
  return database.transaction(async (sql) => {
    // The first query fixes the moment, so the lock comes before it: a table that a migration rewrote later would look empty.
    await sql.script(`
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
      SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 1;
      SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
      LOCK ${tables.map(({ name }) => quoted(name)).join(', ')} IN ACCESS SHARE MODE`);
    return work(await momentOf(sql, await readCatalogue(sql), { sql, wasThere: 'true' }));
  });
}

/**
 * A transaction would hold the embedded database's one connection to the end. So its tables are read in short
 * statements that leave out what later transactions wrote, and triggers keep the rows that those replace.
 */
async function keepingFormerRows<Result>(
  database: Database,
  work: (moment: Moment) => Promise<Result>,
): Promise<Result> {
  const schema = `${SCHEMA_PREFIX}${randomBytes(6).toString('hex')}`;
  const formerRows = `${schema}.former`;
  const moment = await database.transaction(async (sql) => {
    const catalogue = await readCatalogue(sql);
    const [now] = await sql.query<{ id: string }>('SELECT pg_current_xact_id()::text AS id', []);
    // A row holds the low 32 bits of its transaction's id.
    const isOlder = (xmin: string): string => `((${xmin}::text::bigint - ${now?.id}) & ${2 ** 32 - 1}) > ${2 ** 28}`;
    await sql.script(`
      CREATE SCHEMA ${schema};
      CREATE TABLE ${formerRows} (source name, place tid, line text, PRIMARY KEY (source, place));
      CREATE FUNCTION ${schema}.keep() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF ${isOlder('OLD.xmin')} THEN
          INSERT INTO ${formerRows} VALUES (TG_TABLE_NAME, OLD.ctid, row_to_json(OLD)::text);
        END IF;
        RETURN NULL;
      END $$;
      ${catalogue.tables.map(({ name }) => `CREATE TRIGGER ${schema} AFTER UPDATE OR DELETE ON ${quoted(name)} FOR EACH ROW EXECUTE FUNCTION ${schema}.keep();`).join('\n')}`);
    return momentOf(sql, catalogue, { sql: database, wasThere: isOlder('xmin'), formerRows });
  });
  try {
    return await work(moment);
  } finally {
    await database.script(`DROP SCHEMA ${schema} CASCADE`);
  }
}

/** Removes the triggers and rows that a process left when it was killed during a backup. */
export async function forgetMoments(sql: Sql): Promise<void> {
  const left = `SELECT nspname::text AS name FROM pg_namespace WHERE starts_with(nspname, $1)`;
  for (const { name } of await sql.query<{ name: string }>(left, [SCHEMA_PREFIX]))
    await sql.script(`DROP SCHEMA ${quoted(name)} CASCADE`);
}

async function momentOf(sql: Sql, catalogue: Catalogue, view: View): Promise<Moment> {
  const migrations = await sql.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations ORDER BY 1',
    [],
  );
  const sizes = await sql.query<{ name: string; pages: number }>(
    `SELECT name, (pg_relation_size(quote_ident(name)) / current_setting('block_size')::int)::int AS pages
     FROM unnest($1::text[]) AS name`,
    [catalogue.tables.map(({ name }) => name)],
  );
  const pages = new Map(sizes.map(({ name, pages }) => [name, pages]));
  return {
    ...catalogue,
    migrations: migrations.map(({ name }) => name),
    rowsOf: (table) => rowsIn(view, table, pages.get(table.name) ?? 0),
  };
}

/** Goes by the rows' places in the table's file, which stay as they are for as long as a row is not changed. */
async function* rowsIn({ sql, wasThere, formerRows }: View, table: Table, pages: number): ReturnType<Moment['rowsOf']> {
  const rows = (ofPresent: string, ofFormer: string): string =>
    `SELECT ctid AS place, ${ofPresent} AS value FROM ${quoted(table.name)} t
     WHERE ctid > $1::text::tid AND ctid <= $2::text::tid AND ${wasThere}
     ${formerRows ? `UNION ALL SELECT place, ${ofFormer} FROM ${formerRows} WHERE source = '${table.name}' AND place > $1::text::tid AND place <= $2::text::tid` : ''}`;
  // Long values lie outside the table's pages, and their lengths are known without reading them.
  const lengths = table.columns
    .filter(({ type }) => type === 'text' || type === 'bytea')
    .map(({ name }) => `coalesce(octet_length(${quoted(name)}), 0)`);
  const ends = `
    SELECT max(place)::text AS last FROM (
      SELECT place, sum(value) OVER (ORDER BY place)::bigint / ${PIECE_BYTES} AS piece
      FROM (${rows([`${table.columns.length * 20}::bigint`, ...lengths].join(' + '), 'octet_length(line)')}) sized
    ) summed GROUP BY piece ORDER BY piece`;
  const piece = `SELECT string_agg(value, E'\\n') AS lines, count(*)::int FROM (${rows('row_to_json(t.*)::text', 'line')}) piece`;

  // Places count from 1 within a page, so no row is at (PAGE,0).
  for (let page = 0; page < pages; page += PAGES_AT_ONCE) {
    let after = `(${page},0)`;
    for (const { last } of await sql.query<{ last: string }>(ends, [after, `(${page + PAGES_AT_ONCE},0)`])) {
      // The embedded database answers without a turn of the event loop, which others need.
      await nextTurn();
      yield* await sql.query<{ lines: string; count: number }>(piece, [after, last]);
      after = last;
    }
    await nextTurn();
  }
}
