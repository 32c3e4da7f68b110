import { expect, test } from 'vitest';
import { OPENAPI, placesIn } from '../testing/delivery';
import { installed } from '../testing/installed';

test('it writes types and a collection, notices when they are stale, and keeps to its own files', async () => {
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
