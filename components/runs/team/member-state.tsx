import { Check, Hand, LoaderCircle, type LucideIcon, Moon, Pause, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import type { StepState } from '@/lib/run/state';
import type { Member } from '@/lib/team/board';
import { memberAt } from '@/lib/team/entry';

const STATES = {
  Working: { icon: LoaderCircle, tone: 'accent' },
  Idle: { icon: Moon, tone: 'neutral' },
  'Waits for a person': { icon: Hand, tone: 'warn' },
  Stopped: { icon: Pause, tone: 'neutral' },
  Done: { icon: Check, tone: 'good' },
  Failed: { icon: X, tone: 'bad' },
} satisfies Record<string, { icon: LucideIcon; tone: Tone }>;

export function stateOf({ name, status }: Member, step: StepState): keyof typeof STATES {
  if (status === 'failed') return 'Failed';
  if (step.status === 'succeeded') return 'Done';
  const pause = step.review?.pause;
  if (pause && 'key' in pause && memberAt(pause.key) === name) return 'Waits for a person';
  if (status === 'idle') return 'Idle';
  return step.status === 'running' ? 'Working' : 'Stopped';
}

export function MemberIcon({ member, step }: { member: Member; step: StepState }): ReactNode {
  const state = stateOf(member, step);
  const { icon: Icon, tone } = STATES[state];
  return (
    <>
      <Icon className={cn('size-3.5 shrink-0', TONE_TEXT[tone], state === 'Working' && 'animate-spin')} />
      <span className="sr-only">{state}: </span>
    </>
  );
}
