import { Readable } from 'node:stream';
import { GetObjectCommand, S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { MEGABYTE } from '@/lib/limits';
import type { Bytes } from './blobs';
import { sendRequest } from './http/client';
import { headerOf } from './http/exchange';

// Heavy: import it dynamically.

export interface S3Object {
  bucket: string;
  key: string;
  region: string;
  /** Absent for AWS itself. */
  endpoint?: string;
  /** Without them, requests are not signed, as a public bucket allows. */
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  /** Whether the author chose the host, so that it need not be public. */
  isAuthored: boolean;
  allow: string[];
}

/** A request as the SDK has signed it. */
interface SignedRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

const PART_BYTES = 8 * MEGABYTE;
const CLEAN_UP_MS = 10_000;

export async function getObject(object: S3Object, signal: AbortSignal): Promise<{ size?: number; body: Readable }> {
  const command = new GetObjectCommand({ Bucket: object.bucket, Key: object.key });
  const { ContentLength, Body } = await clientFor(object, signal).send(command);
  return { size: ContentLength, body: Body as Readable };
}

/** In parts if it is large. After a failure the parts that were sent are removed. */
export async function putObject(object: S3Object, source: Bytes, mimeType: string, signal: AbortSignal): Promise<void> {
  const Body = Readable.from(source, { objectMode: false });
  const params = { Bucket: object.bucket, Key: object.key, ContentType: mimeType, Body };
  try {
    await new Upload({ client: clientFor(object, signal), params, partSize: PART_BYTES, queueSize: 2 }).done();
  } finally {
    Body.destroy();
  }
}

/** Every setting is given, so that the SDK takes no identity or address from the machine that it runs on. */
function clientFor(object: S3Object, signal: AbortSignal): S3Client {
  const { endpoint, credentials } = object;
  let { region } = object;
  async function handle(request: SignedRequest) {
    const answer = await send(request, object, signal);
    // The SDK forgets a redirect after one request, and would send each part to the wrong region first.
    if (answer.response.statusCode === 301) region = answer.response.headers['x-amz-bucket-region'] ?? region;
    return answer;
  }
  const unsigned: S3ClientConfig = {
    credentials: { accessKeyId: 'none', secretAccessKey: 'none' },
    signer: { sign: async (request) => request },
  };
  // The SDK would tell every user of Node 20 about its own plans for it.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  return new S3Client({
    ...(credentials ? { credentials } : unsigned),
    region: async () => region,
    endpoint,
    forcePathStyle: endpoint !== undefined,
    followRegionRedirects: true,
    ignoreConfiguredEndpointUrls: true,
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    defaultsMode: 'standard',
    maxAttempts: 5,
    expectContinueHeader: false,
    // Many other services refuse AWS's newer checksums. The signature covers each part's SHA-256.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { handle },
  });
}

/** Through the one HTTP client, and so under the network rule. */
async function send(request: SignedRequest, { isAuthored, allow }: S3Object, signal: AbortSignal) {
  const { method, protocol, hostname, port, path, query = {}, body } = request;
  const search = Object.entries(query).map((pair) => pair.map(encodeURIComponent).join('='));
  const response = await sendRequest({
    url: `${protocol}//${hostname}${port ? `:${port}` : ''}${path}${search.length > 0 ? '?' : ''}${search.join('&')}`,
    method,
    headers: Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value])),
    body,
    authoredHost: isAuthored ? hostname : undefined,
    allow,
    mayFollow: () => false,
    // Removing the parts of a cancelled upload must outlive the cancel.
    signal: method === 'DELETE' ? AbortSignal.timeout(CLEAN_UP_MS) : signal,
  });
  const headers = Object.fromEntries(
    Object.keys(response.headers).map((name) => [name, headerOf(response, name) ?? '']),
  );
  // A redirect's body has been dropped.
  const rest = response.unfollowed ? Readable.from([]) : response.body;
  return { response: { statusCode: response.status, headers, body: rest } };
}
