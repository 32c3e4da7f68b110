import { withoutSecrets } from '@/lib/heal/teach/secrets';
import { formatNumber } from '@/lib/words';

/** One thing to tell. */
export interface Item {
  routine: string;
  title: string;
  /** What a user, a model or an error said. */
  detail: string;
  /** Of the page that shows it. */
  path: string;
}

/** What one summary may gather. A failure's review counts as a failure. */
export type Topic = 'review' | 'assigned' | 'failed' | 'missed';

export interface Message {
  title: string;
  detail: string;
  url: string;
}

const MAX_TITLE = 200;
const MAX_DETAIL = 500;
/** Enough past the cut to recognise a secret that it would split. */
const MAX_SEARCHED = 4_000;
const ROUTINES_NAMED = 5;

const SUMMARIES: Record<Topic, { words: string; path: string }> = {
  review: { words: 'reviews are waiting', path: '/reviews' },
  assigned: { words: 'reviews were assigned', path: '/reviews' },
  failed: { words: 'failures', path: '/runs' },
  missed: { words: 'schedule ticks were missed', path: '/routines' },
};

function cut(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed();
}

function withoutControls(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '');
}

export const asTitle = (text: string): string => cut(withoutControls(text).replace(/\s+/g, ' ').trim(), MAX_TITLE);

/** Declared secrets are references already. A notice leaves the server, so what only looks like one is hidden too. */
export function asDetail(text: string): string {
  return cut(withoutSecrets(withoutControls(text.slice(0, MAX_SEARCHED)), '[hidden]').trim(), MAX_DETAIL);
}

export function titleOf(topic: Topic, count: number, first: Pick<Item, 'title'>): string {
  return count === 1 ? first.title : `${formatNumber(count)} ${SUMMARIES[topic].words}`;
}

/** `counts` has the number of items for each routine. */
export function compose(topic: Topic, first: Item, counts: [string, number][], origin: string): Message {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  if (total === 1) return { title: first.title, detail: first.detail, url: origin + first.path };
  const lines = counts
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, ROUTINES_NAMED)
    .map(([routine, count]) => `${count} × ${asTitle(routine)}`);
  if (counts.length > ROUTINES_NAMED) lines.push(`and ${counts.length - ROUTINES_NAMED} more routines`);
  return {
    title: titleOf(topic, total, first),
    detail: `${lines.join('\n')}\n\nThe first: ${first.title}\n${first.detail}`.trim(),
    url: origin + SUMMARIES[topic].path,
  };
}
