import { X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { routinePath } from '@/components/routines/routine-path';
import { RoutineSource } from '@/components/routines/routine-source';
import { IconButton } from '@/components/ui/button';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { withKeys } from '@/components/ui/shortcuts';
import { StepConversation } from '../conversation/step-conversation';
import { hasConversation } from '../conversation/transcript';
import { type Selection, select } from '../selection';
import type { Run } from '../use-run';
import { RunDetails } from './run-details';
import { StepDetails } from './step-details';

const TABS = [
  { value: 'conversation', label: 'Conversation' },
  { value: 'details', label: 'Details' },
  { value: 'yaml', label: 'YAML' },
];

export function Inspector({ run, selection }: { run: Run; selection: Selection }): ReactNode {
  const { step, attempt } = selection;
  const talks = step !== undefined && hasConversation(step);
  const tabs = TABS.filter(({ value }) => talks || value !== 'conversation');
  const wanted = useSearchParam('tab');
  // A command that was repaired opens on its details, where the heal and its diff are.
  const isModel = talks && run.state.routine.agents[step.definition.agent]?.kind === 'model';
  const tab = tabs.find(({ value }) => value === wanted)?.value ?? (isModel ? 'conversation' : 'details');
  const designer = routinePath(run.origin.routine) + (step ? `?step=${encodeURIComponent(step.definition.id)}` : '');
  return (
    <aside aria-label="Inspector" className="flex h-full flex-col">
      <PaneBar>
        <h2 className="flex-1 truncate font-semibold text-sm">{step?.definition.id ?? 'Run'}</h2>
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
      {tab === 'yaml' ? (
        <>
          <p className="wrap-anywhere border-b px-4 py-2 text-faint text-xs">
            <span className="font-mono text-muted">{run.snapshot.file}</span> as it was when this run started.{' '}
            <Link href={designer} prefetch={false} className="text-accent hover:underline">
              Open in the designer
            </Link>
          </p>
          <RoutineSource source={run.snapshot.source} step={step?.definition} />
        </>
      ) : tab === 'conversation' && step ? (
        <StepConversation key={step.definition.id} run={run} step={step} />
      ) : (
        <div key={step?.definition.id} className="min-h-0 flex-1 space-y-4 overflow-auto p-4">
          {step ? <StepDetails run={run} step={step} attemptNumber={attempt} /> : <RunDetails run={run} />}
        </div>
      )}
    </aside>
  );
}
