import { STATUSES } from '@/components/status/status';
import type { Tone } from '@/components/ui/tone';
import { type Conversation, conversationsOf, subjectOf } from '@/lib/conversation/view';
import type { Heal } from '@/lib/heal/record';
import { isApproval } from '@/lib/review/approval';
import { elementsOf, fileSteps } from '@/lib/run/elements';
import type { Attempt, RunState, StepState } from '@/lib/run/state';
import type { StepStatus } from '@/lib/run/status';
import type { Usage } from '@/lib/run/usage';
import { elementToward } from '../elements/listed';
import type { Span } from './scale';

export type Row = { key: string; step: StepState } & (
  | { kind: 'step'; attempt?: undefined; expandable: boolean; isOpen: boolean }
  | { kind: 'attempt'; attempt: Attempt }
  | { kind: 'heal'; attempt: Attempt; heal: Heal }
  | { kind: 'turn'; attempt: Attempt; name: string; label: string; gist: string; usage: Usage | undefined }
  | { kind: 'ruling'; attempt: Attempt | undefined; ruling: StepState['rulings'][number] }
);

export interface Bar {
  from: number;
  /** Absent while it lasts. */
  to: number | undefined;
  tone: Tone;
  waiting: boolean;
}

/** A step with more elements than this starts folded, so that the steps after it stay in sight. */
const MAX_UNFOLDED = 12;

/** `opened` holds what a person has folded or unfolded. A folded step still shows the way to its selected element. */
export function rowsOf(state: RunState, opened: ReadonlyMap<string, boolean>, selected = ''): Row[] {
  const rows: Row[] = [];
  function add(step: StepState): void {
    const { id } = step.definition;
    const count = step.elements?.count ?? 0;
    const nested = nestedRows(step);
    const isOpen = opened.get(id) ?? count <= MAX_UNFOLDED;
    rows.push({ key: id, kind: 'step', step, expandable: nested.length + count > 0, isOpen });
    if (isOpen) rows.push(...nested);
    const toward = isOpen ? undefined : elementToward(state, step, selected);
    if (toward) add(toward);
    else if (isOpen) elementsOf(state, step).forEach(add);
  }
  fileSteps(state).forEach(add);
  return rows;
}

function nestedRows(step: StepState): Row[] {
  const retried = step.attempts.length > 1 || step.attempts[0]?.heal?.outcome === 'retry';
  const rows = rulingRows(step, undefined);
  for (const attempt of step.attempts) {
    const key = `${step.definition.id}/${attempt.number}`;
    const { heal } = attempt;
    if (retried) rows.push({ key, kind: 'attempt', step, attempt });
    if (attempt.effects.length > 0) rows.push(...turnRows(step, attempt));
    if (heal && 'remedy' in heal) rows.push({ key: `${key}/heal`, kind: 'heal', step, attempt, heal });
    rows.push(...rulingRows(step, attempt));
  }
  return rows;
}

