import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sql } from '@/server/platform/database/database';

/** The embedded database answers without a turn of the event loop, which everyone else needs. */
export async function ask<Row>(sql: Sql, text: string, values: unknown[]): Promise<Row[]> {
  await nextTurn();
  return sql.query<Row>(text, values);
}

/** Deletes the rows of `table`, as `t`, that meet `condition`: `size` in each statement. */
export async function deleteInBatches(
  sql: Sql,
  table: string,
  size: number,
  condition: string,
  values: unknown[],
): Promise<void> {
  const text = `DELETE FROM "${table}" WHERE ctid = ANY(ARRAY(
    SELECT ctid FROM "${table}" t WHERE ${condition} LIMIT ${size})) RETURNING 1`;
  while ((await ask(sql, text, values)).length === size);
}
