import type { ValueChange } from '@/lib/run/compare';
import type { StepError } from '@/lib/run/failure';
import type { RunEnding, StepStatus } from '@/lib/run/status';
import { formatCount } from '@/lib/words';

// A draft against past runs, as pages and scripts see it.

export const DEFAULT_REPLAYED_RUNS = 20;
export const MAX_REPLAYED_RUNS = 200;

/** The gravest first. */
export const VERDICTS = ['breaks', 'path', 'outputs', 'unknown', 'same'] as const;

export type Verdict = (typeof VERDICTS)[number];

export const VERDICT_WORDS: Record<Verdict, string> = {
  breaks: 'breaks',
  path: 'another path',
  outputs: 'other outputs',
  unknown: 'unknown',
  same: 'same',
};

/** Null where the routine has no such step. */
export interface PathChange {
  step: string;
  before: StepStatus | null;
  after: StepStatus | null;
}

export interface ReplayedRun {
  id: string;
  created_at: string;
  version: number | null;
  /** How it really ended. */
  status: RunEnding;
  verdict: Verdict;
  /** Where it breaks, first turns off, or can no longer be followed. `child/step` is in a called routine. */
  step: string | null;
  /** One sentence. Null when it is the same, and for a viewer. */
  reason: string | null;
  /** Of a run that breaks. */
  error: StepError | null;
  path: PathChange[];
  /** `a` is what the run gave, and `b` what the draft gives. */
  outputs: ValueChange[];
}

export interface Replay {
  routine: string;
  /** Newest first. */
  runs: ReplayedRun[];
  counts: Record<Verdict, number>;
}

/** A stored run as a test. */
export interface RunTest {
  routine: string;
  /** The routine's test file, relative to the project. */
  file: string;
  name: string;
  /** A test file with only this test. */
  text: string;
  /** Whether it was added to `file`. */
  isSaved: boolean;
  /** Why it fails on the routine as it is now, which happens when that has changed since the run. Empty if it passes. */
  failures: string[];
}

export function summaryOf({ runs, counts }: Replay): string {
  if (runs.length === 0) return 'It has no finished run to replay.';
  const words = { ...VERDICT_WORDS, breaks: 'would break', path: 'on another path', outputs: 'with other outputs' };
  const parts = VERDICTS.filter((verdict) => counts[verdict] > 0).map((each) => `${counts[each]} ${words[each]}`);
  return `${formatCount(runs.length, 'run')} replayed: ${parts.join(', ')}.`;
}
