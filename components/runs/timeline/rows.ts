import type { Tone } from '@/components/ui/tone';
import { conversationsOf, subjectOf } from '@/lib/conversation/view';
import type { Heal } from '@/lib/heal/record';
import { isApproval } from '@/lib/review/approval';
import type { Attempt, StepState } from '@/lib/run/state';
import type { StepStatus } from '@/lib/run/status';
import type { Usage } from '@/lib/run/usage';

export type Row = { key: string; step: StepState } & (
  | { kind: 'step'; attempt?: undefined; expandable: boolean }
  | { kind: 'attempt'; attempt: Attempt }
  | { kind: 'heal'; attempt: Attempt; heal: Heal }
  | { kind: 'turn'; attempt: Attempt; name: string; gist: string; usage: Usage | undefined }
  | { kind: 'ruling'; attempt: Attempt | undefined; ruling: StepState['rulings'][number] }
);

export interface Bar {
  from: number;
  /** Absent while it lasts. */
  to: number | undefined;
  tone: Tone;
  waiting: boolean;
}

export function rowsOf(steps: Iterable<StepState>, collapsed: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  for (const step of steps) {
    const { id } = step.definition;
    const nested = nestedRows(step);
    rows.push({ key: id, kind: 'step', step, expandable: nested.length > 0 });
    if (!collapsed.has(id)) rows.push(...nested);
  }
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
  const turns = conversationsOf(attempt.effects).flatMap((conversation) => conversation.turns);
  return turns.flatMap(({ key: name, usage, calls, text, error }): Row[] => {
    const doings = calls.map(({ tool, input }) => `${tool} ${subjectOf(input).slice(0, 100)}`);
    const gist = doings.join(', ') || (error ?? text).slice(0, 200).replace(/[*#`]/g, '');
    const key = `${step.definition.id}/${attempt.number}/${name}`;
    // A turn that was taken over from the attempt before has its row there.
    return usage || (error && !attempt.continues) ? [{ key, kind: 'turn', step, attempt, name, gist, usage }] : [];
  });
}

/** A step that failed before its call is decided on with no attempt. */
function rulingRows(step: StepState, attempt: Attempt | undefined): Row[] {
  return step.rulings.flatMap((ruling, index): Row[] =>
    ruling.afterAttempt === (attempt?.number ?? 0)
      ? [{ key: `${step.definition.id}/ruling ${index}`, kind: 'ruling', step, attempt, ruling }]
      : [],
  );
}

export function attemptStatus(
  { definition }: StepState,
  { endedAt, failure }: Attempt,
): StepStatus & keyof typeof ATTEMPT_TONES {
  if (endedAt === undefined) return isApproval(definition) ? 'waiting' : 'running';
  return failure ? 'failed' : 'succeeded';
}

const ATTEMPT_TONES = { running: 'accent', waiting: 'warn', failed: 'bad', succeeded: 'good' } as const;

export function barsOf(row: Row): Bar[] {
  const { step } = row;
  switch (row.kind) {
    case 'step':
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

/** An attempt, broken where it waited for a person. */
export function workBars(step: StepState, attempt: Attempt): Bar[] {
  const stopped = step.status === 'cancelled' && attempt === step.attempts.at(-1);
  const tone = stopped ? 'neutral' : ATTEMPT_TONES[attemptStatus(step, attempt)];
  const bars: Bar[] = [];
  let from = attempt.startedAt;
  for (const pausedAt of attempt.pausedAt ?? []) {
    const answeredAt = attempt.answers?.find(({ at }) => at >= pausedAt)?.at;
    bars.push({ from, to: pausedAt, tone, waiting: false });
    bars.push({ from: pausedAt, to: answeredAt ?? attempt.endedAt, tone: 'warn', waiting: true });
    if (answeredAt === undefined) return bars;
    from = answeredAt;
  }
  return [...bars, { from, to: attempt.endedAt, tone, waiting: isApproval(step.definition) }];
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
