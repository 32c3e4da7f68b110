import type { Json } from '@/lib/json';
import type { RunEvent } from '@/lib/run/events';
import type { Effect, Evidence } from './evidence';
import { hasEffect } from './routines';

const JUST_BEFORE_MS = 2_000;

/** What the record and the stored history each say of one step of one run. */
export interface StepCase {
  /** For messages. */
  name: string;
  run: string;
  step: string;
  effects: Effect[];
  /** When each call was recorded as starting. */
  starts: number[];
  /** Claims of the run while a call was under way. A safe call is then made again, with no second start. */
  handovers: number;
  /** Calls that the sink refused before they had any effect. */
  refusals: number;
  /** Retries that the person did order. */
  retries: number;
  /** Set once it has an output. */
  finish?: { receipt: Json | undefined; at: number; starts: number };
}

export function stepCases({ runs, effects, retried }: Evidence): StepCase[] {
  const cases = new Map<string, StepCase>();
  function caseOf(run: string, step: string): StepCase {
    const name = `step ${step} of run ${run}`;
    const found = cases.get(name) ?? {
      name,
      run,
      step,
      effects: [],
      starts: [],
      handovers: 0,
      refusals: 0,
      retries: 0,
    };
    cases.set(name, found);
    return found;
  }

  for (const effect of effects) caseOf(effect.run, effect.step).effects.push(effect);
  for (const { id, events } of runs) {
    const underWay = new Set<StepCase>();
    for (const event of events) {
      if (event.type === 'run.claimed') for (const step of underWay) step.handovers++;
      if (!('step' in event && hasEffect(event.step))) continue;
      const step = caseOf(id, event.step);
      if (event.type === 'call.started') underWay.add(step);
      if (event.type === 'call.ended') underWay.delete(step);
      note(step, event);
    }
  }
  return [...cases.values()];

  function note(step: StepCase, event: RunEvent): void {
    if (event.type === 'call.started') step.starts.push(event.at);
    if (event.type === 'call.ended' && event.failure?.status === 503) step.refusals++;
    if (event.type === 'step.decided' && event.ruling.action === 'retry') {
      if (retried.includes(event.ruling.review ?? '')) step.retries++;
    }
    const output = outputIn(event) as { body?: Json; stdout?: Json } | undefined;
    if (output) step.finish ??= { receipt: output.body ?? output.stdout, at: event.at, starts: step.starts.length };
  }
}

function outputIn(event: RunEvent): Json | undefined {
  if (event.type === 'call.ended' && !event.failure) return event.output;
  return event.type === 'step.decided' ? event.ruling.output : undefined;
}

/** A command's clock has finer steps than an event's. */
export function afterFinish({ effects, finish }: StepCase): Effect[] {
  return effects.filter(({ at }) => finish && Math.floor(at) > finish.at);
}

/**
 * No lease can stop a process that freezes between its last look at the lease and the call. That is taken to be so only
 * if the call's start was committed just before the freeze, had no effect then, and the late effect came after the waking.
 */
export function wasCaughtMidCall(step: StepCase, { faults, writes }: Evidence): boolean {
  const [late] = afterFinish(step);
  if (!late) return false;
  return faults.some(({ victim, at: frozenAt, until: wokenAt = Number.POSITIVE_INFINITY }) => {
    const start = step.starts.find((at) => at < frozenAt && at > frozenAt - JUST_BEFORE_MS);
    if (start === undefined || late.at < wokenAt) return false;
    const isBetween = ({ at }: { at: number }): boolean => at >= start && at < frozenAt;
    const commits = writes.filter(({ run, by }) => run === step.run && by === victim);
    return commits.some(isBetween) && !step.effects.some(isBetween);
  });
}
