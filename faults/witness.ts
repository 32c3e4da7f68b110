import type { Sql } from '@/server/platform/database/database';
import type { Write } from './evidence';

// A trigger's rows commit with the change itself, and the row's lock puts those of one run in order.
const INSTALL = `
  CREATE SCHEMA witness;
  CREATE TABLE witness.writes (number bigserial, run text, by text, at float8, kind text);
  CREATE INDEX ON witness.writes (run);
  CREATE FUNCTION witness.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO witness.writes (run, by, at, kind)
    SELECT NEW.id, current_setting('witness.process', true), extract(epoch FROM clock_timestamp()) * 1000, kind
    FROM (VALUES
      ('claim', NEW.job IS NOT NULL AND NEW.job IS DISTINCT FROM OLD.job),
      ('history', (NEW."eventCount", NEW."lineCount") <> (coalesce(OLD."eventCount", 0), coalesce(OLD."lineCount", 0))),
      ('release', NEW.job IS NULL AND OLD.job IS NOT NULL)) AS change (kind, is_made)
    WHERE is_made;
    RETURN NULL;
  END $$;
  CREATE TRIGGER witness AFTER INSERT OR UPDATE ON "Run" FOR EACH ROW EXECUTE FUNCTION witness.note();
  CREATE FUNCTION witness.note_fetch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO witness.writes (run, by, at, kind)
    VALUES (NEW.data->>'runId', current_setting('witness.process', true), extract(epoch FROM clock_timestamp()) * 1000, 'fetch');
    RETURN NULL;
  END $$;
  CREATE TRIGGER witness AFTER UPDATE ON pgboss.job FOR EACH ROW
    WHEN (NEW.state = 'active' AND OLD.state <> 'active') EXECUTE FUNCTION witness.note_fetch();
  CREATE TABLE witness.earlier AS SELECT id FROM "Run"`;

/** Has Postgres note which process fetches, claims, writes and releases each run. */
export async function installWitness(sql: Sql): Promise<void> {
  await sql.script(INSTALL);
}

/** The address under which a process's writes carry its name. */
export function signedUrl(url: string, name: string): string {
  return `${url}?options=${encodeURIComponent(`-c witness.process=${name}`)}`;
}

/** Without the runs whose first claim it may have missed. */
export function readWrites(sql: Sql): Promise<Write[]> {
  return sql.query(
    'SELECT run, by, at, kind FROM witness.writes WHERE run NOT IN (TABLE witness.earlier) ORDER BY number',
    [],
  );
}
