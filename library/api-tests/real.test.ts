import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { OPENAPI, placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a server that keeps its document passes, and one that drops a field or errs does not', async () => {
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
