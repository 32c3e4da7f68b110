import cronstrue from 'cronstrue';

/** Sound cron text in English, such as "At 09:00, Monday through Friday". */
export function cronInWords(cron: string): string {
  const words = cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  if (words.startsWith('An error')) return cron;
  return /^At (?:\d\d:\d\d|and|[, ])+$/.test(words) ? `${words}, every day` : words;
}
