import { explainTick, type ScheduleReport, type TickReport } from '@/lib/schedule/tick';
import { formatInZone, inBothZones } from '@/lib/schedule/times';
import { localTimeZone } from '@/lib/time-zone';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { statusText } from '../report';
import { harmless, printJson, table } from '../terminal';

function nextOf({ paused, has_errors, next: [next], timezone }: ScheduleReport): string {
  if (paused) return `paused by ${harmless(paused.by)}`;
  if (has_errors) return 'skipped until its errors are mended';
  return next ? inBothZones(Date.parse(next), timezone) : 'never';
}

export async function listSchedules(options: CommonOptions): Promise<number> {
  const schedules = await withClient(options, (client) => client.schedules.list.query());
  const rows = schedules.map((schedule) => {
    const { routine, words, timezone, last_tick: last } = schedule;
    const outcome = last?.reason && last.outcome !== 'ran' ? `${last.outcome} (${last.reason})` : last?.outcome;
    return [harmless(routine), words, timezone, nextOf(schedule), outcome ?? ''];
  });
  if (options.json) printJson(schedules);
  else if (rows.length > 0) console.log(table([['ROUTINE', 'WHEN', 'ZONE', 'NEXT', 'LAST TICK'], ...rows]));
  else console.log('No routine has a schedule. Add one to its file, such as: schedule: 0 9 * * MON-FRI');
  return EXIT.succeeded;
}

export async function pauseSchedule(routine: string, options: CommonOptions): Promise<number> {
  const schedule = await withClient(options, (client) => client.schedules.pause.mutate({ routine }));
  if (options.json) printJson(schedule);
  else console.log(`Paused the schedule of ${harmless(routine)}. Runs that have started go on.`);
  return EXIT.succeeded;
}

export async function resumeSchedule(routine: string, options: CommonOptions): Promise<number> {
  const schedule = await withClient(options, (client) => client.schedules.resume.mutate({ routine }));
  if (options.json) printJson(schedule);
  else console.log(`Resumed the schedule of ${harmless(routine)}. Next, in ${schedule.timezone}: ${nextOf(schedule)}.`);
  return EXIT.succeeded;
}

function cellsOf(tick: TickReport): string[] {
  const { at, until, outcome, detail, run_id, run_status } = tick;
  const times = (until ? [at, until] : [at]).map((time) => formatInZone(Date.parse(time), localTimeZone()));
  const run = run_id && run_status ? `${run_id} ${statusText(run_status)}` : '';
  return [times.join(' to '), outcome, run, harmless(detail?.replaceAll('\n', ' ') ?? explainTick(tick))];
}

export async function listTicks(routine: string, options: CommonOptions & { limit: number }): Promise<number> {
  const { items } = await withClient(options, (client) =>
    client.schedules.ticks.query({ routine, limit: options.limit }),
  );
  if (options.json) printJson(items);
  else if (items.length > 0)
    console.log(table([[`TICK (${localTimeZone()})`, 'OUTCOME', 'RUN', 'REASON'], ...items.map(cellsOf)]));
  else console.log('No ticks yet. Schedules tick while "routinely serve" runs.');
  return EXIT.succeeded;
}
