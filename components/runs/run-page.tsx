'use client';

import type { ReactNode } from 'react';
import { Loaded } from '@/components/api/loaded';
import { ShownArtifact } from '@/components/artifacts/artifact-list';
import { LazyGraph } from '@/components/graph/lazy-graph';
import { DraftBadge } from '@/components/publishing/badges';
import { PageHeader } from '@/components/shell/page-header';
import { countHeals, HealCount, STATUSES, StatusBadge } from '@/components/status/status';
import { formatCount, formatSpending } from '@/components/ui/format';
import { useWideScreen } from '@/components/ui/measure';
import { Split, Tabs } from '@/components/ui/panes';
import { useShortcut } from '@/components/ui/shortcuts';
import { NotFound } from '@/components/ui/states';
import { Elapsed } from '@/components/ui/time';
import { fileStepId, fileSteps } from '@/lib/run/elements';
import type { RunState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { Inspector } from './inspector/inspector';
import { LogPane } from './log/log-pane';
import { RunActions } from './run-actions';
import { runPath } from './run-path';
import { select, selectNeighbour, useSelection } from './selection';
import { Timeline } from './timeline/timeline';
import { type Run, useRun } from './use-run';

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useRun(id);
  const run = query.data;
  const parent = run?.origin.parent;
  const notFound = (
    <NotFound title="There is no such run" href="/runs" label="See all runs">
      Its address is wrong, or it was pruned.
    </NotFound>
  );
  return (
    <>
      <title>{`${run ? `${run.origin.routine} · ${STATUSES[run.state.status].label}` : 'Run'} · Routinely`}</title>
      <PageHeader
        parent={
          parent ? { href: runPath(parent.id, parent.step), label: 'Parent run' } : { href: '/runs', label: 'Runs' }
        }
        title={<span className="block truncate max-sm:max-w-44">{run?.origin.routine ?? id}</span>}
        actions={run && <RunActions run={run} />}
      >
        {run?.origin.is_draft && <DraftBadge />}
        {run && <Progress state={run.state} />}
      </PageHeader>
      <Loaded query={query} what="the run" notFound={notFound}>
        {(run) => <RunPanes key={id} run={run} />}
      </Loaded>
      {run && <ShownArtifact runId={id} state={run.state} />}
    </>
  );
}

function Progress({ state }: { state: RunState }): ReactNode {
  const steps = fileSteps(state);
  const ended = steps.filter((step) => hasEnded(step.status)).length;
  return (
    <>
      <div role="status" aria-label="Run status" className="flex">
        <StatusBadge status={state.status} />
      </div>
      <div className="flex items-center gap-3 text-faint text-xs tabular-nums max-md:hidden">
        <HealCount count={[...state.steps.values()].reduce((sum, step) => sum + countHeals(step), 0)} />
        <span>
          {ended < steps.length && `${ended} of `}
          {formatCount(steps.length, 'step')}
        </span>
        {state.startedAt !== undefined && <Elapsed from={state.startedAt} to={state.endedAt} />}
        {(state.costUsd > 0 || state.hasUnknownCost) && (
          <span>{formatSpending(state.costUsd, state.hasUnknownCost)}</span>
        )}
      </div>
    </>
  );
}

function RunPanes({ run }: { run: Run }): ReactNode {
  const { state } = run;
  const selection = useSelection(state);
  const selected = selection.step?.definition.id;
  useShortcut('nextStep', () => selectNeighbour(state, selection, 1));
  useShortcut('previousStep', () => selectNeighbour(state, selection, -1));
  useShortcut('showRun', () => select(undefined));
  const wide = useWideScreen();

  const graph = (
    <LazyGraph
      routine={state.routine}
      states={state.steps}
      runId={run.origin.id}
      selected={selected && fileStepId(selected)}
      onSelect={select}
    />
  );
  const timeline = <Timeline state={state} selection={selection} />;
  const log = <LogPane run={run} selected={selected} />;
  const inspector = <Inspector run={run} selection={selection} />;

  if (!wide) {
    // A short routine leaves its room to the inspector, where a person reads and decides.
    const share = Math.min(42, 20 + 5 * state.routine.steps.length);
    const above = (name: string, content: ReactNode): ReactNode => (
      <Split
        id={`run-${name}`}
        orientation="vertical"
        panes={[
          { name, size: `${share}%`, minSize: 80, content },
          { name: 'inspector', size: `${100 - share}%`, minSize: 120, content: inspector },
        ]}
      />
    );
    return <Tabs panes={{ Timeline: above('timeline', timeline), Graph: above('graph', graph), Log: log }} />;
  }
  const views = (
    <Split
      id="run-rows"
      orientation="vertical"
      panes={[
        { name: 'graph', size: '29%', minSize: 0, content: graph },
        { name: 'timeline', size: '36%', minSize: 32, content: timeline },
        { name: 'log', size: '35%', minSize: 40, content: log },
      ]}
    />
  );
  // A conversation needs more room than a step's details.
  const hasModel = Object.values(state.routine.agents).some(({ kind }) => kind === 'model');
  return (
    <Split
      id={hasModel ? 'run-columns-with-model' : 'run-columns'}
      orientation="horizontal"
      panes={[
        { name: 'views', size: hasModel ? '50%' : '69%', minSize: 400, content: views },
        { name: 'inspector', size: hasModel ? '50%' : '31%', minSize: 300, content: inspector },
      ]}
    />
  );
}
