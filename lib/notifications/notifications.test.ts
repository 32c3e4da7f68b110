import { expect, test } from 'vitest';
import { channelChange } from './channel-change';
import { mailParts, slackPayload } from './formats';
import { asDetail, asTitle, compose } from './message';
import { pace } from './pace';

const url = 'https://routinely.example.com/runs/1';

test('text mentions nobody, links nowhere and stays inside its code block', () => {
  const detail = '<!channel> @here <https://x.example|click> ``` [a](https://x.example) 构建失败 &amp;';
  const payload = slackPayload({ title: '*a* <@U1>', detail, url });
  expect(payload).toMatchObject({ unfurl_links: false, unfurl_media: false, blocks: [{ text: { verbatim: true } }] });
  const text = String(payload.text);
  expect(text.match(/<[^>]*>/g)).toEqual([`<${url}|Open in Routinely>`]);
  expect(text.match(/```/g)).toHaveLength(2);
  expect(text).not.toMatch(/@here|\]\(/);
  expect(text).toContain('构建失败 &amp;amp;');

  const { html } = mailParts({ title: '<img src=x>', detail: '</pre><script>', url });
  expect(html).not.toMatch(/<img|<script/);
  expect(html).toContain('&lt;/pre&gt;&lt;script&gt;');
});

test("escaping cannot push a message past Slack's limit, or leave half an entity", () => {
  const { text } = slackPayload({ title: asTitle('&'.repeat(999)), detail: asDetail('&'.repeat(1e6)), url });
  expect(String(text).length).toBeLessThanOrEqual(3_000);
  expect(text).not.toMatch(/&(?!amp;)/);
});

test('a title is one line, and a detail holds nothing that looks like a secret', () => {
  expect(asTitle('a\r\nBcc: b@example.com\0\u202e')).toBe('a Bcc: b@example.com');
  expect(asDetail('GET https://u:hunter2@db/?token=abc123 «secret:KEY»')).not.toMatch(/hunter2|abc123|«/);
  expect(asDetail('😀'.repeat(400)).isWellFormed()).toBe(true);
});

test('an address is one address', () => {
  for (const to of ['a@example.com\r\nBcc: b@example.com', 'a@example.com, b@example.com', 'A <a@example.com>'])
    expect(channelChange.safeParse({ name: 'a', mail: { to: [to] } }).success).toBe(false);
});

test('a summary counts by routine, largest first', () => {
  const first = { routine: 'a', title: 'a failed', detail: 'boom', path: '/runs/1' };
  const counts = [...'abcdefg'].map((routine, index) => [routine, index * 100 + 1]);
  expect(compose('failed', first, counts, 'https://r.example')).toEqual({
    title: '2,107 failures',
    detail: '601 × g\n501 × f\n401 × e\n301 × d\n201 × c\nand 2 more routines\n\nThe first: a failed\nboom',
    url: 'https://r.example/runs',
  });
});

test('a few go at once, and a storm that lasts gets one summary in each window', () => {
  const single = { isSummary: false, dueAt: 0 };
  expect(pace('failed', 1, [single, single], 10)).toEqual({ isSummary: false, dueAt: 10 });
  expect(pace('failed', 50, [], 10)).toEqual({ isSummary: true, dueAt: 10 });
  expect(pace('failed', 1, [single, single, single], 10)).toEqual({ isSummary: true, dueAt: 300_000 });
  expect(pace('failed', 1, [{ isSummary: true, dueAt: 300_000 }], 301_000).dueAt).toBe(600_000);
});
