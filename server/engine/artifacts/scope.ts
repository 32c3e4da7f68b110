import { type ArtifactDefinition, PREVIOUS, type StoredArtifact } from '@/lib/artifacts/artifact';
import type { Json } from '@/lib/json';
import { stepOf } from '@/lib/run/state';
import { renderValue } from '@/lib/template/render';
import type { RunContext } from '../run-context';
import type { Address } from './address';

type View = Record<string, Json | undefined>;

function viewOf({ name, type, sha256, size, mimeType, path, url, value, fromRun }: StoredArtifact): View {
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.*)$/s.exec(url ?? '') ?? [];
  return { name, type, path, bucket, key, url, value, sha256, size, mime_type: mimeType, run: fromRun };
}

function show({ scope }: RunContext, name: string, view: View): void {
  const fields = Object.entries(view).filter(([, value]) => value !== undefined);
  (scope.names.artifacts as Record<string, unknown>)[name] = fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** Nothing once its producer has been resumed, until that succeeds again. */
export function currentOf({ state }: RunContext, { name, producer }: ArtifactDefinition): StoredArtifact | undefined {
  const isCurrent = producer === undefined || stepOf(state, producer).status === 'succeeded';
  return isCurrent ? state.artifacts?.stored.get(name) : undefined;
}

function previousOf(run: RunContext, { name, type, start, producer }: ArtifactDefinition): Json | undefined {
  if (!run.snapshot.routine.artifacts?.pins.includes(name + PREVIOUS)) return undefined;
  const previous = run.state.artifacts?.stored.get(name + PREVIOUS);
  if (previous) return type === 'memory' ? previous.value : JSON.parse(JSON.stringify(viewOf(previous)));
  return start === undefined || producer === undefined ? undefined : renderValue(start, run.scope);
}

/** Lets templates see an artifact as it stands. Its producer sees the address that it is to have. */
export function publish(run: RunContext, definition: ArtifactDefinition, address?: Address): void {
  const { name, type } = definition;
  const stored = currentOf(run, definition);
  const { mimeType, ...place } = address ?? {};
  const view = address ? { name, type, ...place } : stored && viewOf(stored);
  show(run, name, { ...view, previous: previousOf(run, definition) });
}

export function publishForeign(run: RunContext, artifact: StoredArtifact): void {
  show(run, artifact.name, viewOf(artifact));
}
