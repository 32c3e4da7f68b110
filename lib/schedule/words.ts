import cronstrue from 'cronstrue';

/** Sound cron text in English, such as "At 09:00, Monday through Friday". */
export function cronInWords(cron: string): string {
  const words = cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (words.startsWith('An error')) return cron;
  if (/^At [^,]+, only on \w+day$/.test(words)) return words.replace('only on', 'every');
  return /^At (?:\d\d:\d\d|and|[, ])+$/.test(words) ? `${words}, every day` : words;
}
