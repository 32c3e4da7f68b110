import type { TriggerType } from './trigger';

export const OUTCOMES = ['started', 'filtered', 'duplicate', 'ping', 'refused', 'failed', 'loop', 'stale'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a routine's triggers made of a webhook, an event or a run's end. */
export interface Delivery {
  id: string;
  routine: string;
  type: TriggerType;
  /** The event's name, the routine that ended, or what the sender called its webhook. */
  subject: string | null;
  /** The id of the event or of the run that ended, or the one that the sender gave. */
  source_id: string | null;
  outcome: Outcome;
  reason: string | null;
  run: string | null;
  /** Like refusals within an hour are one record. */
  count: number;
  timestamp: string;
}

/** `reason` says why no run started. */
export interface Verdict {
  outcome: Outcome;
  reason?: string;
  run?: string;
}
