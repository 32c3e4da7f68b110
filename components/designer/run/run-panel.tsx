import { ArrowUpRight, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Loaded } from '@/components/api/loaded';
import { DraftBadge } from '@/components/publishing/badges';
import { guttersOf, LogTailView } from '@/components/runs/log/log-pane';
import { useLogTail } from '@/components/runs/log/queries';
import { CancelRun } from '@/components/runs/run-actions';
import { firstTrouble } from '@/components/runs/selection';
import type { Run } from '@/components/runs/use-run';
import { StatusBadge } from '@/components/status/status';
import { buttonClass, IconButton } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { useWideScreen } from '@/components/ui/measure';
import { Split } from '@/components/ui/panes';
import { scrollable } from '@/components/ui/scrollable';
import { setSearchParams } from '@/components/ui/search-params';
import { Elapsed } from '@/components/ui/time';
import { fileStepId } from '@/lib/run/elements';
import { hasEnded } from '@/lib/run/status';
import { useDocument, useDocumentState } from '../document/context';
import type { RoutineDocument } from '../document/state';
import { RunValues } from './run-values';
import { useWatchedRun } from './watched-run';

/** The watched run's state and controls, which stay in sight while its log is closed. */
export function RunSummary(): ReactNode {
  const run = useWatchedRun().data;
  useJumpToFailure(run);
  return (
    <div className="ml-auto flex items-center gap-2">
      {run && (
        <>
          {run.origin.is_draft && <DraftBadge />}
          <div role="status" aria-label="Run status" className="flex">
            <StatusBadge status={run.state.status} />
          </div>
          <span className="@max-xl:hidden text-faint tabular-nums">
            {run.state.startedAt !== undefined && <Elapsed from={run.state.startedAt} to={run.state.endedAt} />}
          </span>
          {!hasEnded(run.state.status) && <CancelRun run={run} />}
          <Link href={`/runs/${run.origin.id}`} className={buttonClass('ghost')}>
            Open the run <ArrowUpRight className="size-3.5" />
          </Link>
        </>
      )}
      <IconButton
        label="Stop showing this run"
        icon={X}
        onClick={() => setSearchParams({ run: undefined, panel: undefined })}
      />
    </div>
  );
}

function revealStep(document: RoutineDocument, id: string): void {
  const draft = document.getState().good?.analysis.graph.byId.get(fileStepId(id))?.draft;
  if (draft?.id) document.reveal(draft.id.range);
}

function useJumpToFailure(run: Run | undefined): void {
  const document = useDocument();
  const failed = run?.state.status === 'failed' ? firstTrouble(run.state)?.definition.id : undefined;
  const jump = useEffectEvent((id: string) => {
    // A run can fail long after it began, and must not move the cursor under a person who has gone on writing.
    if (document.getState().text === run?.snapshot.source) revealStep(document, id);
  });
  useEffect(() => {
    if (failed !== undefined) jump(failed);
  }, [failed, run?.origin.id]);
}

export function RunPanel(): ReactNode {
  return (
    <Loaded query={useWatchedRun()} what="the run" skeletonRows={3}>
      {(run) => <RunLog key={run.origin.id} run={run} />}
    </Loaded>
  );
}

function RunLog({ run }: { run: Run }): ReactNode {
  const document = useDocument();
  const isOutdated = useDocumentState((state) => state.text !== run.snapshot.source);
  const scope = { id: run.origin.id, step: undefined };
  const tail = useLogTail(scope);
  const trouble = firstTrouble(run.state);
  const error = trouble?.error ?? run.state.error;
  const isWide = useWideScreen();
  const log = (
    <section aria-label="Log" className="relative flex h-full flex-col overflow-hidden bg-sunken">
      <LogTailView run={run} scope={scope} tail={tail} gutters={guttersOf(run, tail.data)} />
    </section>
  );
  return (
    <>
      {error && (
        <p
          role="alert"
          ref={scrollable}
          className="wrap-anywhere max-h-16 shrink-0 overflow-auto border-b bg-bad/5 px-4 py-1.5 text-xs"
        >
          {trouble && (
            <button
              type="button"
              title="Show this step"
              className="mr-2 font-medium text-bad hover:underline"
              onClick={() => revealStep(document, trouble.definition.id)}
            >
              {trouble.definition.id}
            </button>
          )}
          {error.message}
        </p>
      )}
      {isOutdated && (
        <p className="shrink-0 border-b px-4 py-1 text-faint text-xs">The routine has changed since this run began.</p>
      )}
      <div className="min-h-0 flex-1">
        <Split
          id="designer-run"
          orientation="horizontal"
          panes={[
            { name: 'log', size: '67%', minSize: 200, content: log },
            ...(isWide ? [{ name: 'values', size: '33%', minSize: 160, content: <RunValues run={run} /> }] : []),
          ]}
        />
      </div>
    </>
  );
}
