import { type ArtifactDefinition, DEFAULT_CREDENTIALS } from '@/lib/artifacts/artifact';
import { ownValue } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { type Bytes, TooLarge } from '@/server/platform/blobs';
import { messageOf } from '@/server/platform/errors';
import { HttpError } from '@/server/platform/http/error';
import type { S3Object } from '@/server/platform/s3';
import type { RunContext } from '../run-context';
import { addressOf, textAt } from './address';
import { ArtifactError, stepErrorOf } from './error';

const TYPES_BY_STATUS: Record<number, string> = {
  401: 'auth.unauthorized',
  403: 'auth.forbidden',
  404: 'api.not_found',
  408: 'network.timeout',
  409: 'api.409',
  429: 'api.rate_limit',
  502: 'network.502',
  503: 'network.503',
  504: 'network.504',
};

/** S3 answers these with 400. */
const TYPES_BY_NAME: Record<string, string> = {
  ExpiredToken: 'auth.expired',
  InvalidToken: 'auth.invalid_key',
  RequestTimeout: 'network.timeout',
};

export async function download(run: RunContext, definition: ArtifactDefinition, signal: AbortSignal): Promise<Bytes> {
  const object = objectOf(run, definition);
  const { getObject } = await import('@/server/platform/s3');
  const { size = 0, body } = await getObject(object, signal).catch((error) => explain(error, 'read', object));
  if (size <= LIMITS.artifactBytes) return body;
  body.destroy();
  throw new TooLarge('The object');
}

export async function upload(
  run: RunContext,
  definition: ArtifactDefinition,
  { source, mimeType }: { source: Bytes; mimeType: string },
  signal: AbortSignal,
): Promise<void> {
  const object = objectOf(run, definition);
  const { putObject } = await import('@/server/platform/s3');
  await putObject(object, source, mimeType, signal).catch((error) => explain(error, 'write', object));
}

function objectOf(run: RunContext, definition: ArtifactDefinition): S3Object {
  const { bucket = '', key = '' } = addressOf(run, definition);
  const refuse = (message: string) => new ArtifactError('contract.input', message);
  if (!/^[a-z\d][\w.-]{1,254}$/i.test(bucket)) throw refuse(`${JSON.stringify(bucket)} is not the name of a bucket.`);
  // A URL would resolve these, and so reach another key or another bucket.
  if (key === '' || key.split('/').some((part) => part === '.' || part === '..')) {
    throw refuse(`The key ${JSON.stringify(key)} is empty, or has "." or ".." as a part.`);
  }
  const endpoint = textAt(run, definition, 'endpoint') || undefined;
  if (endpoint && !(/^https?:\/\//.test(endpoint) && URL.canParse(endpoint))) {
    throw refuse('Its endpoint must be complete, and start with http:// or https://.');
  }
  const credential = (name: keyof typeof DEFAULT_CREDENTIALS) =>
    definition.templates.access_key_id === undefined
      ? ownValue(run.vault?.contents.secrets ?? {}, DEFAULT_CREDENTIALS[name])
      : textAt(run, definition, name);
  const [accessKeyId, secretAccessKey] = [credential('access_key_id'), credential('secret_access_key')];
  const sessionToken = credential('session_token') || undefined;
  return {
    bucket,
    key,
    endpoint,
    region: textAt(run, definition, 'region') || 'us-east-1',
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
    isAuthored: !definition.fromData.includes('endpoint'),
    allow: run.snapshot.networkAllow,
  };
}

function explain(error: unknown, deed: 'read' | 'write', { bucket, key, credentials }: S3Object): never {
  const lead = `Cannot ${deed} s3://${bucket}/${key}:`;
  if (error instanceof HttpError) throw new ArtifactError(stepErrorOf(error).type, `${lead} ${error.message}`);
  const { name, $metadata } = error as Error & { $metadata?: { httpStatusCode?: number } };
  const status = $metadata?.httpStatusCode;
  if (status === undefined) throw error;
  const advice =
    status === 403 && !credentials
      ? ` The request was not signed: give the run the secrets ${DEFAULT_CREDENTIALS.access_key_id} and ${DEFAULT_CREDENTIALS.secret_access_key}.`
      : '';
  const said = messageOf(error).slice(0, 300).replace(/\.$/, '');
  const type = ownValue(TYPES_BY_NAME, name) ?? TYPES_BY_STATUS[status] ?? (status < 500 ? 'api.400' : 'network.500');
  throw new ArtifactError(type, `${lead} ${status} ${name}: ${said}.${advice}`);
}
