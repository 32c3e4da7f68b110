import { faultOfCron, isNamedZone, nextTicks, tidyCron } from '@/lib/schedule/cron';
import { SCHEDULE_DEFAULTS, type Timing } from '@/lib/schedule/schedule';
import { inBothZones } from '@/lib/schedule/times';
import { cronInWords } from '@/lib/schedule/words';
import { entryOf, outline, type Part, type Word } from './outline';

/** The schedule as it is being typed, if it is sound, with the word that holds its cron text. */
function timingIn(root: Part): (Timing & { word: Word }) | undefined {
  const schedule = entryOf(root, 'schedule');
  const word = (entryOf(schedule, 'cron') ?? schedule)?.value;
  const timezone = entryOf(schedule, 'timezone')?.value?.text ?? SCHEDULE_DEFAULTS.timezone;
  const cron = tidyCron(word?.text ?? '');
  return word && !faultOfCron(cron) && isNamedZone(timezone) ? { word, cron, timezone } : undefined;
}

/** What hovering over the cron text tells. */
export function scheduleHover(root: Part, offset: number) {
  const timing = timingIn(root);
  if (!timing || offset < timing.word.start || offset > timing.word.end) return undefined;
  const { word, cron, timezone } = timing;
  return {
    range: { start: word.start, end: word.end },
    title: cronInWords(cron),
    detail: timezone,
    paragraphs: nextTicks(timing, Date.now(), 3).map((at) => inBothZones(at, timezone)),
  };
}

/** The words that an editor shows after the cron text. */
export function scheduleHint(text: string): { offset: number; label: string } | undefined {
  const timing = text.includes('schedule') ? timingIn(outline(text)) : undefined;
  return timing && { offset: timing.word.end, label: cronInWords(timing.cron) };
}
