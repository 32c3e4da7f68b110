import type { Json } from '@/lib/json';
import type { KeyTable } from '@/lib/routine/keys';
import type { AgentDefinition } from '@/lib/routine/model';

export const ARTIFACT_TYPES = ['file', 'memory', 's3-object'] as const;

export type ArtifactType = (typeof ARTIFACT_TYPES)[number];

export const ARTIFACT_KEYS = {
  name: { type: 'text', required: true, description: 'The name that steps and templates know it by.' },
  type: { type: 'text', required: true, description: 'file, memory or s3-object.' },
  description: { type: 'text', description: 'A note for readers.' },
  path: { type: 'text', description: 'Its file, from the folder that the run works in.' },
  value: {
    type: 'any',
    description: 'What to store, as a template on "output"; or the value that memory starts with.',
  },
  bucket: { type: 'text', description: 'The S3 bucket.' },
  key: { type: 'text', description: "The object's key in the bucket." },
  endpoint: { type: 'text', description: 'The address of an S3 service other than AWS.' },
  region: { type: 'text', description: "The bucket's region. Default us-east-1." },
  access_key_id: { type: 'text', description: 'Default: the secret AWS_ACCESS_KEY_ID.' },
  secret_access_key: { type: 'text', description: 'Default: the secret AWS_SECRET_ACCESS_KEY.' },
  session_token: { type: 'text', description: 'Default: the secret AWS_SESSION_TOKEN.' },
  mime_type: { type: 'text', description: 'Its media type. By default the file name tells.' },
  checksum: { type: 'text', description: 'The SHA-256 that it must have, as sha256:HEX.' },
  requires: { type: 'texts', alias: 'depends_on', description: 'Artifacts or steps that its producer waits for.' },
} as const satisfies KeyTable;

export const S3_KEYS = [
  'bucket',
  'key',
  'endpoint',
  'region',
  'access_key_id',
  'secret_access_key',
  'session_token',
] as const;

/** The keys that hold a template of text. */
export const TEXT_KEYS = ['path', 'mime_type', 'checksum', ...S3_KEYS] as const;

export type TextKey = (typeof TEXT_KEYS)[number];

/** What an `s3-object` signs with, unless it names credentials of its own. */
export const DEFAULT_CREDENTIALS = {
  access_key_id: 'AWS_ACCESS_KEY_ID',
  secret_access_key: 'AWS_SECRET_ACCESS_KEY',
  session_token: 'AWS_SESSION_TOKEN',
} as const;

export interface ArtifactDefinition {
  name: string;
  type: ArtifactType;
  templates: Partial<Record<TextKey, string>>;
  /** The keys whose templates read what the author does not control. */
  fromData: TextKey[];
  /** A template of what is stored in the place of the producer's whole output. */
  content?: Json;
  /** A template of what memory holds before anything is stored. */
  start?: Json;
  producer?: string;
}

/** An artifact of the same routine that must be at hand before a template is rendered. */
export interface ArtifactRead {
  name: string;
  /** Every read provides for its absence. */
  isOptional?: true;
  /** The step's `if` reads it. */
  inCondition?: true;
}

export interface RoutineArtifacts {
  definitions: ArtifactDefinition[];
  /** What is taken from earlier runs: `NAME.previous` and `ROUTINE/NAME`. */
  pins: string[];
  /** What the routine's `outputs` read. */
  finalReads: ArtifactRead[];
  /** The inputs that take files. */
  fileInputs: string[];
}

export interface StepArtifacts {
  reads: ArtifactRead[];
  outputs: string[];
}

/** What a run has stored or pinned. */
export interface StoredArtifact {
  /** As declared, or `NAME.previous`, `ROUTINE/NAME` or `inputs.NAME`. */
  name: string;
  type: ArtifactType;
  sha256: string;
  size: number;
  mimeType: string;
  /** Where steps find it. Memory has none. */
  path?: string;
  /** As `s3://BUCKET/KEY`. */
  url?: string;
  /** Of memory. */
  value?: Json;
  step?: string;
  /** The earlier run that it is from. */
  fromRun?: string;
  /** The stored bytes hold references in the place of secrets. */
  isMasked?: true;
  /** A value that is not text. */
  isJson?: true;
  isExecutable?: true;
}

/** How a step's file stood before the step ran, to tell whether the step wrote it. */
export interface FileMark {
  /** Tells one worker's folder from another's. */
  folder: string;
  /** Absent when there was no file. */
  stamp?: string;
  /** Once the step is done: the stamp of the file that it wrote, or null if it wrote none. */
  written?: string | null;
}

export const PREVIOUS = '.previous';

/** The digits of a checksum, if it is one. */
export function digestIn(checksum: string): string | undefined {
  return /^(?:sha256:)?([\da-f]{64})$/.exec(checksum.trim().toLowerCase())?.[1];
}

export const CHECKSUM_NEEDS = 'A checksum is "sha256:" and 64 hexadecimal digits.';

export function isMimeType(text: string): boolean {
  return /^[\w.+-]+\/[\w.+-]+(?:; ?[\w-]+=[\w.-]+)*$/.test(text);
}

export function fileNameOf({ name, path, mimeType }: Pick<StoredArtifact, 'name' | 'path' | 'mimeType'>): string {
  const extension = mimeType.startsWith('application/json') ? 'json' : 'txt';
  return path?.split('/').at(-1) ?? `${name.split('/').at(-1)}.${extension}`;
}

export function canWriteFiles(agent: AgentDefinition | undefined): boolean {
  if (agent?.kind === 'built-in') return ['shell', 'team'].includes(agent.name);
  return agent?.kind !== 'model' || agent.tools.length > 0;
}
