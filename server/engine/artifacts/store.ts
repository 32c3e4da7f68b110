import type { StoredArtifact } from '@/lib/artifacts/artifact';
import type { EnvironmentName } from '@/lib/environments';
import type { RunEvent } from '@/lib/run/events';
import { type Blobs, temporaryBlobs } from '@/server/platform/blobs';
import { DatabaseBlobs } from '@/server/platform/blobs-in-database';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';

export interface ArtifactStore {
  blobs: Blobs;
  /** The last to be stored by a run of the environment with one of these statuses. It has no `value`. */
  newest(
    routine: string,
    name: string,
    statuses: string[],
    environment: EnvironmentName,
  ): Promise<StoredArtifact | undefined>;
}

export type ArtifactEvent = Extract<RunEvent, { type: 'artifact.stored' }>;

/** For runs with no database: there are no earlier ones. */
export const temporaryArtifacts: ArtifactStore = { blobs: temporaryBlobs, newest: async () => undefined };

const NEWEST = `
  SELECT a."runId", a.body FROM "Artifact" a JOIN "Run" r ON r.id = a."runId"
  WHERE a.routine = $1 AND a.name = $2 AND r.status = ANY($3::text[]) AND r.environment = $4 AND NOT r."isDraft"
  ORDER BY a."storedAt" DESC LIMIT 1`;

export function databaseArtifacts(sql: Sql): ArtifactStore {
  return {
    blobs: new DatabaseBlobs(sql),
    async newest(routine, name, statuses, environment) {
      const [row] = await sql.query<{ runId: string; body: string }>(NEWEST, [routine, name, statuses, environment]);
      return row && { ...JSON.parse(row.body), fromRun: row.runId };
    },
  };
}

const WRITE = `
  INSERT INTO "Artifact" ("runId", routine, name, sha256, body, "storedAt")
  SELECT id, routine, $2, $3, $4, $5::text::timestamp FROM "Run" WHERE id = $1
  ON CONFLICT ("runId", name) DO UPDATE SET sha256 = excluded.sha256, body = excluded.body, "storedAt" = excluded."storedAt"`;

/** Within the commit of the event. */
export async function writeArtifact(sql: Sql, runId: string, { artifact, at }: ArtifactEvent): Promise<void> {
  const body = JSON.stringify({ ...artifact, value: undefined });
  await sql.query(WRITE, [runId, artifact.name, artifact.sha256, body, timestamp(at)]);
}
