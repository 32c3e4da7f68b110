import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { runPath } from '@/components/runs/run-path';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { TimeAgo } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { type Replay, type ReplayedRun, VERDICTS, type Verdict } from '@/lib/replay/replay';
import type { StepStatus } from '@/lib/run/status';
import { Differences } from './differences';

const GROUPS: Record<Verdict, { label: string; tone: Tone }> = {
  breaks: { label: 'Would break', tone: 'bad' },
  path: { label: 'Would take another path', tone: 'warn' },
  outputs: { label: 'Would give other outputs', tone: 'warn' },
  unknown: { label: 'Unknown', tone: 'neutral' },
  same: { label: 'Would be the same', tone: 'good' },
};

interface ReplayResultsProps {
  replay: Replay;
  /** In the designer: shows the step in the draft. */
  onShowStep?: (step: string) => void;
}

/** The runs by verdict, the gravest first. */
export function ReplayResults({ replay: { runs, counts }, onShowStep }: ReplayResultsProps): ReactNode {
  return (
    <div className="relative divide-y">
      {VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) => (
        <details key={verdict} open={verdict !== 'same'} className="group">
          <summary className="flex h-8 cursor-pointer list-none items-center gap-2 px-3 -outline-offset-2 hover:bg-hover">
            <ChevronRight className="size-3.5 text-faint transition-transform group-open:rotate-90" />
            <span className="font-medium">{GROUPS[verdict].label}</span>
            <Badge tone={GROUPS[verdict].tone}>{formatCount(counts[verdict], 'run')}</Badge>
          </summary>
          <ul aria-label={GROUPS[verdict].label} className="space-y-2.5 pt-0.5 pr-3 pb-3 pl-8.5">
            {runs
              .filter((run) => run.verdict === verdict)
              .map((run) => (
                <RunRow key={run.id} run={run} onShowStep={onShowStep} />
              ))}
          </ul>
        </details>
      ))}
    </div>
  );
}

const LINK = 'wrap-anywhere text-accent hover:underline';

const statusWord = (status: StepStatus | null): string | null => status && STATUSES[status].label.toLowerCase();

function RunRow({ run, onShowStep }: { run: ReplayedRun } & Pick<ReplayResultsProps, 'onShowStep'>): ReactNode {
  const { id, status, version, step, reason, path, outputs } = run;
  // A step of a called routine is found under the step that calls it.
  const own = step?.split('/')[0];
  const isInRun = !path.some((change) => change.step === own && change.before === null);
  const rows = [
    ...path.map(({ step, before, after }) => ({ name: step, a: statusWord(before), b: statusWord(after) })),
    ...outputs.map(({ path, a, b }) => ({ name: `output ${path}`, a, b })),
  ];
  return (
    <li className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 text-faint text-xs">
        <StatusIcon status={status} />
        <span className="sr-only">{STATUSES[status].label}</span>
        <Link href={runPath(id, isInRun ? own : undefined)} className={`${LINK} font-mono`}>
          {id}
        </Link>
        {version !== null && <span>v{version}</span>}
        <TimeAgo at={run.created_at} />
        {own && (
          <span>
            at{' '}
            {onShowStep ? (
              <button type="button" title="Show this step" className={LINK} onClick={() => onShowStep(own)}>
                {step}
              </button>
            ) : (
              <span className="wrap-anywhere text-ink">{step}</span>
            )}
          </span>
        )}
      </div>
      {reason && <p className="wrap-anywhere">{reason}</p>}
      {rows.length > 0 && <Differences headings={['In the run', 'With the draft']} rows={rows} />}
    </li>
  );
}
