import { lookup } from 'mrmime';
import { type ArtifactDefinition, CHECKSUM_NEEDS, digestIn, isMimeType, type TextKey } from '@/lib/artifacts/artifact';
import { textOf } from '@/lib/json';
import { renderValue } from '@/lib/template/render';
import type { RunContext } from '../run-context';
import { ArtifactError } from './error';

/** Where an artifact is and what it must be, once its templates are rendered. */
export interface Address {
  path?: string;
  bucket?: string;
  key?: string;
  url?: string;
  /** Absent when neither the author nor a name tells. */
  mimeType?: string;
}

/** The types of what routines often produce, where the table of the web's types has none or another. */
const MORE_TYPES: Record<string, string> = {
  diff: 'text/x-diff',
  patch: 'text/x-diff',
  ts: 'text/plain',
  tar: 'application/x-tar',
  tgz: 'application/gzip',
};

export function mimeTypeOf(name: string): string | undefined {
  const extension = /\.([a-z\d]+)$/.exec(name.toLowerCase())?.[1];
  return extension && (Object.hasOwn(MORE_TYPES, extension) ? MORE_TYPES[extension] : lookup(extension));
}

export function textAt({ scope }: RunContext, { templates }: ArtifactDefinition, key: TextKey): string | undefined {
  const template = templates[key];
  return template === undefined ? undefined : textOf(renderValue(template, scope) ?? '');
}

export function addressOf(run: RunContext, definition: ArtifactDefinition): Address {
  const [path, bucket, key, mimeType] = (['path', 'bucket', 'key', 'mime_type'] as const).map((name) =>
    textAt(run, definition, name),
  );
  if (mimeType !== undefined && !isMimeType(mimeType)) {
    throw new ArtifactError('contract.input', `${JSON.stringify(mimeType)} is not a media type.`);
  }
  const url = bucket === undefined ? undefined : `s3://${bucket}/${key}`;
  return { path, bucket, key, url, mimeType: mimeType ?? mimeTypeOf(path ?? key ?? '') };
}

export function verifyChecksum(run: RunContext, definition: ArtifactDefinition | undefined, actual: string): void {
  const checksum = definition && textAt(run, definition, 'checksum');
  if (checksum === undefined) return;
  const expected = digestIn(checksum);
  if (!expected) {
    throw new ArtifactError(
      'contract.input',
      `${CHECKSUM_NEEDS} Its own is ${JSON.stringify(checksum.slice(0, 100))}.`,
    );
  }
  if (expected !== actual) {
    throw new ArtifactError('security.checksum', `Its SHA-256 is ${actual}, but "checksum" wants ${expected}.`);
  }
}
