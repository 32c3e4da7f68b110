import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { CreateBucketCommand, HeadObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

// scripts/with-seaweed sets these.
const { ROUTINELY_TEST_S3_URL: endpoint, ROUTINELY_TEST_S3_KEY: id, ROUTINELY_TEST_S3_SECRET: secret } = process.env;
const secrets = { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret };
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const create = (yaml, options) => shelveRun(memoryShelf, yaml, { secrets, ...options });
const run = async (yaml, options?) => (await create(yaml, options)).drive();

const reading = (fields) => `
inputs: { given: { default: '' } }
artifacts: [{ name: it, type: s3-object, ${fields} }]
workflow: [{ step: read, agent: shell, inputs: { command: "sha256sum < {{ artifacts.it.path }}" } }]`;

describe.skipIf(!endpoint)('on an S3 service', () => {
  const credentials = { accessKeyId: id, secretAccessKey: secret };
  let s3: S3Client;
  beforeAll(async () => {
    s3 = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
    for (const Bucket of ['private', 'public', 'my-app-binaries', 'my-app-configs']) {
      await s3.send(new CreateBucketCommand({ Bucket }));
    }
    await s3.send(new PutObjectCommand({ Bucket: 'public', Key: 'a.txt', Body: 'hello' }));
    await s3.send(new PutObjectCommand({ Bucket: 'my-app-configs', Key: 'templates/prod.json', Body: '{}' }));
  });

  test('a large file goes in parts, under any name, and another routine reads it', async () => {
    const [bytes, key] = [randomBytes(17 * 1024 * 1024), '发布/app 1+1 (x)?#%.tar.gz'];
    const place = `bucket: private, key: '${key}', endpoint: '${endpoint}', checksum: 'sha256:${sha256(bytes)}'`;
    const writer = await create(
      `
artifacts: [{ name: app, type: s3-object, path: dist/app, ${place} }]
workflow: [{ step: build, agent: shell, inputs: { command: cp source dist/app }, outputs: [app] }]
outputs: { url: "{{ artifacts.app.url }}" }`,
      { files: { source: bytes } },
    );
    expect(await writer.drive()).toMatchObject({ status: 'succeeded', outputs: { url: `s3://private/${key}` } });
    expect(await writer.dump()).not.toContain(secret);
    const { ETag } = await s3.send(new HeadObjectCommand({ Bucket: 'private', Key: key }));
    expect(ETag).toMatch(/-3"$/);
    expect((await run(reading(place))).steps.read.output.stdout).toContain(sha256(bytes));
  });

  test('a public object needs no key, and each refusal says why', async () => {
    const errorOf = async (fields, options?) => (await run(reading(fields), options)).steps.read.error;
    const at = (bucket, key) => `bucket: ${bucket}, key: ${key}, endpoint: '${endpoint}'`;
    expect(await errorOf(at('public', 'a.txt'), { secrets: {} })).toBeNull();
    expect(await errorOf(at('private', 'a'), { secrets: {} })).toMatchObject({
      type: 'auth.forbidden',
      message: expect.stringContaining('AWS_ACCESS_KEY_ID'),
    });
    expect(await errorOf(at('private', 'none'))).toMatchObject({ type: 'api.not_found' });
    expect(await errorOf(at('private', '../public/a.txt'))).toMatchObject({ type: 'contract.input' });
    expect(await errorOf(`${at('public', 'a.txt')}, checksum: '${sha256('x')}'`)).toMatchObject({
      type: 'security.checksum',
    });

    const [fromData, inputs] = ['bucket: public, key: a.txt, endpoint: "{{ given }}"', { given: endpoint }];
    expect(await errorOf(fromData, { inputs })).toMatchObject({ type: 'security.network_denied' });
    const files = { 'routinely.yaml': 'network: { allow: [127.0.0.1] }' };
    expect(await errorOf(fromData, { inputs, files })).toBeNull();
  });

  const sample = `${process.env.ROUTINELY_TEST_SAMPLES}/routines/deploy.yaml`;
  test.skipIf(!existsSync(sample))('the sample deployment runs once it is mended', async () => {
    // Only its shape is used: the programs that it names are replaced with these.
    const text = readFileSync(sample, 'utf8');
    expect(checkRoutine(text, { file: 'prod-deploy.yaml', agents: new Map() }).findings).toMatchObject([
      { severity: 'warning', code: 'cost-as-text' },
      { severity: 'error', code: 'no-producer', message: expect.stringContaining('config-template') },
      { severity: 'warning', code: 'runs-at-once', message: expect.stringContaining('app-binary') },
    ]);
    const mended = text
      .replace('requires: [app-binary]', '')
      .replaceAll('type: s3-object', `type: s3-object\n    endpoint: ${endpoint}`)
      .replace(/command: \[.*(build|compliance|deploy)\]/g, 'command: [sh, $1.sh]');
    const files = { 'build.sh': `echo '"binary"'`, 'compliance.sh': 'echo \'{"ok":true}\'', 'deploy.sh': 'cat' };
    const deployment = await create(mended, { files, inputs: { version: '1.2', sha256_hash: sha256('binary') } });
    expect((await deployment.drive()).steps.deploy.output).toMatchObject({
      binary: { url: 's3://my-app-binaries/v1.2/app-1.2.tar.gz', size: 6 },
      config: { sha256: sha256('{}') },
    });
    expect(JSON.parse(await deployment.readFile('out/compliance.json'))).toEqual({ ok: true });
  });
});
