import { mapArtifact } from '@/lib/artifacts/state';
import { mapValues } from '@/lib/collections';
import type { PatchOperation } from '@/lib/heal/record';
import type { Json } from '@/lib/json';
import type { RunEvent } from './events';

// Stored data holds references in the place of secrets and of large values.

export interface BlobReference {
  hash: string;
  bytes: number;
}

export function referToBlob({ hash, bytes }: BlobReference): string {
  return `«blob:${hash}:${bytes}»`;
}

/** Only a whole value can be a reference. Users' text that looks like one is itself stored as a blob. */
export function blobReferenceIn(value: unknown): BlobReference | undefined {
  const match = typeof value === 'string' ? /^«blob:([0-9a-f]{64}):(\d+)»$/.exec(value) : null;
  return match?.[1] ? { hash: match[1], bytes: Number(match[2]) } : undefined;
}

/** Converts the users' data in an event. Each input and each run output is a value of its own. */
export function mapPayloads(event: RunEvent, convert: (value: Json) => Json): RunEvent {
  switch (event.type) {
    case 'call.started':
      return { ...event, inputs: mapValues(event.inputs, convert) };
    case 'step.expanded':
      return { ...event, items: convert(event.items) };
    case 'call.ended':
      return event.output === undefined ? event : { ...event, output: convert(event.output) };
    case 'effect.recorded':
      return { ...event, value: convert(event.value) };
    case 'heal.decided': {
      const { heal } = event;
      if (!('remedy' in heal)) return event;
      const patch = heal.remedy.patch.map((operation) => mapOperation(operation, convert));
      return { ...event, heal: { ...heal, remedy: { ...heal.remedy, patch } } };
    }
    case 'step.decided': {
      const ruling = { ...event.ruling };
      if (ruling.inputs) ruling.inputs = mapValues(ruling.inputs, convert);
      if (ruling.output !== undefined) ruling.output = convert(ruling.output);
      return { ...event, ruling };
    }
    case 'artifact.stored':
      return { ...event, artifact: mapArtifact(event.artifact, convert) };
    case 'run.ended':
      return { ...event, outputs: mapValues(event.outputs, convert) };
    default:
      return event;
  }
}

/** A path is made of the inputs' keys, which are users' data too. */
function mapOperation(operation: PatchOperation, convert: (value: Json) => Json): PatchOperation {
  const mapped = { ...operation, path: String(convert(operation.path)) };
  if ('from' in mapped) mapped.from = String(convert(mapped.from));
  if ('value' in mapped) mapped.value = convert(mapped.value);
  return mapped;
}
