'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { PageHeader } from '@/components/shell/page-header';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { TimeAgo } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { describeLoad, takesRuns, type WorkerReport } from '@/lib/workers/worker';

/** As often as workers describe themselves. */
const REFRESH_MS = 2_000;

const STATES: Record<WorkerReport['state'], { label: string; tone: Tone }> = {
  live: { label: 'Live', tone: 'good' },
  draining: { label: 'Draining', tone: 'warn' },
  lost: { label: 'Lost', tone: 'bad' },
};

/** Columns drop out as the table narrows. */
const COLUMNS = {
  State: 'w-22 pl-4 @xl:w-28',
  Worker: 'pr-3',
  Host: 'w-56 pr-3 @max-3xl:hidden',
  Version: 'w-20 @max-xl:hidden',
  Running: 'w-18 text-right @xl:w-24',
  'Last seen': 'w-22 pr-4 text-right @xl:w-30',
};

export function WorkersPage(): ReactNode {
  const query = useQuery(api.workers.list.queryOptions(undefined, { refetchInterval: REFRESH_MS }));
  return (
    <>
      <PageHeader title="Workers" />
      <Loaded query={query} what="the workers">
        {(workers) => (
          <div className="@container min-h-0 flex-1 overflow-y-auto">
            {!workers.some(takesRuns) && (
              <div className="border-b p-4">
                <Notice tone="warn" title="Nothing takes runs">
                  Runs, timers, decisions and cancels wait until a worker starts.
                </Notice>
              </div>
            )}
            <table aria-label="Workers" className="w-full table-fixed">
              <thead className="sticky top-0 bg-sunken shadow-[inset_0_-1px_var(--color-line)]">
                <tr>
                  {Object.entries(COLUMNS).map(([name, className]) => (
                    <th key={name} className={cn('h-8 text-left font-medium text-faint text-xs', className)}>
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {workers.map((worker) => (
                  <WorkerRow key={worker.id} worker={worker} />
                ))}
              </tbody>
            </table>
            <p className="p-4 text-muted text-xs">
              To add a machine, run <code className="font-mono text-ink">routinely worker</code> there, with this
              server's Postgres database and key.
            </p>
          </div>
        )}
      </Loaded>
    </>
  );
}

function WorkerRow({ worker }: { worker: WorkerReport }): ReactNode {
  const { name, kind, state, host, version, labels, running, runs } = worker;
  const detail = 'wrap-anywhere text-faint text-xs tabular-nums';
  return (
    <tr className="border-b align-baseline *:py-2.5">
      <td className={COLUMNS.State}>
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
      </td>
      <td className={cn('wrap-anywhere', COLUMNS.Worker)}>
        <div className="flex flex-wrap items-baseline gap-x-2 gap-y-1">
          <span className="font-medium">{name}</span>
          <span className="text-faint text-xs">{kind}</span>
          {labels.map((label) => (
            <Badge key={label} tone="neutral">
              {label}
            </Badge>
          ))}
        </div>
        <div className="mt-1 flex flex-wrap gap-x-3 text-xs empty:hidden">
          {runs.map(({ id, routine }) => (
            <Link key={id} href={`/runs/${id}`} title={id} className="text-accent hover:underline">
              {routine}
            </Link>
          ))}
          {runs.length > 0 && running > runs.length && (
            <span className="text-faint">and {running - runs.length} more</span>
          )}
        </div>
      </td>
      <td className={cn(detail, COLUMNS.Host)}>{host}</td>
      <td className={cn(detail, COLUMNS.Version)}>{version}</td>
      <td className={cn(detail, COLUMNS.Running)}>{describeLoad(worker)}</td>
      <td className={cn(detail, COLUMNS['Last seen'])}>
        <TimeAgo at={worker.seen_at} />
      </td>
    </tr>
  );
}
