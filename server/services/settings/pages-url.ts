import type { Sql } from '@/server/platform/database/database';

/** The address of the server that last served the pages, so that commands can link to them. */
export async function readPagesUrl(sql: Sql): Promise<string | undefined> {
  const [row] = await sql.query<{ value: string }>(`SELECT value FROM "Setting" WHERE name = 'pages-url'`, []);
  return row?.value;
}

export async function writePagesUrl(sql: Sql, url: string): Promise<void> {
  await sql.query(`INSERT INTO "Setting" VALUES ('pages-url', $1) ON CONFLICT (name) DO UPDATE SET value = $1`, [url]);
}
