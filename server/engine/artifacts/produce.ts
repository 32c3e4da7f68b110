import { dirname } from 'node:path';
import { type ArtifactDefinition, canWriteFiles, type StoredArtifact } from '@/lib/artifacts/artifact';
import { copyPath } from '@/lib/artifacts/copies';
import type { Json } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import { renderValue } from '@/lib/template/render';
import type { Bytes } from '@/server/platform/blobs';
import { inRealFolder } from '@/server/platform/open-real';
import { type RunContext, scopeWith } from '../run-context';
import { addressOf } from './address';
import { upload } from './bucket';
import { ArtifactError } from './error';
import { bytesOf, factsOf, identityOf, isOwnWrite, replaceFile } from './files';
import type { ArtifactFolder } from './folder';
import { publish } from './scope';
import { storeFile, storeValue, UNKNOWN_TYPE } from './storing';

interface Production {
  run: RunContext;
  folder: ArtifactFolder;
  definition: ArtifactDefinition;
}

const placeIn = ({ folder, definition }: Production, path: string): Promise<string> =>
  folder.place(path, { isFromData: definition.fromData.includes('path'), writes: true });

/** Before the producer's call: notes how its file stands. Without `isFresh`, an earlier note on this folder holds. */
export async function expectArtifact(production: Production, isFresh: boolean): Promise<void> {
  const { run, definition } = production;
  const address = addressOf(run, definition);
  publish(run, definition, address);
  if (address.path === undefined) return;
  const real = await placeIn(production, address.path);
  await inRealFolder(dirname(real), async () => {});
  const folder = await identityOf(await production.folder.workDir());
  const earlier = run.state.artifacts?.marks.get(definition.name);
  const holds = !isFresh && earlier?.folder === folder;
  if (holds && earlier.written === undefined) return;
  const mark = { folder, stamp: holds ? earlier.stamp : (await factsOf(real))?.stamp };
  run.recorder.record({ type: 'artifact.marked', name: definition.name, mark });
}

/** Stores the file that the step wrote, or else its output. */
export async function produceArtifact(
  production: Production,
  { agent, output }: { agent: AgentDefinition | undefined; output: Json },
  signal: AbortSignal,
): Promise<{ artifact: StoredArtifact; wasWritten: boolean }> {
  const { run, folder, definition } = production;
  const { name, type, producer: step = '' } = definition;
  const { path, key = '', url, mimeType } = addressOf(run, definition);
  const real = path === undefined ? undefined : await placeIn(production, path);
  const written = await writtenFile(production, agent);

  let artifact: StoredArtifact;
  let source: () => Bytes;
  if (written) {
    const content = await storeFile(run, definition, written, signal);
    folder.remember(written.real, written.stamp, content.sha256);
    artifact = { name, type, step, path, url, mimeType: mimeType ?? UNKNOWN_TYPE, ...content };
    source = () => bytesOf(written.real, signal);
  } else {
    const value = contentOf(run, definition, output);
    const { bytes, content } = await storeValue(run, definition, value);
    if (real) folder.remember(real, await replaceFile(real, [bytes], signal), content.sha256);
    const held = type === 'memory' ? { value } : { path: path ?? copyPath(content.sha256, key), url };
    artifact = { name, type, step, ...held, ...content, mimeType: mimeType ?? content.mimeType };
    source = () => [bytes];
  }
  if (type === 's3-object') await upload(run, definition, { source: source(), mimeType: artifact.mimeType }, signal);
  return { artifact, wasWritten: written !== undefined };
}

/** What is stored of a producer that wrote no file. */
export function contentOf(run: RunContext, { content, producer = '' }: ArtifactDefinition, output: Json): Json {
  const workflow = { ...run.scope.names.workflow, [producer]: { status: 'succeeded', output } };
  return content === undefined ? output : renderValue(content, scopeWith(run.scope, { output, workflow }));
}

/** Notes which file the step left, so that a later try stores that one or none. */
export async function noteWritten(production: Production, agent: AgentDefinition | undefined): Promise<void> {
  const { run, definition } = production;
  const mark = run.state.artifacts?.marks.get(definition.name);
  if (!mark || mark.written !== undefined) return;
  const written = (await writtenFile(production, agent))?.stamp ?? null;
  run.recorder.record({ type: 'artifact.marked', name: definition.name, mark: { ...mark, written } });
}

async function writtenFile(production: Production, agent: AgentDefinition | undefined) {
  const { run, folder, definition } = production;
  const mark = run.state.artifacts?.marks.get(definition.name);
  const { path } = addressOf(run, definition);
  const mayWrite = definition.content === undefined && canWriteFiles(agent);
  if (!mark || mark.written === null || path === undefined || !mayWrite) return undefined;
  if (mark.folder !== (await identityOf(await folder.workDir()))) {
    const message =
      'The step ran on a worker that stopped before the file was stored. Resume the run to make it again.';
    throw new ArtifactError('filesystem.not_found', message);
  }
  const real = await placeIn(production, path);
  const facts = await factsOf(real);
  if (mark.written !== undefined && facts?.stamp !== mark.written) {
    const message = `${path} has changed since the step wrote it. Resume the run to make it again.`;
    throw new ArtifactError('contract.output', message);
  }
  return facts && facts.stamp !== mark.stamp && !isOwnWrite(real, facts.stamp) ? { ...facts, real } : undefined;
}
