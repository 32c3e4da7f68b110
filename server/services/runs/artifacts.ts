import { fileNameOf, type StoredArtifact } from '@/lib/artifacts/artifact';
import { copyPath, filesIn, hashOfCopy } from '@/lib/artifacts/copies';
import type { JsonObject } from '@/lib/json';
import type { Routine } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import { trimCopies } from '@/server/engine/artifacts/files';
import type { Digest } from '@/server/platform/blobs';
import { DatabaseBlobs } from '@/server/platform/blobs-in-database';
import { type Problem, UserError } from '@/server/platform/errors';
import { type Repeater, repeat } from '@/server/platform/repeat';
import type { App } from '../app';
import { foundRun } from './records';

const SWEEP_MS = 15 * 60_000;

export const blobsOf = ({ database }: Pick<App, 'database'>): DatabaseBlobs => new DatabaseBlobs(database);

export async function listArtifacts({ database }: App, id: string) {
  const artifacts = { orderBy: [{ storedAt: 'asc' as const }, { name: 'asc' as const }] };
  const run = foundRun(id, await database.prisma.run.findUnique({ where: { id }, select: { artifacts } }));
  return run.artifacts.map(({ body, storedAt }) => {
    const artifact: StoredArtifact = JSON.parse(body);
    const { name, type, size, sha256, mimeType, path = null, url = null, step = null, fromRun = null } = artifact;
    return {
      name,
      type,
      size,
      sha256,
      mime_type: mimeType,
      file_name: fileNameOf(artifact),
      path,
      url,
      step,
      from_run: fromRun,
      stored_at: storedAt.toISOString(),
    };
  });
}

export async function findArtifact(app: App, run: string, name: string) {
  const all = await listArtifacts(app, run);
  const artifact = all.find((each) => each.name === name);
  if (artifact) return artifact;
  const names = all.map((each) => each.name);
  const hint = didYouMean(name, names) || (names.length > 0 ? ` It has ${names.join(', ')}.` : ' It has none.');
  throw new UserError('not-found', `Run ${run} has no artifact "${name}".${hint}`);
}

/** The piece that starts at `from`, which is 0 or where the piece before it ended. */
export async function readPiece(app: App, { run, name, from }: { run: string; name: string; from: number }) {
  const { sha256 } = await findArtifact(app, run, name);
  for await (const bytes of blobsOf(app).read(sha256, from)) return { base64: Buffer.from(bytes).toString('base64') };
  return { base64: '' };
}

/** `path` is what an input with `format: file` takes. */
export function uploadOf(name: string, digest: Digest): Digest & { path: string } {
  return { path: copyPath(digest.sha256, name), ...digest };
}

export async function assertUploadsExist(app: App, { artifacts }: Routine, inputs: JsonObject): Promise<void> {
  const problems: Problem[] = [];
  for (const input of artifacts?.fileInputs ?? []) {
    for (const { path } of filesIn(input, inputs[input])) {
      const sha256 = hashOfCopy(path);
      if (!sha256 || (await blobsOf(app).sizeOf(sha256)) !== undefined) continue;
      problems.push({ path: input, message: `"${input}" names an upload that is not there. Upload the file again.` });
    }
  }
  if (problems.length > 0) throw new UserError('invalid', problems.map(({ message }) => message).join('\n'), problems);
}

/** It also sweeps at once, for a project in which only commands are ever run. */
export function keepSweepingArtifacts(app: Pick<App, 'database' | 'settings'>): Repeater {
  const sweeper = repeat('sweep the artifacts', SWEEP_MS, async () => {
    await blobsOf(app).sweep();
    await trimCopies(app.settings.projectDir);
  });
  sweeper.poke();
  return sweeper;
}
