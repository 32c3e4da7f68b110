import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { installed } from '../testing/installed';

// scripts/with-seaweed sets these.
const { ROUTINELY_TEST_S3_URL: endpoint, ROUTINELY_TEST_S3_KEY: id, ROUTINELY_TEST_S3_SECRET: secret } = process.env;
const INPUTS = { version: '1.4.0', bucket: 'deployments' };

function app(files = {}, packages = {}) {
  const lock = {
    '': { name: 'app' },
    'node_modules/either': { version: '1.0.0', license: '(GPL-3.0 OR (MIT AND ISC))' },
    'node_modules/tool': { version: '1.0.0', license: 'GPL-3.0', dev: true },
    ...packages,
  };
  return installed('deploy-to-s3', {
    'package.json': JSON.stringify({ scripts: { build: 'cp -R site dist' } }),
    'package-lock.json': JSON.stringify({ packages: lock }, null, 2),
    'site/首页.html': '<h1>Hello</h1>',
    ...files,
  });
}

const secretsFor = (url) => ({
  secrets: { S3_ENDPOINT: url, AWS_ACCESS_KEY_ID: id ?? 'a-key-id', AWS_SECRET_ACCESS_KEY: secret ?? 'a-secret-key' },
});

test.skipIf(!endpoint)('a clean build is stored, and current.json names it', async () => {
  const { CreateBucketCommand, GetObjectCommand, S3Client } = await import('@aws-sdk/client-s3');
  const credentials = { accessKeyId: id, secretAccessKey: secret };
  const s3 = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  const Bucket = INPUTS.bucket;
  await s3.send(new CreateBucketCommand({ Bucket }));
  const get = async (Key) => (await s3.send(new GetObjectCommand({ Bucket, Key }))).Body;

  const { error, outputs } = await app().run(INPUTS, secretsFor(endpoint));
  expect(error).toBeNull();
  const current = JSON.parse(await (await get('current.json')).transformToString());
  expect(current).toMatchObject({ version: '1.4.0', sha256: outputs.sha256, compliance: { files: 1, packages: 1 } });
  const input = await (await get(current.key)).transformToByteArray();
  expect(createHash('sha256').update(input).digest('hex')).toBe(current.sha256);
  expect(execFileSync('tar', ['-xzOf', '-'], { input, encoding: 'utf8' })).toBe('<h1>Hello</h1>');
});

test('each breach of the policy is named, and nothing is sent', async () => {
  const store = await serve((_, response) => response.end());
  const key = `AKIA${'Q'.repeat(16)}`;
  const project = app(
    {
      'site/.env': 'A=1',
      'site/app.js': `one\r\nconst key = '${key}';`,
      'site/app.js.map': '{}',
      'site/chat.js': `const model = 'sk-ant-${'a'.repeat(40)}';`,
      'site/maps.js': `const maps = 'AIza${'a'.repeat(35)}', header = '-----BEGIN PRIVATE KEY-----';`,
    },
    { 'node_modules/a/node_modules/@x/both': { version: '2.0.0', license: 'MIT AND AGPL-3.0' } },
  );
  const { status, steps, log } = await project.run(INPUTS, secretsFor(store.url));
  expect(status).toBe('failed');
  expect(steps.comply.output.findings.map(({ file, line, message }) => [file, line, message])).toEqual([
    ['dist/.env', null, 'Files of this kind hold secrets.'],
    ['dist/app.js', 2, 'It holds an AWS access key.'],
    ['dist/app.js.map', null, 'A source map publishes the source.'],
    ['dist/chat.js', 1, 'It holds an API key.'],
    ['package-lock.json', 15, '@x/both 2.0.0 is under MIT AND AGPL-3.0, which the policy does not allow.'],
  ]);
  expect(log).not.toContain(key);
  expect(store.requests).toEqual([]);
});

test('a store that gives other bytes back does not get the release', async () => {
  const store = await serve(({ method }, response) => response.end(method === 'GET' ? 'damaged' : ''));
  const { steps } = await app().run(INPUTS, secretsFor(store.url));
  expect(steps.verify.error.type).toBe('check.failed');
  expect(store.requests.map(({ method, url }) => `${method} ${url.split('/')[2]}`)).toEqual([
    'PUT releases',
    'GET releases',
  ]);
});
