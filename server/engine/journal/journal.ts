import type { HealFact } from '@/lib/heal/facts';
import type { Json } from '@/lib/json';
import type { Decision } from '@/lib/review/decision';
import type { ChildNews } from '@/lib/run/children';
import type { RunEvent } from '@/lib/run/events';
import type { StepError } from '@/lib/run/failure';
import type { LogLine } from '@/lib/run/log';
import type { RunState } from '@/lib/run/state';
import type { RunStatus } from '@/lib/run/status';
import type { Credentials, VaultContents } from '@/server/platform/secrets/vault';

/** What outsiders leave in a run's inbox. */
export type Message =
  /** With `replacedBy` it comes from a newer run, and never counts as a second cancel. */
  | { type: 'cancel'; by: string; replacedBy?: string }
  /** `seconds` is the time that a child's caller has left for it. */
  | { type: 'resume'; from: string[]; by: string; credentials?: Credentials; seconds?: number }
  | ChildMessage
  | SignalMessage
  | DecisionMessage;

export interface ChildMessage {
  type: 'child';
  step: string;
  news: ChildNews;
}

/** A message from one run to its parent or its child. */
export interface Letter {
  to: string;
  message: Message;
}

/** Ends `context.wait(key)` in the step's call. It is dropped if no call is under way, or one has come under that key. */
export interface SignalMessage {
  type: 'signal';
  step: string;
  key: string;
  value: Json;
}

/** Already checked against the contracts. Its secrets are real. */
export interface DecisionMessage {
  type: 'decide';
  /** `approvers` are all who approved, where that took more than the sender. */
  decisions: { step: string; decision: Decision; approvers?: string[] }[];
  by: string;
  comment?: string;
  ticket: string;
  /** How many of the run's events the sender had read. */
  seen: number;
  credentials?: Credentials;
}

export type NewLine = Omit<LogLine, 'number'>;

/** What lists show of a run, as it stands after an entry. */
export interface Progress {
  status: RunStatus;
  startedAt?: number;
  endedAt?: number;
  costUsd: number | null;
  healCount: number;
  error?: StepError;
}

/** Committed whole or not at all. Its events and lines hold references in the place of secrets. */
export interface Entry {
  events: RunEvent[];
  lines: NewLine[];
  progress: Progress;
  /** Delivered with the rest, so each letter arrives exactly once. */
  mail: Letter[];
  /** What the events changed for the analytics. */
  heals: HealFact[];
  /** Present when the run has met a new secret since the last entry. */
  vault?: VaultContents;
  /** Ends the claim, but only if the inbox holds no more than `inboxRead` messages. */
  settle?: { inboxRead: number; wakeAt?: number };
}

/** One run's storage, as the holder of its claim sees it. */
export interface Journal {
  /** Whether a run can be put down and picked up later. If not, timers are waited out and nobody can be asked. */
  canPark: boolean;
  /** False when `settle` was refused, and nothing was written. Throws `ClaimLost`. */
  write(entry: Entry): Promise<boolean>;
  /** Hears of the events of each entry that was written. The state may have moved on since. */
  committed?(state: RunState, events: RunEvent[]): void;
  readInbox(after: number): Promise<Message[]>;
  /** The run was put down, so a write that waits for the database may give up. */
  close?(): void;
}

export class ClaimLost extends Error {
  constructor() {
    super('another worker has taken the run over');
  }
}
