import { hasAll, namedLabels } from '@/lib/workers/labels';
import { takesRuns, type WorkerReport } from '@/lib/workers/worker';
import { IS_HEARD } from '@/server/engine/store/routing';
import type { Worker as WorkerRow } from '@/server/platform/database/generated/client';
import type { App } from '../app';

type Member = WorkerRow & Pick<WorkerReport, 'state'>;

/** With the labels of their data folders. This process is as it is now, and the others as they last wrote. */
export async function readMembers({ database, presence }: App): Promise<Member[]> {
  const own = presence?.describe();
  const others = database.embedded
    ? []
    : await database.query<WorkerRow & { isHeard: boolean }>(
        `SELECT *, ${IS_HEARD} AS "isHeard" FROM "Worker" WHERE id <> $1`,
        [own?.id ?? ''],
      );
  return [...(own ? [{ ...own, isHeard: true }] : []), ...others].map((row) =>
    row.isHeard
      ? { ...row, state: row.isDraining ? 'draining' : 'live' }
      : { ...row, state: 'lost', running: 0, runs: [] },
  );
}

export function canTake(members: Member[], labels: string[]): boolean {
  return members.some((member) => takesRuns(member) && hasAll(member.labels, labels));
}

export async function listWorkers(app: App): Promise<WorkerReport[]> {
  const members = await readMembers(app);
  const runs = await app.database.query<WorkerReport['runs'][number]>(
    'SELECT id, routine FROM "Run" WHERE id = ANY($1::text[]) ORDER BY id',
    [members.flatMap((member) => member.runs)],
  );
  return members
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }) || +a.startedAt - +b.startedAt)
    .map(({ id, name, host, version, state, running, concurrency, ...member }) => ({
      id,
      name,
      kind: member.kind as WorkerReport['kind'],
      host,
      version,
      labels: namedLabels(member.labels),
      state,
      running,
      concurrency,
      started_at: member.startedAt.toISOString(),
      seen_at: member.seenAt.toISOString(),
      runs: runs.filter((run) => member.runs.includes(run.id)),
    }));
}
