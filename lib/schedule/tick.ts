import type { RunStatus } from '@/lib/run/status';
import type { Schedule, Timing } from './schedule';

/** `starting` lasts from when a server takes the tick until its run exists. */
export type TickOutcome = 'starting' | 'ran' | 'skipped' | 'missed';

export const TICK_REASONS = {
  down: 'No server was running',
  overlap: 'An earlier run had not ended',
  paused: 'The schedule was paused',
  errors: 'The routine had errors',
  setup: 'A secret or a setting was missing',
  removed: 'The schedule was removed',
} as const;

export type TickReason = keyof typeof TICK_REASONS;

export interface TickReport {
  at: string;
  /** Set when it stands for every tick from `at` to this one. */
  until: string | null;
  outcome: TickOutcome;
  /** `down` on a tick that ran means that it ran late. */
  reason: TickReason | null;
  detail: string | null;
  /** The run that it started or, with `overlap`, the one that held it back. */
  run_id: string | null;
  run_status: RunStatus | null;
}

export interface ScheduleReport extends Timing {
  routine: string;
  words: string;
  overlap: Schedule['overlap'];
  catch_up: Schedule['catchUp'];
  /** Also while it is paused. */
  next: string[];
  paused: { at: string; by: string } | null;
  /** The schedule is then that of the last sound text, and its ticks are skipped. */
  has_errors: boolean;
  last_tick: TickReport | null;
}

export function explainTick({ outcome, reason }: Pick<TickReport, 'outcome' | 'reason'>): string {
  if (reason === null) return '';
  return outcome === 'ran' || outcome === 'starting' ? 'Late, as no server was running' : TICK_REASONS[reason];
}
