import {
  Check,
  CircleAlert,
  CircleX,
  Coins,
  FileInput,
  GitPullRequestArrow,
  HeartPulse,
  Lightbulb,
  type LucideIcon,
  Pencil,
  RotateCw,
  SkipForward,
  UserCheck,
  Wrench,
  X,
} from 'lucide-react';
import type { Shortcut } from '@/components/ui/shortcuts';
import type { Tone } from '@/components/ui/tone';
import type { DecisionAction } from '@/lib/review/decision';
import type { ReviewKind, ReviewOutcome, ReviewSummary } from '@/lib/review/review';
import type { Pause } from '@/lib/run/pause';

export const KINDS: Record<ReviewKind, { label: string; plural: string; icon: LucideIcon; tone: Tone }> = {
  approval: { label: 'Approval', plural: 'Approvals', icon: UserCheck, tone: 'warn' },
  tool: { label: 'Tool call', plural: 'Tool calls', icon: Wrench, tone: 'warn' },
  budget: { label: 'Budget', plural: 'Budgets', icon: Coins, tone: 'warn' },
  heal: { label: 'Patch', plural: 'Patches', icon: HeartPulse, tone: 'heal' },
  failure: { label: 'Failure', plural: 'Failures', icon: CircleAlert, tone: 'bad' },
  publish: { label: 'Publish request', plural: 'Publish requests', icon: GitPullRequestArrow, tone: 'accent' },
  suggestion: { label: 'Suggestion', plural: 'Suggestions', icon: Lightbulb, tone: 'accent' },
};

export const ACTIONS: Record<DecisionAction, { label: string; icon: LucideIcon; shortcut: Shortcut }> = {
  approve: { label: 'Approve', icon: Check, shortcut: 'accept' },
  accept: { label: 'Accept', icon: Check, shortcut: 'accept' },
  reject: { label: 'Reject', icon: X, shortcut: 'reject' },
  retry: { label: 'Retry', icon: RotateCw, shortcut: 'retry' },
  edit: { label: 'Edit and retry', icon: Pencil, shortcut: 'editInputs' },
  supply: { label: 'Supply output', icon: FileInput, shortcut: 'supply' },
  skip: { label: 'Skip', icon: SkipForward, shortcut: 'skip' },
  fail: { label: 'Fail', icon: CircleX, shortcut: 'fail' },
};

export const OUTCOMES: Record<ReviewOutcome, string> = {
  approve: 'Approved',
  accept: 'Accepted',
  reject: 'Rejected',
  retry: 'Retried',
  edit: 'Edited and retried',
  supply: 'Output supplied',
  skip: 'Skipped',
  fail: 'Marked as failed',
  cancelled: 'Run cancelled',
  resumed: 'Run resumed',
  expired: 'Expired',
  withdrawn: 'Withdrawn',
  lapsed: 'Lapsed',
};

/** Where a decision is about a call within the step, or about the run's budget: its button, and its outcome. */
const ON_PAUSES: Record<Pause['type'], Partial<Record<ReviewOutcome, [label: string, outcome: string]>>> = {
  tool: { approve: ['Approve', 'Tool call approved'], reject: ['Reject', 'Tool call rejected'] },
  budget: { approve: ['Raise the budget', 'Budget raised'], reject: ['Stop here', 'Budget not raised'] },
  'cut-off': {
    retry: ['Run it again', 'Call run again'],
    skip: ['Go on without it', 'Call left out'],
    fail: ['Fail the step', 'Marked as failed'],
  },
};

export function actionLabel(action: DecisionAction, pause: Pause['type'] | undefined): string {
  return (pause && ON_PAUSES[pause][action]?.[0]) ?? ACTIONS[action].label;
}

export function outcomeLabel(outcome: ReviewOutcome, pause: Pause['type'] | undefined): string {
  return (pause && ON_PAUSES[pause][outcome]?.[1]) ?? OUTCOMES[outcome];
}

/** The title of a failure or a patch says why it came to a person, which is alike for many. This says what happened. */
export function headlineOf({ kind, step, title, error_type }: ReviewSummary): string {
  if (kind === 'heal') return `${step} has a patch for ${error_type === 'unknown' ? 'an unknown error' : error_type}`;
  if (kind !== 'failure') return title;
  return error_type === 'outcome.unknown' ? `${step} was cut off` : `${step} failed with ${error_type}`;
}

export function reviewPath(id: string): string {
  return `/reviews?id=${encodeURIComponent(id)}`;
}
