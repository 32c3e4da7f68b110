import type { ArtifactDefinition, StoredArtifact } from '@/lib/artifacts/artifact';
import { copyPath, hashOfCopy } from '@/lib/artifacts/copies';
import { renderValue } from '@/lib/template/render';
import type { RunContext } from '../run-context';
import { addressOf, mimeTypeOf } from './address';
import { download } from './bucket';
import { ArtifactError } from './error';
import { factsOf, identityOf } from './files';
import type { ArtifactFolder } from './folder';
import { retried } from './retry';
import { storeFile, storeStream, storeValue, UNKNOWN_TYPE } from './storing';

interface Reading {
  run: RunContext;
  folder: ArtifactFolder;
  signal: AbortSignal;
}

/** Stores an artifact that has no producer, as it is now. */
export async function readSource(reading: Reading, definition: ArtifactDefinition): Promise<StoredArtifact> {
  const { run, signal } = reading;
  const { name, type, start = null } = definition;
  const { path, key = '', url, mimeType } = addressOf(run, definition);
  if (type === 'memory') {
    const value = renderValue(start, run.scope);
    const { content } = await storeValue(run, definition, value);
    return { name, type, ...content, mimeType: mimeType ?? content.mimeType, value };
  }
  const content =
    type === 'file'
      ? await readFile(reading, path ?? '', definition.fromData.includes('path'), definition)
      : await retried(run, signal, async () => storeStream(run, definition, await download(run, definition, signal)));
  return {
    name,
    type,
    ...content,
    mimeType: mimeType ?? UNKNOWN_TYPE,
    url,
    path: path ?? copyPath(content.sha256, key),
  };
}

/** A file input names an upload, or a file in the folder that the run works in. */
export async function bringInput(
  reading: Reading,
  input: { name: string; path: string },
  isFromData: boolean,
): Promise<void> {
  const { run, folder, signal } = reading;
  const { name, path } = input;
  const known = run.state.artifacts?.stored.get(name);
  const artifact = known ?? (await readInput(reading, input, isFromData));
  if (!known) run.recorder.record({ type: 'artifact.stored', artifact });
  if (hashOfCopy(path)) return void (await folder.restore(artifact, { isFromData }, signal));
  // Once in each folder, so that a file which a step has moved away does not come back.
  const here = await identityOf(await folder.workDir());
  if (run.state.artifacts?.marks.get(name)?.folder === here) return;
  await folder.restore(artifact, { isFromData, ifMissing: true }, signal);
  run.recorder.record({ type: 'artifact.marked', name, mark: { folder: here } });
}

async function readInput(
  reading: Reading,
  input: { name: string; path: string },
  isFromData: boolean,
): Promise<StoredArtifact> {
  const described = { ...input, type: 'file' as const, mimeType: mimeTypeOf(input.path) ?? UNKNOWN_TYPE };
  const sha256 = hashOfCopy(input.path);
  if (!sha256) return { ...described, ...(await readFile(reading, input.path, isFromData)) };
  const size = await reading.run.engine.artifacts.blobs.sizeOf(sha256);
  if (size === undefined) throw new ArtifactError('filesystem.not_found', 'Its upload is gone. Upload the file again.');
  return { ...described, sha256, size };
}

async function readFile(
  { run, folder, signal }: Reading,
  path: string,
  isFromData: boolean,
  definition?: ArtifactDefinition,
) {
  const real = await folder.place(path, { isFromData, writes: false });
  const facts = await factsOf(real);
  if (facts) return storeFile(run, definition, { ...facts, real }, signal);
  const advice = definition ? ' If a step writes it, list the artifact in that step\'s "outputs".' : '';
  throw new ArtifactError('filesystem.not_found', `There is no file ${path}.${advice}`);
}
