import type { ArtifactDefinition, StoredArtifact } from '@/lib/artifacts/artifact';
import { type Json, textOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { type Bytes, type Digest, digestOf, Meter, TooLarge } from '@/server/platform/blobs';
import { oversize } from '../output-limit';
import type { RunContext } from '../run-context';
import { verifyChecksum } from './address';
import { ArtifactError } from './error';
import { bytesOf, type FileFacts } from './files';
import { concealed } from './masking';

/** What storing tells of an artifact. */
export type Content = Digest & Pick<StoredArtifact, 'isMasked' | 'isExecutable'>;

export const UNKNOWN_TYPE = 'application/octet-stream';

/** The checksum speaks of the bytes as they came, secrets and all. */
async function measure(
  run: RunContext,
  definition: ArtifactDefinition | undefined,
  source: Bytes,
  sink: (bytes: Bytes) => Promise<Digest>,
): Promise<Content> {
  const meter = run.vault && new Meter();
  const stored = await sink(meter ? concealed(meter.watch(source), run.vault) : source);
  const { sha256 } = meter?.digest() ?? stored;
  verifyChecksum(run, definition, sha256);
  return sha256 === stored.sha256 ? stored : { ...stored, isMasked: true };
}

export function storeStream(run: RunContext, definition: ArtifactDefinition, source: Bytes): Promise<Content> {
  return measure(run, definition, source, (bytes) => run.engine.artifacts.blobs.put(bytes));
}

/** Hashing first spares the database what it has already, and what fails its checksum. */
export async function storeFile(
  run: RunContext,
  definition: ArtifactDefinition | undefined,
  { real, size, isExecutable }: FileFacts & { real: string },
  signal: AbortSignal,
): Promise<Content> {
  if (size > LIMITS.artifactBytes) throw new TooLarge(real);
  const { blobs } = run.engine.artifacts;
  const content = await measure(run, definition, bytesOf(real, signal), digestOf);
  if ((await blobs.sizeOf(content.sha256)) === undefined) {
    const { sha256 } = await blobs.put(concealed(bytesOf(real, signal), run.vault));
    if (sha256 !== content.sha256) throw new ArtifactError('contract.output', `${real} changed while it was stored.`);
  }
  return isExecutable ? { ...content, isExecutable } : content;
}

/** Text as it is and all else as JSON, with secrets masked for good. */
export async function storeValue(
  run: RunContext,
  definition: ArtifactDefinition,
  value: Json,
): Promise<{ bytes: Buffer; content: Digest & Pick<StoredArtifact, 'mimeType' | 'isJson'> }> {
  const excess = oversize(value, 'Its value');
  if (excess) throw new ArtifactError(excess.type, excess.message);
  const masked = run.vault?.mask(value) ?? value;
  const isText = typeof masked === 'string';
  const isIndented = !isText && definition.type !== 'memory';
  const bytes = Buffer.from(isIndented ? `${JSON.stringify(masked, null, 2)}\n` : textOf(masked));
  const digest = await digestOf([bytes]);
  verifyChecksum(run, definition, digest.sha256);
  const { blobs } = run.engine.artifacts;
  if ((await blobs.sizeOf(digest.sha256)) === undefined) await blobs.put([bytes]);
  return {
    bytes,
    content: { ...digest, ...(isText ? { mimeType: 'text/plain' } : { mimeType: 'application/json', isJson: true }) },
  };
}
