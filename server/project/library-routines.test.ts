import { describe, expect, test } from 'vitest';
import { replay } from '@/lib/run/reducer';
import { reportRun } from '@/lib/run/report';
import { driveInMemory } from '@/server/engine/children/memory';
import { prepareRun } from '@/server/engine/testing/runs';
import { serve } from '@/server/platform/http/testing/loopback';
import { libraryRoutines } from './library-routines';
import { serveGitHub, TOKEN } from './testing/github';

/** Calls a bundled routine from one named "test". `waited` is in seconds, on a clock that jumps. */
async function call(agent, inputs, { url, secrets = { GITHUB_TOKEN: TOKEN } }) {
  const yaml = JSON.stringify({ workflow: [{ step: 'call', agent, inputs }] });
  const files = { 'routinely.yaml': `config: { github_api_url: "${url}/" }` };
  const { stored, engine } = await prepareRun(yaml, { files, secrets });
  const events = [];
  // A clock that jumped to every time-out would end the requests that are under way.
  let waitedMs = 0;
  const now = () => Date.now() + waitedMs;
  const wakeAt = (time, wake) => {
    const jump = () => {
      waitedMs += Math.max(0, time - now());
      wake();
    };
    const timer = time - now() < 600_000 ? setTimeout(jump, 1) : undefined;
    return () => clearTimeout(timer);
  };
  await driveInMemory(stored, { ...engine, clock: { now, wakeAt } }, (entry) => events.push(...entry.events)).finished;
  expect(JSON.stringify(events)).not.toContain(TOKEN);
  const { status, steps } = reportRun(stored, stored.inputs, replay(stored.snapshot.routine, events));
  return { ...steps.call, status, waited: waitedMs / 1000 };
}

test('the bundled routines have no finding, and are plain data that the build can store', () => {
  const files = [...libraryRoutines().values()];
  expect(files.flatMap(({ findings }) => findings)).toEqual([]);
  expect(JSON.parse(JSON.stringify(files))).toEqual(files);
});

describe('github-fetcher', () => {
  const starred = Array.from({ length: 5 }, (_, id) => ({ id, name: `仓库 "${id}"`, fork: false }));

  test('reads every page from its own address, whichever host the links name', async () => {
    const other = await serve((_, response) => response.end());
    const github = await serveGitHub({ starred, linksTo: other.url });
    const { output } = await call('github-fetcher', { per_page: 2, query: { sort: 'a&b c' } }, github);
    expect(output).toEqual(starred);
    expect(github.requests.map(({ query }) => [query.page, query.sort])).toEqual(
      [undefined, '2', '3'].map((page) => [page, 'a&b c']),
    );
    expect(github.requests[0].headers).toMatchObject({
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
      'user-agent': expect.any(String),
    });
    expect(other.requests).toEqual([]);
  });

  test('stops at a limit, narrows, unwraps, and needs no token', async () => {
    const github = await serveGitHub({ starred });
    const inputs = { path: '/users/ada/starred', per_page: 2, limit: 3, fields: ['name', 'fork', 'absent'] };
    expect((await call('github-fetcher', inputs, { ...github, secrets: {} })).output).toEqual(
      starred.slice(0, 3).map(({ name }) => ({ name, fork: false, absent: null })),
    );
    expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
    const search = { path: '/search/repositories', per_page: 3, list: 'items' };
    expect((await call('github-fetcher', search, github)).output).toEqual(starred);
    expect((await call('github-fetcher', { ...search, list: 'item' }, github)).status).toBe('failed');
    expect((await call('github-fetcher', { fields: ['id'] }, await serveGitHub())).output).toEqual([]);
  });

  test('refuses a path that leaves the API, and reports what GitHub said', async () => {
    const github = await serveGitHub();
    const inputs = { path: "{{ '/repos/../../login' }}" };
    expect((await call('github-fetcher', inputs, github)).error.type).toBe('contract.input');
    expect(github.requests).toEqual([]);
    const { error } = await call('github-fetcher', { token: 'an-expired-token' }, github);
    expect(error).toMatchObject({ type: expect.stringMatching(/^auth/), message: expect.stringContaining('Bad cred') });
  });

  test('waits until the rate limit is reset, unless that is far off', async () => {
    const github = await serveGitHub({ starred });
    const spentFor = (seconds) => ({
      status: 403,
      message: 'API rate limit exceeded for user ID 1.',
      headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.ceil(Date.now() / 1000) + seconds },
    });
    github.refusals.GET = spentFor(300);
    const { output, waited } = await call('github-fetcher', {}, github);
    expect(output).toEqual(starred);
    expect(waited).toBeGreaterThan(200);
    github.refusals.GET = spentFor(3000);
    expect((await call('github-fetcher', {}, github)).error.type).toBe('api.rate_limit');
  });
});

