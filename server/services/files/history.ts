import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import type { Origin } from './ledger';

const PAGE = 50;

export interface VersionSummary {
  number: number;
  hash: string;
  author: string | null;
  origin: Origin;
  detail: string | null;
  commit: string | null;
  createdAt: string;
}

/** Newest first, from the number `cursor` down. */
export async function listVersions(
  app: App,
  { name, cursor }: { name: string; cursor?: number },
): Promise<{ items: VersionSummary[]; nextCursor?: number }> {
  const rows = await app.database.prisma.routineVersion.findMany({
    where: { routine: { name }, number: { lte: cursor } },
    omit: { text: true, routineId: true },
    orderBy: { number: 'desc' },
    take: PAGE + 1,
  });
  const items = rows
    .slice(0, PAGE)
    .map((row) => ({ ...row, origin: row.origin as Origin, createdAt: row.createdAt.toISOString() }));
  return { items, nextCursor: rows[PAGE]?.number };
}

/** The routine whose history holds this text: where one that is gone was renamed to, here or on disk. */
export async function findSuccessor(app: App, hash: string): Promise<string | null> {
  const { routines } = await app.project();
  const row = await app.database.prisma.routine.findFirst({
    where: { name: { in: [...routines.keys()] }, versions: { some: { hash } } },
    orderBy: { id: 'desc' },
  });
  return row?.name ?? null;
}

export async function readVersion(app: App, { name, number }: { name: string; number: number }): Promise<string> {
  const row = await app.database.prisma.routineVersion.findFirst({ where: { routine: { name }, number } });
  if (!row) throw new UserError('not-found', `"${name}" has no version ${number}. Its history lists those it has.`);
  return JSON.parse(row.text);
}
