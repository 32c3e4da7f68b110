import type { Sql } from '@/server/platform/database/database';

export const PASSWORDLESS = {
  message: 'Postgres asks for no password, so commands are refused: an author could make one change the database.',
  advice: 'Give its user a password, and replace "trust" and "ident" with "scram-sha-256" in pg_hba.conf.',
};

export const PASSWORDLESS_REFUSAL = `${PASSWORDLESS.message} ${PASSWORDLESS.advice}`;

/** The sandbox leaves a command the network. */
export async function isPasswordless(sql: Sql, databaseUrl: string | undefined): Promise<boolean> {
  if (!databaseUrl) return false;
  const { asksNoPassword } = await import('@/server/platform/database/password-probe');
  return asksNoPassword(databaseUrl, sql);
}
