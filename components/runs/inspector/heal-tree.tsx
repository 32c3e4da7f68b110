import { BookOpen, HeartPulse, Stethoscope } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useMemo } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import type { Tone } from '@/components/ui/tone';
import type { Heal } from '@/lib/heal/record';
import { type HealEnding, type Leaf, type Phase, type StoryStep, storyOf } from '@/lib/heal/story';
import type { Attempt } from '@/lib/run/state';

const HealDiff = dynamic(() => import('./heal-diff').then((module) => module.HealDiff), { ssr: false });
const Markdown = dynamic(() => import('@/components/ui/markdown').then((module) => module.Markdown), { ssr: false });

interface HealProps {
  step: StoryStep;
  attempt: Attempt;
  heal: Heal;
}

const ENDINGS: Record<HealEnding, { label: string; tone: Tone }> = {
  repairing: { label: 'Repairing', tone: 'accent' },
  retrying: { label: 'Retrying', tone: 'accent' },
  healed: { label: 'Healed', tone: 'good' },
  'not-enough': { label: 'Not enough', tone: 'neutral' },
  waiting: { label: 'Asking', tone: 'warn' },
  proposed: { label: 'Proposed', tone: 'warn' },
  observed: { label: 'Observed', tone: 'neutral' },
  'not-healed': { label: 'Not healed', tone: 'neutral' },
};

function useStory({ step, attempt, heal }: HealProps): ReturnType<typeof storyOf> {
  return useMemo(() => storyOf(step, attempt, heal), [step, attempt, heal]);
}

export function HealOutcome(props: HealProps): ReactNode {
  const { label, tone } = ENDINGS[useStory(props).ending];
  return <Badge tone={tone}>{label}</Badge>;
}

export function HealTree(props: HealProps): ReactNode {
  const { attempt, heal } = props;
  const { phases, ending } = useStory(props);
  const Icon = 'remedy' in heal ? HeartPulse : Stethoscope;
  return (
    <section aria-label="Heal" className="overflow-hidden rounded-lg border border-heal/25">
      <div className="flex items-center gap-2 border-heal/15 border-b bg-heal/6 px-3 py-2">
        <Icon className="size-3.5 shrink-0 text-heal" />
        <h3 className="flex-1 font-medium">
          {'remedy' in heal ? 'Heal' : 'Diagnosis'}{' '}
          <span className="font-normal text-muted">of attempt {attempt.number}</span>
        </h3>
        <Badge tone={ENDINGS[ending].tone}>{ENDINGS[ending].label}</Badge>
      </div>
      <ol className="p-3 text-xs">
        {phases.map((phase) => (
          <Branch key={phase.name} phase={phase}>
            {phase.name === 'DIAGNOSE' && heal.errorType !== 'unknown' && (
              <Link
                href={`/knowledge?type=${encodeURIComponent(heal.errorType)}`}
                className="flex w-fit items-center gap-1 text-accent hover:underline"
              >
                <BookOpen className="size-3" />
                Read the article
              </Link>
            )}
          </Branch>
        ))}
      </ol>
    </section>
  );
}

function Branch({
  phase: { name, summary, leaves, diff },
  children,
}: {
  phase: Phase;
  children: ReactNode;
}): ReactNode {
  const isPatch = leaves.every(({ kind }) => kind === 'added' || kind === 'removed');
  return (
    <li className="group relative flex flex-col gap-1.5 pb-3 pl-4 last:pb-0">
      <span aria-hidden className="absolute top-2 -bottom-2 left-[3px] w-px bg-heal/25 group-last:hidden" />
      <span aria-hidden className="absolute top-[5px] left-0 size-[7px] rounded-full bg-heal" />
      <p className="wrap-anywhere">
        <span className="mr-1 font-medium font-mono text-2xs text-heal">{name}</span>{' '}
        <span className="font-medium">{summary}</span>
      </p>
      {leaves.length > 0 && (isPatch ? <Changes lines={leaves} /> : <Findings leaves={leaves} />)}
      {diff && <HealDiff diff={diff} />}
      {children}
    </li>
  );
}

const QUOTED = new Set<Leaf['kind']>(['evidence', 'field', 'rule']);

function Findings({ leaves }: { leaves: Leaf[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[3.5rem_minmax(0,1fr)] gap-x-2 gap-y-1">
      {leaves.map(({ kind, text }, index) => (
        <div key={index} className="contents">
          <dt className="text-faint capitalize">{kind}</dt>
          <dd
            className={cn(
              'wrap-anywhere text-muted',
              kind === 'agent' ? 'space-y-1.5 [&_:is(h3,h4)]:pt-0 [&_h3]:text-xs' : 'whitespace-pre-wrap',
              QUOTED.has(kind) && 'font-mono text-2xs',
              kind === 'error' && 'line-clamp-3',
            )}
          >
            {kind === 'agent' ? <Markdown text={text} /> : text}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Changes({ lines }: { lines: Leaf[] }): ReactNode {
  return (
    <figure aria-label="Patch" className="wrap-anywhere overflow-hidden rounded-md border font-mono leading-5">
      {lines.map(({ kind, text }, index) => {
        const [Tag, sign, tone] =
          kind === 'removed' ? (['del', '−', 'text-bad'] as const) : (['ins', '+', 'text-good'] as const);
        return (
          <Tag key={index} className={cn('flex gap-2 whitespace-pre-wrap bg-current/8 px-2 no-underline', tone)}>
            <span className="shrink-0 select-none">{sign}</span>
            <span className="min-w-0">{text}</span>
          </Tag>
        );
      })}
    </figure>
  );
}
