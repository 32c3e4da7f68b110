import type { NoticeEvent } from '@/lib/notifications/channel';
import { asDetail, asTitle, type Item, type Topic } from '@/lib/notifications/message';
import type { StepError } from '@/lib/run/failure';
import { TICK_REASONS, type TickReason } from '@/lib/schedule/tick';
import type { Happening, Review } from '@/server/platform/database/generated/client';
import type { App } from '../app';

/** What decides who hears of something. */
export interface Occasion {
  event: NoticeEvent;
  routine: string;
  /** Null for what belongs to no run. */
  environment: string | null;
  at: Date;
  review?: Review;
}

export interface News extends Occasion {
  topic: Topic;
  item: Item;
  /** The same failure, as it showed before. Whoever hears of one of these does not hear of this. */
  causes: Occasion[];
}

const FAILURE_KINDS = ['failure', 'heal'];
const MAX_CAUSES_AT_DEPTH = 100;
const RUN_FIELDS = { id: true, routine: true, environment: true, endedAt: true, error: true, status: true } as const;

const REVIEW_WORDS: Record<string, string> = {
  approval: 'needs an approval',
  tool: 'asks to use a tool',
  budget: 'has spent its budget',
  heal: 'failed, and a patch waits for review',
  failure: 'failed, and needs review',
  suggestion: 'has a suggested change',
  publish: 'has a publish request',
};

/** Nothing if it has been overtaken: the review closed, the run was resumed, or the tick ran after all. */
export async function newsOf(app: App, happening: Happening): Promise<News | undefined> {
  const readers = { failed: failureNews, missed: tickNews, review: reviewNews, assigned: reviewNews };
  const news = await readers[happening.event as NoticeEvent](app, happening);
  if (!news) return undefined;
  return { ...news, item: { ...news.item, title: asTitle(news.item.title), detail: asDetail(news.item.detail) } };
}

const named = (routine: string, environment: string | null): string =>
  environment === null || environment === 'development' ? routine : `${routine} (${environment})`;

async function failureNews(app: App, { subject }: Happening): Promise<News | undefined> {
  const run = await app.database.prisma.run.findUnique({ where: { id: subject }, select: RUN_FIELDS });
  if (run?.status !== 'failed' || !run.endedAt) return undefined;
  const { id, routine, environment, endedAt } = run;
  const error: StepError | null = JSON.parse(run.error ?? 'null');
  const step = fatalStep(run);
  return {
    ...{ event: 'failed', topic: 'failed', routine, environment, at: endedAt },
    causes: step ? [...(await reviewsAt(app, run, step)), ...(await failuresBelow(app, id, step))] : [],
    item: {
      routine,
      title: `${named(routine, environment)} failed`,
      detail: error ? `${error.type}: ${error.message}` : '',
      path: `/runs/${id}`,
    },
  };
}

async function reviewNews(app: App, { event, subject, assignee, at }: Happening): Promise<News | undefined> {
  const review = await app.database.prisma.review.findUnique({
    where: { id: subject },
    include: { run: { select: { environment: true } } },
  });
  if (!review || review.closedAt || (event === 'assigned' && review.assignee !== assignee)) return undefined;
  const { id, routine, runId, step, kind, title } = review;
  const isFailure = FAILURE_KINDS.includes(kind);
  // The run's failure may go untold for this review's sake, so this must carry the error.
  const error = isFailure && runId ? (await app.readRun(runId))?.state.steps.get(step)?.review?.error : undefined;
  const environment = review.run?.environment ?? null;
  const name = named(routine, environment);
  const occasion = { routine, environment, review };
  const item = {
    routine,
    detail: error ? `${title}\n${error.type}: ${error.message}` : title,
    path: `/reviews?id=${encodeURIComponent(id)}`,
  };
  if (event === 'assigned') {
    const heading = `A review of ${name} was assigned to ${assignee}`;
    return { ...occasion, event, topic: event, at, causes: [], item: { ...item, title: heading } };
  }
  const heading = `${runId && step ? `"${step}" in ` : ''}${name} ${REVIEW_WORDS[kind] ?? 'needs review'}`;
  return {
    ...{ ...occasion, event: 'review', topic: isFailure ? 'failed' : 'review', at: review.createdAt },
    causes: isFailure && runId ? await failuresBelow(app, runId, step) : [],
    item: { ...item, title: heading },
  };
}

async function tickNews(app: App, { subject, at }: Happening): Promise<News | undefined> {
  const tick = await app.database.prisma.tick.findUnique({
    where: { routineId_at: { routineId: Number(subject), at } },
    include: { schedule: { select: { routine: { select: { name: true } } } } },
  });
  if (!tick || tick.outcome === 'ran') return undefined;
  const routine = tick.schedule.routine.name;
  const utc = (time: Date): string => `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const when = tick.until ? `ticks from ${utc(at)} to ${utc(tick.until)}` : `tick of ${utc(at)}`;
  return {
    ...{ event: 'missed', topic: 'missed', routine, environment: null, at: tick.until ?? at, causes: [] },
    item: {
      routine,
      title: `${routine} missed its ${when}`,
      detail: `${TICK_REASONS[tick.reason as TickReason]}.\n${tick.detail ?? ''}`,
      path: `/routines?${new URLSearchParams({ schedule: routine })}`,
    },
  };
}

/** The step that a run's error names, as `engine/ending` words it. A failure that the run went on from is another matter. */
function fatalStep(run: { error: string | null }): string | undefined {
  return /^Step "([^"]+)" failed: /.exec(JSON.parse(run.error ?? 'null')?.message ?? '')?.[1];
}

/** A step, and its elements and rounds. */
const within = (step: string) => [{ equals: step }, { startsWith: `${step}[` }];

async function reviewsAt(app: App, run: { id: string; environment: string }, step: string): Promise<Occasion[]> {
  const reviews = await app.database.prisma.review.findMany({
    where: { runId: run.id, closedAt: null, kind: { in: FAILURE_KINDS }, OR: within(step).map((step) => ({ step })) },
    take: MAX_CAUSES_AT_DEPTH,
  });
  const { environment } = run;
  return reviews.map((review) => ({
    event: 'review',
    routine: review.routine,
    environment,
    at: review.createdAt,
    review,
  }));
}

/** Those of the latest child that failed under a step, and of what made it fail. */
async function failuresBelow(app: App, parentId: string, step: string): Promise<Occasion[]> {
  const child = await app.database.prisma.run.findFirst({
    where: { parentId, status: 'failed', OR: within(step).map((parentStep) => ({ parentStep })) },
    orderBy: { id: 'desc' },
    select: RUN_FIELDS,
  });
  if (!child?.endedAt) return [];
  const own: Occasion = { event: 'failed', routine: child.routine, environment: child.environment, at: child.endedAt };
  const fatal = fatalStep(child);
  return fatal ? [own, ...(await reviewsAt(app, child, fatal)), ...(await failuresBelow(app, child.id, fatal))] : [own];
}
