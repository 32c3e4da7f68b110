import type { JsonObject } from '@/lib/json';
import type { Message } from './message';

/** Of a section's text, in Slack's reference. */
const MAX_SECTION = 3_000;
const ZERO_WIDTH_SPACE = '\u200b';
const LINK_TEXT = 'Open in Routinely';

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Slack asks for the three entities alone. Mattermost and Discord also act on a bare `@channel` and on `[a](b)`. */
function inert(text: string): string {
  return escaped(text)
    .replaceAll('`', 'ˋ')
    .replace(/@|\](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}

/** Slack shows the block, in which `verbatim` keeps addresses from becoming links. Its imitators show `text`. */
export function slackPayload({ title, detail, url }: Message): JsonObject {
  const head = `*${inert(title).replaceAll('*', '∗')}*\n`;
  const link = `<${escaped(url)}|${LINK_TEXT}>`;
  const fenced = (code: string): string => `\`\`\`\n${code}\n\`\`\`\n`;
  const room = MAX_SECTION - head.length - link.length - fenced('').length;
  const code = inert(detail)
    .slice(0, Math.max(0, room))
    .replace(/&[a-z]*$/, '')
    .toWellFormed();
  const text = head + (code && fenced(code)) + link;
  return {
    text,
    blocks: [{ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } }],
    unfurl_links: false,
    unfurl_media: false,
  };
}

export function mailParts({ title, detail, url }: Message): { subject: string; text: string; html: string } {
  const settings = new URL('/settings/notifications', url).href;
  const link = (href: string, words: string): string =>
    `<a href="${escaped(href).replaceAll('"', '&quot;')}">${words}</a>`;
  const html = [
    '<div style="font: 14px/1.5 system-ui, sans-serif; max-width: 640px">',
    `<p><strong>${escaped(title)}</strong></p>`,
    detail &&
      `<pre style="white-space: pre-wrap; padding-left: 12px; border-left: 3px solid #bbb">${escaped(detail)}</pre>`,
    `<p>${link(url, LINK_TEXT)}</p>`,
    `<p style="font-size: 12px">${link(settings, 'Notification settings')}</p>`,
    '</div>',
  ];
  return {
    subject: `[Routinely] ${title}`,
    text: [title, detail, `${LINK_TEXT}: ${url}`, `Notification settings: ${settings}`].filter(Boolean).join('\n\n'),
    html: html.join('\n'),
  };
}
