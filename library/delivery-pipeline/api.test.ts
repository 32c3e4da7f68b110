import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { serve } from '@/server/platform/http/testing/loopback';
import { CONTRACT, OPENAPI, placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

// The pipeline's routines share a few test files, since each file pays for loading the engine.

test('api-contract-guard: it passes in YAML and JSON alike, and names each field that a change breaks', async () => {
  const { run, write } = installed('api-contract-guard', {
    'api/openapi.json': JSON.stringify(parse(OPENAPI)),
    'api-contract.yaml': CONTRACT,
  });
  expect((await run()).outputs).toEqual({ passed: true, checked: 6, findings: [] });

  const broken = OPENAPI.replace('integer, readOnly', 'string, readOnly')
    .replace('required: [email]', 'required: [roles]')
    .replace('昵称', 'nick');
  write({ 'openapi.yaml': broken, 'api-contract.yaml': `${CONTRACT}DELETE /users:\n` });
  const bad = await run({ enforce: false });
  expect(placesIn(bad)).toEqual(
    ['3 type', '4 optional', '5 missing-field', '7 now-required', '8 missing-operation'].map(
      (end) => `api-contract.yaml:${end}`,
    ),
  );
  expect(bad.outputs.findings[0].change).toBe('Change openapi.yaml:7, or the client and this contract.');

  write({ 'openapi.yaml': OPENAPI.replace('    User:', '    Person:') });
  expect((await run()).log).toContain('openapi.yaml:13: error: #/components/schemas/User is not in this file.');
});

test('api-docs: it writes types and a collection, notices when they are stale, and keeps to its own files', async () => {
  const { run, read, write } = installed('api-docs', { 'openapi.yaml': OPENAPI, 'src/types.ts': 'mine' });
  expect((await run()).status).toBe('succeeded');
  const types = read('docs/api/types.ts');
  expect(types).toContain(
    '  email: string;\n  "昵称"?: string | null;\n  roles?: ("admin" | "guest")[];\n  friends?: User[];',
  );
  expect(types).toContain('export type AddUserRequest = User;');
  const { variable, auth, item } = JSON.parse(read('docs/api/postman.json'));
  const [get, post] = item[0].item.map(({ request }) => request);
  expect([variable[0].value, auth.type]).toEqual(['https://shop.example.com', 'bearer']);
  expect(get.url).toMatchObject({ raw: '{{baseUrl}}/users/:id', variable: [{ key: 'id', value: '7' }] });
  expect(JSON.parse(post.body.raw)).toMatchObject({ email: 'nobody', roles: ['admin'] });

  write({ 'openapi.yaml': OPENAPI.replace('guest', 'owner') });
  expect(placesIn(await run({ write: false, enforce: false }))).toEqual(['docs/api/types.ts:8 stale']);
  expect((await run({ folder: 'src' })).status).toBe('failed');
  expect(read('src/types.ts')).toBe('mine');
  expect((await run({ folder: '.git/docs' })).log).toContain("outside the project's own files");
});

test('api-tests: a server that keeps its document passes, and one that drops a field or errs does not', async () => {
  let answer = [200, { id: 7, email: 'a', 昵称: null }];
  const { url, requests } = await serve((_, response) =>
    response.writeHead(answer[0], { 'content-type': 'application/json' }).end(JSON.stringify(answer[1])),
  );
  const { run } = installed('api-tests', {
    'openapi.yaml': OPENAPI,
    'routinely.yaml': `network: { allow: [127.0.0.1] }\nconfig: { api_test_url: "${url}" }`,
  });
  const secrets = { API_TEST_TOKEN: TOKEN };
  expect((await run({ url }, { secrets })).outputs).toEqual({ passed: true, checked: 1, findings: [] });

  answer = [200, { id: 7 }];
  const bad = await run({ url: `${url}/other`, enforce: false }, { secrets });
  expect(placesIn(bad)).toEqual(['openapi.yaml:11 schema']);
  expect(bad.log).toContain('"body.email" is required.');
  expect(requests.map(({ method, url, headers }) => [method, url, headers.authorization])).toEqual([
    ['GET', '/users/7', `Bearer ${TOKEN}`],
    ['GET', '/other/users/7', undefined],
  ]);

  answer = [500, {}];
  const failed = await run({ url });
  expect(failed.status).toBe('failed');
  expect(failed.log).toMatch(/openapi.yaml:7: error: GET \/users\/\{id\} failed.*500/);
});

test.each([
  ['healthy', 'unhealthy', false],
  ['1.2.1', 'v1.2.10', false],
  ['1.2.1', 'v1.2.1', true],
  ['', 'DOWN\n', false],
])('deployment-sentinel: expecting "%s", the answer %j passes: %s', async (wanted, answer, passed) => {
  const { url } = await serve((_, response) => response.end(answer));
  const { run } = installed('deployment-sentinel', { 'routinely.yaml': 'network: { allow: [127.0.0.1] }' });
  const { outputs } = await run({ url, expect: wanted, samples: 1, interval: 0, enforce: false });
  expect(outputs.passed).toBe(passed);
});
