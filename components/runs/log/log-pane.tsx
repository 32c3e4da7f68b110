import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { buttonClass } from '@/components/ui/button';
import { SearchField } from '@/components/ui/fields';
import { formatCount, formatNumber } from '@/components/ui/format';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { VirtualRows } from '@/components/ui/virtual-rows';
import type { LogLine } from '@/lib/run/log';
import type { StepState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import type { Run } from '../use-run';
import { LogLines } from './log-lines';
import { type Gutters, LOG_ROW_HEIGHT, LogRow } from './log-row';
import { type LogScope, type LogTail, MAX_MATCHES, useLogSearch, useLogTail } from './queries';

const MAX_STEP_WIDTH = 16;

export function LogPane({ run, selected }: { run: Run; selected: string | undefined }): ReactNode {
  const text = useSearchParam('q') ?? '';
  const scope = { id: run.origin.id, step: useSearchParam('log') === 'step' ? selected : undefined };
  const line = Number(useSearchParam('line'));
  const marked = line > 0 && scope.step === undefined ? line - 1 : undefined;

  const tail = useLogTail(scope);
  const search = useLogSearch(scope, text);
  const gutters = guttersOf(run, tail.data);
  const download = `/api/v1/runs/${scope.id}/log${scope.step ? `?step=${encodeURIComponent(scope.step)}` : ''}`;

  return (
    <section aria-label="Log" className="flex h-full flex-col">
      <PaneBar>
        <h2 className="font-medium max-md:sr-only">Log</h2>
        {selected !== undefined && (
          <Segmented
            label="Lines of"
            value={scope.step === undefined ? 'all' : 'step'}
            options={[
              { value: 'all', label: 'All steps' },
              { value: 'step', label: <span className="max-w-20 truncate sm:max-w-40">Only {selected}</span> },
            ]}
            onChange={(log) => setSearchParams({ log, line: undefined })}
            className="shrink-0"
          />
        )}
        <span className="ml-auto whitespace-nowrap text-faint tabular-nums max-md:sr-only">
          {text === ''
            ? tail.data && formatCount(tail.data.total, 'line')
            : search.data && describeMatches(search.data.lines.length)}
        </span>
        <SearchField
          label="Search the log"
          value={text}
          onSearch={(q) => setSearchParams({ q: q || undefined, line: undefined })}
        />
        <a
          href={download}
          download
          aria-label="Download the log"
          title="Download the log"
          className={buttonClass('ghost', 'w-7 px-0')}
        >
          <Download className="size-3.5" />
        </a>
      </PaneBar>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-hidden bg-sunken">
        {text === '' ? (
          <LogTailView run={run} scope={scope} tail={tail} gutters={gutters} marked={marked} />
        ) : (
          <Loaded query={search} what="the matches" skeletonRows={3}>
            {({ lines }) => <Matches key={text} lines={lines} text={text} gutters={gutters} />}
          </Loaded>
        )}
      </div>
    </section>
  );
}

export function guttersOf(run: Run, tail: LogTail | undefined): Gutters {
  return {
    numberWidth: Math.max(2, String((tail?.lines.at(-1)?.number ?? 0) + 1).length),
    stepWidth: Math.min(
      MAX_STEP_WIDTH,
      Math.max(...run.state.routine.steps.map(({ id }) => id.length + indexWidth(run.state.steps.get(id)))),
    ),
  };
}

/** Room for the `[3]` of its elements. */
function indexWidth(step: StepState | undefined): number {
  return step?.elements ? `[${step.elements.count - 1}]`.length : 0;
}

interface LogTailViewProps {
  run: Run;
  scope: LogScope;
  tail: UseQueryResult<LogTail>;
  gutters: Gutters;
  marked?: number;
}

export function LogTailView({ run, scope, tail, gutters, marked }: LogTailViewProps): ReactNode {
  return (
    <Loaded query={tail} what="the log" skeletonRows={3}>
      {(tail) =>
        tail.total > 0 ? (
          <LogLines key={`${scope.step} ${marked}`} scope={scope} tail={tail} gutters={gutters} marked={marked} />
        ) : (
          <Blank>
            {hasEnded(run.state.status) ? <WhyEmpty id={scope.id} /> : 'Lines appear here as the steps print them.'}
          </Blank>
        )
      }
    </Loaded>
  );
}

function WhyEmpty({ id }: { id: string }): ReactNode {
  const { data: isPruned } = useQuery(api.logs.isPruned.queryOptions({ id }));
  return isPruned ? 'This run’s log was pruned, under the project’s retention.' : 'Nothing was logged.';
}

function describeMatches(count: number): string {
  return count >= MAX_MATCHES ? `The first ${formatNumber(count)} matches` : formatCount(count, 'match', 'matches');
}

function reveal(number: number): void {
  setSearchParams({ q: undefined, log: undefined, line: String(number + 1) });
}

function Matches({ lines, text, gutters }: { lines: LogLine[]; text: string; gutters: Gutters }): ReactNode {
  if (lines.length === 0) return <Blank>No line contains "{text}".</Blank>;
  return (
    <VirtualRows
      wide
      label="Matching lines"
      count={lines.length}
      rowHeight={LOG_ROW_HEIGHT}
      className="font-mono text-xs leading-5"
    >
      {({ first, end }) =>
        lines
          .slice(first, end)
          .map((line) => <LogRow key={line.number} line={line} search={text} onReveal={reveal} {...gutters} />)
      }
    </VirtualRows>
  );
}

function Blank({ children }: { children: ReactNode }): ReactNode {
  return <p className="wrap-anywhere m-auto px-4 text-faint">{children}</p>;
}
