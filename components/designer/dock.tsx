import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FindingCounts } from '@/components/routines/findings';
import { IconButton } from '@/components/ui/button';
import { Split } from '@/components/ui/panes';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { useDocument, useDocumentState } from './document/context';
import { RecentRuns } from './run/recent-runs';
import { RunPanel, RunSummary } from './run/run-panel';
import { ReplayPane } from './tests/replay-pane';
import { TestsPane } from './tests/tests-pane';
import { Problems } from './text/problems';

const PANELS = { problems: Problems, tests: TestsPane, replay: ReplayPane, runs: RecentRuns, run: RunPanel };

type PanelName = keyof typeof PANELS;

/** Puts the problems, tests, replay, recent runs or the watched run under the views, and a bar that chooses among them. */
export function Dock({ children }: { children: ReactNode }): ReactNode {
  const document = useDocument();
  // Only at first: a panel that opened by itself would shake the page at each typo.
  const [opensOnProblems] = useState(() => document.getState().findings.length > 0);
  const isWatching = useSearchParam('run') !== undefined;
  const options: { value: PanelName; label: ReactNode }[] = [
    { value: 'problems', label: <ProblemsLabel /> },
    { value: 'tests', label: 'Tests' },
    ...(document.isReadOnly ? [] : [{ value: 'replay' as const, label: 'Replay' }]),
    { value: 'runs', label: 'Recent runs' },
    ...(isWatching ? [{ value: 'run' as const, label: 'Log' }] : []),
  ];
  const wanted = useSearchParam('panel') ?? (opensOnProblems ? 'problems' : '');
  const open = options.find(({ value }) => value === wanted)?.value;
  const Panel = open && PANELS[open];
  const panel = Panel && (
    <div className="flex h-full flex-col">
      <Panel />
    </div>
  );
  // These need more room than a log does, and their size is remembered apart.
  const [name, share] = open === 'tests' || open === 'replay' ? ['results', 48] : ['panel', 26];

  return (
    <div className="@container flex h-full min-h-0 flex-1 flex-col">
      <Split
        id="designer-rows"
        orientation="vertical"
        panes={[
          { name: 'views', size: `${100 - share}%`, minSize: 120, content: children },
          ...(panel ? [{ name, size: `${share}%`, minSize: 60, content: panel }] : []),
        ]}
      />
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-1 border-t px-2 py-1 text-xs">
        <Segmented<PanelName | ''>
          label="Panel"
          value={open ?? ''}
          options={options}
          onChange={(panel) => setSearchParams({ panel: panel === open ? '' : panel })}
        />
        {open && (
          <IconButton label="Close the panel" icon={ChevronDown} onClick={() => setSearchParams({ panel: '' })} />
        )}
        {isWatching && <RunSummary />}
      </div>
    </div>
  );
}

function ProblemsLabel(): ReactNode {
  const findings = useDocumentState((state) => state.findings);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return (
    <>
      Problems <FindingCounts errors={errors} warnings={findings.length - errors} />
    </>
  );
}
