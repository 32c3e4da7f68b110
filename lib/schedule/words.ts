import cronstrue from 'cronstrue';

/** The first value and the number of values of the minute, the hour and the month, by field. */
const CYCLES: Record<number, [number, number]> = { 0: [0, 60], 1: [0, 24], 3: [1, 12] };

/** Steps start afresh each hour, day or year, so a step of 45 minutes is 0 and 45, and not "every 45 minutes". */
function withUnevenStepsListed(field: string, index: number): string {
  const [first, count] = CYCLES[index] ?? [];
  const step = Number(/^\*\/(\d+)$/.exec(field)?.[1]);
  if (first === undefined || !count || !(count % step)) return field;
  return Array.from({ length: Math.ceil(count / step) }, (_, n) => first + n * step).join(',');
}

/** Sound cron text in English, such as "At 09:00, Monday through Friday". */
export function cronInWords(cron: string): string {
  const listed = cron.split(' ').map(withUnevenStepsListed).join(' ');
  const words = cronstrue.toString(listed, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (words.startsWith('An error')) return cron;
  if (/^At [^,]+, only on \w+day$/.test(words)) return words.replace('only on', 'every');
  return /^At (?:\d\d:\d\d|and|[, ])+$/.test(words) ? `${words}, every day` : words;
}
