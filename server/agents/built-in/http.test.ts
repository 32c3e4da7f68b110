import { Readable } from 'node:stream';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { callAgent } from '../testing/call';

const JSON_TYPE = { 'content-type': 'application/json' };
const http = (inputs, context) => callAgent('http', inputs, { authoredHost: '127.0.0.1', ...context });
const answering = (status, headers, body) => serve((_, response) => response.writeHead(status, headers).end(body));

describe('the request', () => {
  test('carries the query, headers and a JSON body, and is logged once', async () => {
    const { url, requests } = await answering(201, JSON_TYPE, '{"id":1234567890123456789}');
    const query = { q: 'a b&c', tag: [1, 2], none: null };
    const { output, logs } = await http({
      url: `${url}/a?x=1#top`,
      method: 'post',
      query,
      headers: { 'X-N': 3 },
      body: { a: '中' },
    });
    const path = '/a?x=1&q=a%20b%26c&tag=1&tag=2';
    expect(requests[0]).toMatchObject({ url: path, body: '{"a":"中"}', headers: { 'x-n': '3', ...JSON_TYPE } });
    expect(output).toMatchObject({ status: 201, headers: JSON_TYPE, body: { id: '1234567890123456789' } });
    expect(logs.system.replace(/\d+ ms/, 'N ms')).toBe(`POST ${url}${path} → 201 (N ms)\n`);
  });

  test('sends a form when its content type says so', async () => {
    const { url, requests } = await answering(204);
    await http({
      url,
      method: 'POST',
      headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
      body: { a: '&' },
    });
    expect(requests[0].body).toBe('a=%26');
  });

  test('turns a password in the URL into a header, and does not log it', async () => {
    const { port, requests } = await answering(200);
    const { logs } = await http({ url: `http://me:p%40ss@127.0.0.1:${port}/` });
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
    expect(logs.system).not.toContain('p%40ss');
  });

  test.each([
    { headers: { a: 'b\r\nc: d' } },
    { headers: { 'a b': 'c' } },
    { url: 'file:///etc/hosts' },
    { url: 'a.b' },
  ])('is refused for %j', async (inputs) => {
    const { url, requests } = await answering(200);
    expect((await http({ url, ...inputs })).failure).toMatchObject({ type: 'contract.input', effect: 'none' });
    expect(requests).toEqual([]);
  });

  test('reuses its connection', async () => {
    const { url, requests } = await answering(200);
    for (let n = 0; n < 20; n++) await http({ url, method: 'POST', body: n });
    expect(new Set(requests.map(({ socket }) => socket)).size).toBeLessThan(10);
  });
});

describe('the body', () => {
  test.each([
    ['gzip', { ...JSON_TYPE, 'content-encoding': 'gzip' }, gzipSync('[1]'), [1]],
    ['brotli', { 'content-encoding': 'br' }, brotliCompressSync('hi'), 'hi'],
    ['GBK', { 'content-type': 'text/plain; charset=GBK' }, Buffer.from([0xd6, 0xd0]), '中'],
    ['windows-1252', { 'content-type': 'text/plain; charset=windows-1252' }, Buffer.from([0x80]), '€'],
    ['bad bytes', { 'content-type': 'text/plain; charset=none' }, Buffer.from([0, 0xff]), '\0\ufffd'],
    ['a JSON subtype with a BOM', { 'content-type': 'application/problem+json' }, '\ufeff{}', {}],
    ['JSON with no type', {}, '{"a":1}', { a: 1 }],
    ['text that looks like JSON', { 'content-type': 'text/plain' }, '[1]', '[1]'],
    ['nothing', { ...JSON_TYPE, 'content-encoding': 'gzip' }, '', ''],
  ])('is read from %s', async (_, headers, body, expected) => {
    const { output, failure } = await http({ url: (await answering(200, headers, body)).url });
    expect(failure).toBeUndefined();
    expect(output.body).toEqual(expected);
  });

  test('fails when it is not what it claims to be', async () => {
    const broken = await http({ url: (await answering(200, JSON_TYPE, '<html>')).url });
    expect(broken).toMatchObject({ failure: { type: 'parse.json' }, output: { body: '<html>' } });
    const corrupt = await http({ url: (await answering(200, { 'content-encoding': 'gzip' }, 'plain')).url });
    expect(corrupt.failure.message).toContain('decompressed');
  });

  test('is limited, when endless and when compressed', async () => {
    const chunk = Buffer.alloc(65_536);
    const endless = await serve((_, response) =>
      new Readable({
        read() {
          this.push(chunk);
        },
      }).pipe(response),
    );
    const packed = await answering(200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(20_000_000)));
    for (const { url } of [endless, packed]) {
      const { failure } = await http({ url });
      expect(failure).toMatchObject({ type: 'resource.exhausted', message: expect.stringContaining('16 MB') });
    }
  });
});

