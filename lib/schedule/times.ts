import { localTimeZone } from '@/lib/time-zone';

const formats = new Map<string, Intl.DateTimeFormat>();

/** Such as "Mon 4 Jan 2027, 09:00", on the clock of a zone. */
export function formatInZone(at: number, timeZone: string): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      year: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
  formats.set(timeZone, format);
  const parts = Object.fromEntries(format.formatToParts(at).map(({ type, value }) => [type, value]));
  return `${parts.weekday} ${parts.day} ${parts.month} ${parts.year}, ${parts.hour}:${parts.minute}`;
}

/** The same instant on the viewer's clock, if that reads otherwise. The date is left out where it is the same. */
export function forViewer(at: number, timeZone: string): string | undefined {
  const [there, here] = [formatInZone(at, timeZone), formatInZone(at, localTimeZone())];
  if (there === here) return undefined;
  const [date, time] = here.split(', ');
  return there.startsWith(`${date},`) ? time : here.replace(/ \d{4},/, ',');
}

export function inBothZones(at: number, timeZone: string): string {
  const own = forViewer(at, timeZone);
  return formatInZone(at, timeZone) + (own ? ` (${own} your time)` : '');
}
