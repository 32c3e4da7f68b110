import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

const secrets = { AWS_ACCESS_KEY_ID: 'a-key-id', AWS_SECRET_ACCESS_KEY: 'a-secret-key' };
const errorXml = (code) => `<Error><Code>${code}</Code><Message>No.</Message></Error>`;
const STARTED = '<InitiateMultipartUploadResult><UploadId>u1</UploadId></InitiateMultipartUploadResult>';
const COMPLETED = '<CompleteMultipartUploadResult><ETag>"e"</ETag></CompleteMultipartUploadResult>';
const TWO_PARTS = 9 * 1024 * 1024;

async function runWith({ url }, step) {
  const artifact = `{ name: app, type: s3-object, path: app, bucket: apps, key: app, endpoint: '${url}' }`;
  const yaml = `artifacts: [${artifact}]\nworkflow: [{ step: a, agent: shell, ${step} }]`;
  return (await (await shelveRun(memoryShelf, yaml, { secrets })).drive()).steps.a;
}
const read = (store) => runWith(store, 'inputs: { command: "cat {{ artifacts.app.path }}" }');
const write = (store, bytes) => runWith(store, `outputs: [app], inputs: { command: head -c ${bytes} /dev/zero >app }`);

function acceptParts({ url }, response) {
  response
    .writeHead(200, { etag: '"e"' })
    .end(url.includes('uploads') ? STARTED : url.includes('part') ? '' : COMPLETED);
}

test.each([
  [400, 'ExpiredToken', 'auth.expired'],
  [400, 'AuthorizationHeaderMalformed', 'api.400'],
  [403, 'InvalidObjectState', 'auth.forbidden'],
  [404, 'NoSuchBucket', 'api.not_found'],
])('a refusal with %i %s is named, and not asked for again', async (status, code, type) => {
  const store = await serve((_, response) => response.writeHead(status).end(errorXml(code)));
  expect((await read(store)).error).toEqual({ type, message: expect.stringContaining(`${status} ${code}`) });
  expect(store.requests).toHaveLength(1);
});

test.each([
  [1, { output: { stdout: 'whole' } }],
  [4, { error: { type: 'network.error' } }],
])('a download that is cut short %i times is never taken for the object', async (cuts, step) => {
  const store = await serve((request, response) => {
    response.writeHead(200, { 'content-length': 5 });
    if (store.requests.length > cuts) response.end('whole');
    else response.write('who', () => request.socket.destroy());
  });
  expect(await read(store)).toMatchObject(step);
});

test("an empty file is an object, and the machine's own AWS settings change nothing", async () => {
  vi.stubEnv('AWS_USE_FIPS_ENDPOINT', 'true');
  vi.stubEnv('AWS_USE_DUALSTACK_ENDPOINT', 'true');
  onTestFinished(() => void vi.unstubAllEnvs());
  const store = await serve((_, response) => response.end());
  expect((await write(store, 0)).error).toBeNull();
  expect(store.requests).toMatchObject([{ method: 'PUT', headers: { 'content-length': '0' } }]);
});

test('a bucket in another region is found once, and each part is sent once', async () => {
  const regionOf = ({ headers }) => headers.authorization.split('/')[2];
  const store = await serve((request, response) => {
    if (regionOf(request) === 'eu-west-1') return acceptParts(request, response);
    response.writeHead(301, { 'x-amz-bucket-region': 'eu-west-1' }).end(errorXml('PermanentRedirect'));
  });
  expect((await write(store, TWO_PARTS)).error).toBeNull();
  expect(store.requests.map(regionOf)).toEqual(['us-east-1', ...Array(4).fill('eu-west-1')]);
});

test('an error in the body of a 200 is no finished upload, and parts that were refused are removed', async () => {
  const late = await serve((request, response) =>
    late.requests.length === 4 ? response.end(errorXml('InternalError')) : acceptParts(request, response),
  );
  expect((await write(late, TWO_PARTS)).error).toBeNull();
  expect(late.requests.map(({ method }) => method)).toEqual(['POST', 'PUT', 'PUT', 'POST', 'POST']);

  const refusing = await serve((request, response) =>
    request.method === 'PUT' ? response.writeHead(403).end(errorXml('AccessDenied')) : acceptParts(request, response),
  );
  expect((await write(refusing, TWO_PARTS)).error.type).toBe('auth.forbidden');
  expect(refusing.requests.at(-1)).toMatchObject({ method: 'DELETE', url: expect.stringContaining('uploadId=u1') });
});