describe('the effect of a failed POST', () => {
  const post = (url, context) => http({ url, method: 'POST', body: {} }, context);

  test.each([
    [404, undefined],
    [429, 'none'],
    [503, 'none'],
    [504, undefined],
  ])('after %i is %s', async (status, effect) => {
    const { failure, output } = await post(
      (await answering(status, { ...JSON_TYPE, 'retry-after': '3' }, '{"a":1}')).url,
    );
    expect(failure).toEqual({ status, effect, retryAfterSeconds: 3, text: '{"a":1}', message: expect.any(String) });
    expect(output).toMatchObject({ status, body: { a: 1 } });
  });

  // A gateway may pass this on after it has acted, and the last request that a limit allows has these headers too.
  test('is not none after a 403 that tells of a rate limit', async () => {
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1000000000' };
    const { failure } = await post((await answering(403, headers, 'secondary rate limit')).url);
    expect(failure).toMatchObject({ status: 403, retryAfterSeconds: 0, effect: undefined });
  });

  test('is none when it never connected', async () => {
    const { url, close } = await answering(200);
    await close();
    expect((await post(url)).failure).toMatchObject({ code: 'ECONNREFUSED', effect: 'none' });
  });

  test.each([
    ['dropped', (request) => request.socket.destroy()],
    [
      'cut',
      (request, response) => response.writeHead(200, { 'content-length': 9 }).write('a', () => request.socket.end()),
    ],
  ])('is unknown when the reply is %s, and it is not sent again', async (_, respond) => {
    const { url, requests } = await serve(respond);
    expect((await post(url)).failure).toMatchObject({ code: 'ECONNRESET', effect: 'unknown' });
    expect(requests).toHaveLength(1);
  });

  test('is not none once an earlier hop was delivered', async () => {
    const busy = await answering(503);
    const { url } = await answering(303, { location: busy.url });
    const context = { networkAllow: ['127.0.0.1'] };
    expect((await post(url, context)).failure).toMatchObject({ status: 503, effect: undefined });
    await busy.close();
    expect((await post(url, context)).failure.effect).not.toBe('none');
  });
});

test('a private host from data is denied', async () => {
  const { failure } = await http({ url: (await answering(200)).url }, { authoredHost: undefined });
  expect(failure).toMatchObject({ type: 'security.network_denied', message: expect.stringContaining('network.allow') });
});

test.each([false, true])('a cancel closes the connection (answer begun: %s)', async (hasBegun) => {
  const cancel = new AbortController();
  const abort = () => cancel.abort(new Error('Cancelled'));
  const { url, requests } = await serve((_, response) =>
    hasBegun ? response.write('a', () => setTimeout(abort, 50)) : abort(),
  );
  await expect(http({ url }, { signal: cancel.signal })).rejects.toThrow('Cancelled');
  await expect.poll(() => requests[0].socket.destroyed, { timeout: 20_000 }).toBe(true);
});
