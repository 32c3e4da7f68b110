import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { routinePath } from '@/components/routines/routine-path';
import { RoutineSource } from '@/components/routines/routine-source';
import { IconButton } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { withKeys } from '@/components/ui/shortcuts';
import { fileStepId } from '@/lib/run/elements';
import { StepConversation } from '../conversation/step-conversation';
import { hasConversation } from '../conversation/transcript';
import { ElementList } from '../elements/element-list';
import { parentsAround } from '../elements/listed';
import { type Selection, select } from '../selection';
import { hasTeam } from '../team/board-of-step';
import { TeamView } from '../team/team-view';
import type { Run } from '../use-run';
import { HeldNotice } from './placement';
import { RunDetails } from './run-details';
import { StepDetails } from './step-details';

const TABS = [
  { value: 'team', label: 'Team' },
  { value: 'conversation', label: 'Conversation' },
  { value: 'details', label: 'Details' },
  { value: 'yaml', label: 'YAML' },
];

export function Inspector({ run, selection }: { run: Run; selection: Selection }): ReactNode {
  const { step, attempt } = selection;
  const talks = step !== undefined && hasConversation(step);
  const isTeam = step !== undefined && hasTeam(step);
  const tabs = TABS.filter(({ value }) => (talks || value !== 'conversation') && (isTeam || value !== 'team'));
  const wanted = useSearchParam('tab');
  // A command that was repaired opens on its details, where the heal and its diff are.
  const isModel = talks && run.state.routine.agents[step.definition.agent]?.kind === 'model';
  const tab =
    tabs.find(({ value }) => value === wanted)?.value ?? (isTeam ? 'team' : isModel ? 'conversation' : 'details');
  const inFile = step && fileStepId(step.definition.id);
  const designer = routinePath(run.origin.routine) + (inFile ? `?step=${encodeURIComponent(inFile)}` : '');
  const parents = step && tab !== 'yaml' ? parentsAround(run.state, step) : [];
  return (
    <aside aria-label="Inspector" className="flex h-full flex-col">
      <PaneBar>
        <h2 title={step?.definition.id} className="flex min-w-0 flex-1 font-semibold text-sm">
          {inFile && inFile !== step.definition.id ? (
            <>
              <button
                type="button"
                title="Show the whole step"
                onClick={() => select(inFile)}
                className="truncate text-accent hover:underline"
              >
                {inFile}
              </button>
              {step.definition.id.slice(inFile.length)}
            </>
          ) : (
            <span className="truncate">{inFile ?? 'Run'}</span>
          )}
        </h2>
        <Segmented
          label="View"
          value={tab}
          options={tabs}
          onChange={(tab) => setSearchParams({ tab })}
          className="shrink-0"
        />
        {step && (
          <IconButton label={withKeys('Show the whole run', 'showRun')} icon={X} onClick={() => select(undefined)} />
        )}
      </PaneBar>
      <div className="flex max-h-1/2 shrink-0 flex-col">
        {parents.map((parent) => (
          <ElementList key={parent.definition.id} run={run} parent={parent} selection={selection} />
        ))}
      </div>
      {tab === 'yaml' ? (
        <>
          <p className="wrap-anywhere border-b px-4 py-2 text-faint text-xs">
            <span className="font-mono text-muted">{run.snapshot.file}</span> as it was when this run started.{' '}
            <Link href={designer} className="text-accent hover:underline">
              Open in the designer
            </Link>
          </p>
          <RoutineSource source={run.snapshot.source} step={step?.definition} />
        </>
      ) : tab === 'team' && step ? (
        <TeamView key={step.definition.id} run={run} step={step} />
      ) : tab === 'conversation' && step ? (
        <StepConversation key={step.definition.id} run={run} step={step} />
      ) : (
        <div key={step?.definition.id} className="min-h-0 flex-1 space-y-4 overflow-auto p-4">
          <HeldNotice run={run} />
          {step ? <StepDetails run={run} step={step} attemptNumber={attempt} /> : <RunDetails run={run} />}
        </div>
      )}
    </aside>
  );
}
