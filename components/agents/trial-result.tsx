import { ArrowRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Loaded } from '@/components/api/loaded';
import { ErrorNotice } from '@/components/runs/inspector/error-notice';
import { Value } from '@/components/runs/inspector/values';
import { type Run, useRun } from '@/components/runs/use-run';
import { HealCount, StatusBadge } from '@/components/status/status';
import { buttonClass } from '@/components/ui/button';
import { formatCost } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Elapsed } from '@/components/ui/time';
import { costOf } from '@/lib/run/report';
import { outputOf } from '@/lib/run/state';

export function TrialResult({ id }: { id: string }): ReactNode {
  return (
    <section aria-label="Result" className="scroll-mb-8 space-y-3 border-t pt-4">
      <Loaded query={useRun(id)} what="the run" skeletonRows={2}>
        {(run) => <Outcome run={run} />}
      </Loaded>
    </section>
  );
}

function Outcome({ run: { origin, state } }: { run: Run }): ReactNode {
  const [step] = state.steps.values();
  const output = step && outputOf(step);
  const head = useRef<HTMLDivElement>(null);
  const isSettled = state.endedAt !== undefined;
  // Under a long form, the answer would arrive out of sight.
  useEffect(() => {
    (isSettled ? head.current?.parentElement : head.current)?.scrollIntoView({ block: 'nearest' });
  }, [isSettled]);
  const error = step?.error ?? state.error;
  return (
    <>
      <div ref={head} className="flex items-center gap-3 text-faint text-xs tabular-nums">
        <span role="status" aria-label="Run status" className="flex">
          <StatusBadge status={state.status} />
        </span>
        <HealCount count={state.healCount} />
        {state.startedAt !== undefined && <Elapsed from={state.startedAt} to={state.endedAt} />}
        {costOf(state) !== 0 && formatCost(costOf(state))}
        <Link href={`/runs/${origin.id}`} className={buttonClass('ghost', 'ml-auto')}>
          Open the run <ArrowRight className="size-3.5" />
        </Link>
      </div>
      {error && <ErrorNotice type={error.type} message={error.message} />}
      {output !== undefined && <Value title="Output" runId={origin.id} value={output} />}
    </>
  );
}
