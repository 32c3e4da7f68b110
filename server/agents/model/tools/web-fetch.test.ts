import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { SECRET } from '../../testing/call';
import { ask } from '../testing/conversation';
import { byTurn, submit, toolUse } from '../testing/messages-server';
import { htmlToText } from './html-text';
import { refusal, workspace } from './testing/workspace';

const JSON_TEXT = '{"id": 12345678901234567890, "name": "<b>你好</b>"}';

test('WebFetch sends headers, follows redirects within a host, and only reports the others', async () => {
  const other = await serve((_, response) => response.end());
  const answers = {
    '/json': [200, { 'content-type': 'application/json' }, JSON_TEXT],
    '/paged': [200, { link: '</2>; rel="next"' }, '[]'],
    '/moved': [302, { location: '/docs/page' }],
    '/docs/page': [200, { 'content-type': 'text/html' }, '<h1>Title</h1><a href="next">On</a>'],
    '/away': [307, { location: `${other.url}/x` }],
    '/gone': [404, {}, 'No such thing'],
    '/image': [200, { 'content-type': 'image/png' }, 'x'],
    '/bomb': [200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(6_000_000, 'a'))],
  };
  const { url, requests } = await serve((request, response) => {
    const [status, headers, body] = answers[request.url];
    response.writeHead(status, headers).end(body);
  });
  const { use } = workspace({}, { networkAllow: ['127.0.0.1'] });
  const get = (path, headers = { Authorization: 'Bearer t' }) => use('WebFetch', { url: url + path, headers });

  expect((await get('/json')).text).toBe(JSON_TEXT);
  expect(requests[0].headers.authorization).toBe('Bearer t');
  expect((await get('/paged')).text).toBe('link: </2>; rel="next"\n\n[]');
  expect((await get('/moved')).text).toBe(`# Title\n\n[On](${url}/docs/next)`);
  expect((await get('/away')).text).toContain(`another host: ${other.url}/x`);
  expect(other.requests).toEqual([]);
  expect(await get('/gone')).toMatchObject({ isError: true, text: expect.stringMatching(/404.*\n\nNo such thing/) });
  expect(await get('/image')).toEqual(refusal('is not text'));
  expect(await get('/bomb')).toEqual(refusal('limit of 5 MB'));
  expect(await get('/json', { Host: 'other' })).toEqual(refusal('"host"'));
});

test('WebFetch reaches a private address only if the project lists it', async () => {
  const { url, requests } = await serve((_, response) => response.end());
  const { use } = workspace();
  expect(await use('WebFetch', { url })).toEqual(refusal('network.allow'));
  expect(await use('WebFetch', { url: 'notes.txt' })).toEqual(refusal('http://'));
  expect(requests).toEqual([]);
});

test('a page keeps its structure and loses its scripts', () => {
  const html = `<style>p{}</style><script>alert("<p>")</script><p>A &amp;\n <b>b</b>c <a href="/x"></a>
    <ul><li>one<li><p>二</ul><table><tr><th>k<th>v<tr><td>a<td>1</table><pre>if x:\r\n  <i>y</i></pre>`;
  expect(htmlToText(html, 'https://example.com')).toBe(
    'A & bc\n\n- one\n\n- 二\n\nk | v\na | 1\n\n```\nif x:\n  y\n```',
  );
  expect(htmlToText(`a${'<div>'.repeat(500_000)}`, '')).toContain('nested too deeply');
});

test('a model sends a token that it never sees', async () => {
  const { url, requests } = await serve((request, response) => response.end(request.headers.authorization));
  const call = toolUse('WebFetch', { url, headers: { Authorization: 'Bearer «secret:TOKEN»' } });
  const agent = { tools: ['WebFetch'], permissions: { allow: ['WebFetch(domain:127.0.0.1)'], ask: [], deny: [] } };
  const options = { inputs: { token: SECRET }, networkAllow: ['127.0.0.1'], workDir: workspace().dir };
  const { bodies } = await ask(byTurn([[call], [submit({ label: 'done' })]]), agent, options);
  expect(requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  expect(JSON.stringify(bodies[1].messages[2])).toContain('Bearer «secret:TOKEN»');
  expect(JSON.stringify(bodies)).not.toContain(SECRET);
});
