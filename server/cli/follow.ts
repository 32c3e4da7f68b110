import type { RunEvent } from '@/lib/run/events';
import type { LogLine } from '@/lib/run/log';
import { applyEvent } from '@/lib/run/reducer';
import { initialState, type RunState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import type { Client } from './connect';
import { barredGates } from './gates';
import { onInterrupt } from './interrupt';
import { Progress, type ProgressOptions } from './progress';
import { printOutcome } from './report';
import { tellSlotWaits } from './slot-wait';
import { tellWorkerWaits } from './worker-wait';

/** A run's state, and how much of its log has been seen. */
export interface Position {
  state: RunState;
  lines: number;
}

export async function startOf(client: Client, id: string): Promise<Position> {
  return { state: initialState((await client.runs.get.query({ id })).snapshot.routine), lines: 0 };
}

/** Where the run is now, so that only what happens next gets shown. */
export async function presentOf(client: Client, id: string): Promise<Position> {
  const { state } = await startOf(client, id);
  for (let more = true; more; ) {
    const page = await client.runs.events.query({ id, after: state.eventCount });
    for (const event of page.events) applyEvent(state, event);
    more = page.more;
  }
  return { state, lines: (await client.logs.read.query({ id, from: 0, limit: 0 })).total };
}

/** What happens to a child carries its parents on, so a command stays with the run at the top. */
export async function topOf(client: Client, id: string, present: Position): Promise<[id: string, from: Position]> {
  const root = await client.runs.root.query({ id });
  return [root, root === id ? present : await presentOf(client, root)];
}

/** `stored` is what there is now; `idle` is until the run ends or is parked; `ended` sits out a park too. */
export type Until = 'stored' | 'idle' | 'ended';

export async function follow(
  client: Client,
  id: string,
  { state, lines }: Position,
  until: Until,
  show: (events: RunEvent[], lines: LogLine[]) => void | Promise<void>,
): Promise<void> {
  let seen = { events: state.eventCount, lines };
  let heldEvents: RunEvent[] = [];
  for (let wait = false; ; ) {
    const news = await client.runs.follow.query({ id, ...seen, wait });
    seen = { events: seen.events + news.events.length, lines: seen.lines + news.lines.length };
    // With more of the log to come, later events wait for the lines that were printed before them.
    const horizon = news.isCaughtUp ? Infinity : (news.lines.at(-1)?.at ?? Infinity);
    const events = heldEvents.concat(news.events);
    const firstHeld = events.findIndex(({ at }) => at >= horizon);
    heldEvents = firstHeld < 0 ? [] : events.splice(firstHeld);
    await show(events, news.lines);

    if (until === 'stored' ? news.isCaughtUp : news.isIdle && (until === 'idle' || hasEnded(state.status))) return;
    wait = news.isCaughtUp;
  }
}

/** Shows a run until it settles, then its outcome. Ctrl-C cancels it. Returns the exit code. */
export async function attend(
  client: Client,
  id: string,
  from: Position,
  options: ProgressOptions & { wait?: boolean },
): Promise<number> {
  const progress = new Progress(from.state, options);
  const stopsOfTellers = [tellSlotWaits, tellWorkerWaits].map((tell) => tell(client, id, progress));
  const stopListening = onInterrupt(2, () => client.runs.cancel.mutate({ id }).catch(() => {}));
  try {
    await follow(client, id, from, options.wait ? 'ended' : 'idle', (events, lines) => progress.show(events, lines));
  } catch (error) {
    console.error(`Lost sight of run ${id}. To go on with it: routinely resume ${id}`);
    throw error;
  } finally {
    stopListening();
    await Promise.all(stopsOfTellers.map((stop) => stop()));
    progress.close();
  }
  const report = await client.runs.report.query({ id });
  return printOutcome(report, { ...options, isStored: true, barred: await barredGates(client, report) });
}
