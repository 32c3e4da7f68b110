import { calendarOf } from '@/lib/analytics/calendar';
import type { HealFilter, RunSet } from '@/lib/analytics/filter';
import type { HealingReport } from '@/lib/analytics/report';
import { pickRuns, type Question, Tally } from '@/lib/analytics/tally';
import type { RunStatus } from '@/lib/run/status';
import type { App } from '../app';
import { readBlocks } from './blocks';

type Storage = Pick<App, 'database'>;

export function questionOf(filter: HealFilter): Question {
  return { filter, calendar: calendarOf(filter, Date.now()) };
}

export async function healingReport({ database }: Storage, filter: HealFilter): Promise<HealingReport> {
  const question = questionOf(filter);
  const tally = new Tally(question);
  for await (const { block } of readBlocks(database, question.calendar)) tally.add(block);
  return tally.report();
}

interface RunChoice {
  set: RunSet;
  status?: RunStatus;
  beforeId?: string;
}

/** The ids of the runs behind a figure, newest first, a block's worth at a time. */
export async function* runsBehind(
  { database }: Storage,
  question: Question,
  { set, status, beforeId }: RunChoice,
): AsyncGenerator<string[]> {
  for await (const read of readBlocks(database, question.calendar, beforeId)) {
    if (pickRuns(read.block, question, set, status).length === 0) continue;
    const { block, ids } = await read.withIds();
    yield pickRuns(block, question, set, status)
      .flatMap((place) => ids[place] ?? [])
      .filter((id) => beforeId === undefined || id < beforeId);
  }
}

export async function firstRunsBehind(
  app: Storage,
  filter: HealFilter,
  choice: RunChoice,
  limit: number,
): Promise<string[]> {
  const first: string[] = [];
  for await (const ids of runsBehind(app, questionOf(filter), choice)) {
    first.push(...ids.slice(0, limit - first.length));
    if (first.length === limit) break;
  }
  return first;
}
