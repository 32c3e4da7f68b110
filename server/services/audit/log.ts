import { type Days, spanOf } from '@/lib/analytics/days';
import { AUDIT_COLUMNS, type AuditEntry, type Way } from '@/lib/audit/entry';
import type { Page } from '@/lib/pages';
import { Prisma } from '@/server/platform/database/generated/client';
import { inIso, timestamp } from '@/server/platform/database/times';
import type { App } from '../app';
import type { ExportFormat } from '../export-formats';
import { jsonHolds, type Scan, scanBack, textHolds } from '../scan-back';
import { recordCutOff } from './intents';

const { sql } = Prisma;
const ENTRIES_IN_PIECE = 1_000;

export interface AuditFilter extends Days {
  person?: string;
  /** A whole action, or its first word. */
  action?: string;
  /** Also finds what was done to the runs and reviews of a routine of this name. */
  subject?: string;
  via?: Way;
  text?: string;
  starts?: 'shown' | 'hidden';
}

type Storage = Pick<App, 'database'>;

/** Newest first. */
export async function listAudit(
  { database }: Storage,
  { cursor, limit, ...filter }: AuditFilter & Pick<Scan, 'cursor' | 'limit'>,
): Promise<Page<AuditEntry>> {
  if (!cursor) await recordCutOff(database);
  const found = await scanBack(database, { table: 'AuditEntry', ...conditionsOf(filter), cursor, limit });
  const read = async (ids: string[]) => {
    const rows = await database.query<Omit<AuditEntry, 'detail'> & { detail: string }>(
      `SELECT id::float8, ${inIso('at')} AS at, actor, via, action, subject, detail
       FROM "AuditEntry" WHERE id = ANY($1::text[]::bigint[]) ORDER BY 1 DESC`,
      [ids],
    );
    return rows.map((row): AuditEntry => ({ ...row, detail: JSON.parse(row.detail) }));
  };
  const [reached] = found.isCutShort && found.cursor ? await read([found.cursor]) : [];
  return { items: await read(found.ids), next_cursor: found.cursor, searched_to: reached?.at };
}

function conditionsOf(filter: AuditFilter): Pick<Scan, 'indexed' | 'tested'> {
  const { person, action, subject, via, text, starts } = filter;
  const { start, end } = spanOf(filter);
  const hasStarts = action ? action === 'run' || action === 'run.started' : true;
  return {
    indexed: [(!hasStarts || starts === 'hidden') && sql`action <> 'run.started'`],
    tested: [
      person && sql`actor = ${person}`,
      action && sql`action = ${action} OR starts_with(action, ${`${action}.`})`,
      subject && sql`subject = ${subject} OR strpos(detail, ${`"routine":${JSON.stringify(subject)}`}) > 0`,
      via && sql`via = ${via}`,
      start !== undefined && sql`at >= ${timestamp(start)}::text::timestamp`,
      end !== undefined && sql`at < ${timestamp(end)}::text::timestamp`,
      text && sql`${textHolds(`concat_ws(' ', actor, action, subject)`, text)} OR ${jsonHolds('detail', text)}`,
    ],
  };
}

/** All that match, newest first, in pieces of a bounded size. */
export async function* exportAudit(app: Storage, filter: AuditFilter, format: ExportFormat): AsyncGenerator<string> {
  yield format.head(AUDIT_COLUMNS);
  let cursor: string | null = null;
  do {
    const page = await listAudit(app, { ...filter, cursor, limit: ENTRIES_IN_PIECE });
    yield page.items.map((entry) => format.line(AUDIT_COLUMNS, entry)).join('');
    cursor = page.next_cursor;
  } while (cursor);
}