function turnRows(step: StepState, attempt: Attempt): Row[] {
  const turns = conversationsOf(attempt.effects).flatMap((conversation) =>
    conversation.turns.map((turn) => ({ ...turn, label: `${speakersOf(conversation)}turn ${turn.number}` })),
  );
  return turns.flatMap(({ key: name, label, usage, calls, text, error }): Row[] => {
    const doings = calls.map(({ tool, input }) => `${tool} ${subjectOf(input).slice(0, 100)}`);
    const gist = doings.join(', ') || (error ?? text).slice(0, 200).replace(/[*#`]/g, '');
    const key = `${step.definition.id}/${attempt.number}/${name}`;
    // A turn that was taken over from the attempt before has its row there.
    return usage || (error && !attempt.continues)
      ? [{ key, kind: 'turn', step, attempt, name, label, gist, usage }]
      : [];
  });
}

/** A member of a team and a subagent go by their names, and not by where they are stored. */
function speakersOf({ prefix, opening }: Conversation): string {
  return prefix
    .replace(/^member /, '')
    .replace(/tool \d+\.\d+\/$/, () => `${opening?.agent ?? 'subagent'}/`)
    .replaceAll('/', ' › ');
}

/** A step that failed before its call is decided on with no attempt. */
function rulingRows(step: StepState, attempt: Attempt | undefined): Row[] {
  return step.rulings.flatMap((ruling, index): Row[] =>
    ruling.afterAttempt === (attempt?.number ?? 0)
      ? [{ key: `${step.definition.id}/ruling ${index}`, kind: 'ruling', step, attempt, ruling }]
      : [],
  );
}

export function attemptStatus(step: StepState, { endedAt, failure }: Attempt): StepStatus & keyof typeof ATTEMPT_TONES {
  if (endedAt === undefined) return onlyWaits(step) || step.status === 'waiting' ? 'waiting' : 'running';
  return failure ? 'failed' : 'succeeded';
}

function onlyWaits({ definition }: StepState): boolean {
  return isApproval(definition) || definition.agent === 'wait';
}

const ATTEMPT_TONES = { running: 'accent', waiting: 'warn', failed: 'bad', succeeded: 'good' } as const;

export function barsOf(row: Row): Bar[] {
  const { step } = row;
  switch (row.kind) {
    case 'step':
      if (step.elements) return parentBars(step);
      return [
        ...leadingWait(step),
        ...step.attempts.flatMap((attempt) => [...workBars(step, attempt), ...waitAfter(step, attempt)]),
      ];
    case 'attempt':
      return workBars(step, row.attempt);
    case 'heal':
      return waitAfter(step, row.attempt);
    case 'ruling': {
      const from = row.attempt?.endedAt ?? row.ruling.at;
      return from < row.ruling.at ? [{ from, to: row.ruling.at, tone: 'warn', waiting: true }] : [];
    }
    case 'turn':
      return [];
  }
}

/** When any call was at work, with most overlaps joined. Work that goes on has no end. */
export function workSpans({ steps }: RunState): Span[] {
  const work: Span[] = [];
  for (const step of steps.values()) {
    for (const attempt of step.attempts) {
      for (const { from, to = Number.POSITIVE_INFINITY, waiting } of workBars(step, attempt)) {
        if (waiting) continue;
        // Elements start in order, so most of them join the span before.
        const last = work.at(-1);
        if (last && last.from <= from && from <= last.to) last.to = Math.max(last.to, to);
        else work.push({ from, to });
      }
    }
  }
  return work;
}

/** Its elements do the work, so it is drawn as the time that they span. */
function parentBars({ startedAt, endedAt, status }: StepState): Bar[] {
  const { tone } = STATUSES[status];
  return startedAt === undefined ? [] : [{ from: startedAt, to: endedAt, tone, waiting: tone === 'warn' }];
}

/** An attempt, broken where it waited for a person. */
export function workBars(step: StepState, attempt: Attempt): Bar[] {
  const stopped = step.status === 'cancelled' && attempt === step.attempts.at(-1);
  const status = attemptStatus(step, attempt);
  // The work before a pause was work, although the step now waits.
  const tone = stopped ? 'neutral' : ATTEMPT_TONES[status === 'waiting' && !onlyWaits(step) ? 'running' : status];
  const bars: Bar[] = [];
  let from = attempt.startedAt;
  for (const pausedAt of attempt.pausedAt ?? []) {
    const answeredAt = attempt.answers?.find(({ at }) => at >= pausedAt)?.at;
    bars.push({ from, to: pausedAt, tone, waiting: false });
    bars.push({ from: pausedAt, to: answeredAt ?? attempt.endedAt, tone: 'warn', waiting: true });
    if (answeredAt === undefined) return bars;
    from = answeredAt;
  }
  return [...bars, { from, to: attempt.endedAt, tone, waiting: onlyWaits(step) }];
}

/** A step's own `delay_seconds`, before its first call. */
function leadingWait({ startedAt, endedAt, attempts, earlierAttempts }: StepState): Bar[] {
  const to = attempts[earlierAttempts]?.startedAt ?? endedAt;
  return startedAt === undefined || startedAt === to ? [] : [{ from: startedAt, to, tone: 'warn', waiting: true }];
}

function waitAfter(step: StepState, attempt: Attempt): Bar[] {
  if (attempt.endedAt === undefined) return [];
  const next = step.attempts[attempt.number];
  if (attempt.heal?.outcome === 'retry') {
    return [{ from: attempt.endedAt, to: next?.startedAt ?? step.endedAt, tone: 'heal', waiting: true }];
  }
  return !next && step.status === 'needs_review'
    ? [{ from: attempt.endedAt, to: undefined, tone: 'warn', waiting: true }]
    : [];
}