describe('github-comment', () => {
  const MARKER = '<!-- routinely:test -->';
  const place = { repo: 'acme/app', number: 7 };

  test("creates one comment and then edits it, on any page, leaving a stranger's marked one alone", async () => {
    const comments = Array.from({ length: 120 }, (_, id) => ({ id, body: 'hello', user: { id: 9, type: 'User' } }));
    comments[3].body = `${MARKER}\nplanted`;
    const github = await serveGitHub({ comments });
    const say = async (inputs) => (await call('github-comment', { ...place, ...inputs }, github)).output;
    expect(await say({ body: 'one' })).toEqual({ id: 120, url: expect.stringContaining('120'), action: 'created' });
    expect(await say({ body: '二' })).toMatchObject({ id: 120, action: 'updated' });
    expect(await say({ body: '二' })).toMatchObject({ id: 120, action: 'unchanged' });
    expect(await say({ body: `x${'😀'.repeat(70_000)}`, key: 'long' })).toMatchObject({ id: 121, action: 'created' });
    expect([comments[3].body, comments[120].body]).toEqual([`${MARKER}\nplanted`, `${MARKER}\n二`]);
    expect(comments[121].body).toMatch(/cut to fit\)$/);
  });

  test("works with an app's token, and waits a minute at a secondary limit", async () => {
    const github = await serveGitHub();
    const say = (body) =>
      call('github-comment', { ...place, body }, { ...github, secrets: { GITHUB_TOKEN: 'ghs_app' } });
    github.refusals.POST = { status: 429, message: 'You have exceeded a secondary rate limit.' };
    expect((await say('one')).waited).toBeGreaterThan(50);
    expect((await say('two')).output).toMatchObject({ action: 'updated' });
    github.refusals.PATCH = { status: 403, message: 'You have exceeded a secondary rate limit.' };
    expect((await say('three')).output).toMatchObject({ action: 'updated' });
    expect(github.comments).toHaveLength(1);
  });

  test('asks nothing without a token, and does not post again after an error that may have posted', async () => {
    const github = await serveGitHub();
    const inputs = { ...place, body: 'one' };
    expect((await call('github-comment', inputs, { ...github, secrets: {} })).error.message).toContain('GITHUB_TOKEN');
    expect(github.requests).toEqual([]);
    github.refusals.POST = { status: 502, message: 'Server Error' };
    expect((await call('github-comment', inputs, github)).status).toBe('failed');
    github.refusals.POST = { status: 403, message: 'You have exceeded a secondary rate limit.' };
    expect((await call('github-comment', inputs, github)).status).toBe('failed');
    expect(github.requests.filter(({ method }) => method === 'POST')).toHaveLength(2);
  });
});

test('github-pull-request opens one for each branch, and reuses it', async () => {
  const github = await serveGitHub();
  const open = (inputs) => call('github-pull-request', { repo: 'acme/app', title: 'One', ...inputs }, github);
  const head = 'fix/a#1';
  expect((await open({ head, body: 'Why', draft: true })).output).toMatchObject({ number: 1, action: 'created' });
  expect((await open({ head })).output).toMatchObject({ number: 1, action: 'unchanged' });
  expect((await open({ head, title: 'Two' })).output).toMatchObject({ number: 1, action: 'updated' });
  expect(github.pulls).toMatchObject([{ title: 'Two', body: 'Why', draft: true, base: { ref: 'trunk' } }]);
  expect((await open({ head: `fork:${head}` })).output).toMatchObject({ number: 2, action: 'created' });
  expect((await open({ head, base: 'next' })).output).toMatchObject({ number: 3, action: 'created' });
  expect((await open({ head: 'trunk' })).error.message).toContain('No commits between');
});

describe('slack-notifier', () => {
  async function notify(inputs, answers = [[200, 'ok']]) {
    const slack = await serve((_, response) => {
      const [status, text, headers] = answers.shift();
      response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(text);
    });
    const secrets = { SLACK_WEBHOOK_URL: `${slack.url}/services/T0/B0/private-part` };
    const result = await call('slack-notifier', inputs, { ...slack, secrets });
    return { ...result, posts: slack.requests.map(({ body }) => JSON.parse(body)) };
  }
  const textsOf = ({ blocks }) => blocks.map(({ text }) => [text.type, text.text]);

  test('text stays text', async () => {
    const inputs = { title: '<@U1>', text: '<!channel> *a* & @here', url: 'https://example.com/?a=1&b=2' };
    const [post] = (await notify(inputs)).posts;
    expect(textsOf(post)).toEqual([
      ['plain_text', '&lt;@U1&gt;'],
      ['plain_text', '&lt;!channel&gt; *a* &amp; @here'],
      ['mrkdwn', '<https://example.com/?a=1&amp;b=2>'],
    ]);
    expect(post).toMatchObject({ mrkdwn: false, text: '&lt;@\u200bU1&gt;\n&lt;!channel&gt; *a* &amp; @\u200bhere' });
  });

  test("fits Slack's limits, waits when told to, and reports a refusal without the address", async () => {
    const limited = [429, 'rate_limited', { 'retry-after': '30' }];
    const { posts, waited } = await notify({ text: '<'.repeat(5_000) }, [limited, [200, 'ok']]);
    expect(textsOf(posts[1])).toEqual([['plain_text', `${'&lt;'.repeat(749)}…`]]);
    expect(waited).toBeGreaterThan(20);
    const { error } = await notify({ text: 'a' }, [[410, 'channel_is_archived']]);
    expect(error.message).toContain('channel_is_archived');
    expect(error.message).not.toContain('private-part');
    expect((await notify({ text: 'a' }, [[200, '<html>']])).status).toBe('failed');
  });
});
