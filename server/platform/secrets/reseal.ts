import type { Sql } from '../database/database';
import type { Key } from './key';
import type { SealedColumn } from './sealed-columns';

const ROWS_AT_ONCE = 500;

/** SQL that is true of the rows in which the column holds a sealed value. */
export function sealedRowsOf({ column, where = 'true' }: SealedColumn): string {
  return `"${column}" IS NOT NULL AND (${where})`;
}

/**
 * Seals a column's values under another key, a batch at a time, within a transaction. A value that the old key
 * cannot open is of no use under any key, and stays as it is.
 */
export async function reseal(
  sql: Sql,
  sealed: SealedColumn,
  from: Key,
  to: Key,
): Promise<{ resealed: number; unreadable: number }> {
  const { table, column, owner, jsonKey } = sealed;
  const counts = { resealed: 0, unreadable: 0 };
  function convert(value: string, owner: string): string {
    const again = (text: string): string => to.seal(from.unseal(text, owner), owner);
    if (jsonKey === undefined) return again(value);
    const object = JSON.parse(value);
    return JSON.stringify({ ...object, [jsonKey]: again(object[jsonKey]) });
  }

  // Under the lock no row moves, so its ctid names it whatever the table's key is. The cursor sees none of the updates.
  await sql.script(`LOCK "${table}" IN EXCLUSIVE MODE;
    DECLARE sealed_rows CURSOR FOR
    SELECT ctid::text AS place, (${owner})::text AS owner, "${column}" AS value FROM "${table}" WHERE ${sealedRowsOf(sealed)}`);
  for (;;) {
    const rows = await sql.query<{ place: string; owner: string; value: string }>(
      `FETCH ${ROWS_AT_ONCE} FROM sealed_rows`,
      [],
    );
    if (rows.length === 0) break;
    const changed = rows.flatMap(({ place, owner, value }) => {
      try {
        return [{ place, value: convert(value, owner) }];
      } catch {
        return [];
      }
    });
    await sql.query(
      `UPDATE "${table}" t SET "${column}" = new.value FROM unnest($1::text[], $2::text[]) AS new (place, value)
       WHERE t.ctid = ANY($1::text[]::tid[]) AND t.ctid::text = new.place`,
      [changed.map(({ place }) => place), changed.map(({ value }) => value)],
    );
    counts.resealed += changed.length;
    counts.unreadable += rows.length - changed.length;
  }
  await sql.script('CLOSE sealed_rows');
  return counts;
}
