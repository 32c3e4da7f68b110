import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { HealCount, STATUSES, StatusIcon } from '@/components/status/status';
import { cn } from '@/components/ui/cn';
import { formatCost } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Elapsed, TimeAgo } from '@/components/ui/time';
import type { RunSummary } from '@/lib/run/report';
import { standingOf } from '@/lib/run/standing';
import { hasEnded } from '@/lib/run/status';

/** Columns drop out as the table narrows. */
const COLUMNS = {
  Status: 'w-9.5 pl-4 @md:w-36',
  Routine: '',
  Run: 'w-36 @max-5xl:hidden',
  'Started by': 'w-32 @max-4xl:hidden',
  Cost: 'w-24 text-right @max-2xl:hidden',
  Duration: 'w-24 text-right @max-xl:hidden',
  Started: 'w-26 pr-4 text-right @max-md:w-24',
};

interface RunTableProps {
  label: string;
  runs: RunSummary[];
  showHeadings?: boolean;
}

export function RunTable({ label, runs, showHeadings = false }: RunTableProps): ReactNode {
  return (
    <div className="@container">
      <table aria-label={label} className="w-full table-fixed whitespace-nowrap">
        <thead className={cn(showHeadings && 'sticky top-0 z-10 bg-sunken shadow-[inset_0_-1px_var(--color-line)]')}>
          <tr>
            {Object.entries(COLUMNS).map(([name, className]) => (
              <th
                key={name}
                className={cn('py-0 text-left font-medium text-faint text-xs', showHeadings && '@md:h-8', className)}
              >
                <span className={showHeadings ? '@max-md:sr-only' : 'sr-only'}>{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function RunRow({ run }: { run: RunSummary }): ReactNode {
  const detail = 'truncate text-faint text-xs tabular-nums';
  const endedAt = hasEnded(run.status) && run.ended_at ? Date.parse(run.ended_at) : undefined;
  return (
    <tr className="relative @max-md:h-13 h-10 border-b transition-colors hover:bg-hover">
      <td className={COLUMNS.Status}>
        <span className="flex items-center gap-2 text-muted">
          <StatusIcon status={run.status} />
          <span className="@max-md:hidden">{STATUSES[run.status].label}</span>
        </span>
      </td>
      <td>
        <span className="flex @max-md:flex-wrap items-center gap-x-2 overflow-hidden @md:pr-4">
          {run.parent && <CornerDownRight role="img" aria-label="Child run" className="size-3.5 shrink-0 text-faint" />}
          <Link
            data-row
            href={`/runs/${run.id}`}
            className="@max-md:max-w-max max-w-full @max-md:flex-1 shrink-0 truncate font-medium after:absolute after:inset-0"
          >
            {run.routine}
          </Link>
          {run.parent && <span className="max-w-1/3 shrink-0 truncate text-faint text-xs">for {run.parent.step}</span>}
          <span className="shrink-0 text-faint text-xs empty:hidden @max-xl:hidden">{standingOf(run).join(' · ')}</span>
          <HealCount count={run.heal_count} />
          <span className="flex min-w-0 @max-md:basis-full gap-2 text-xs">
            <span className="@md:hidden text-muted">{STATUSES[run.status].label}</span>
            <span className="truncate text-faint">{run.error?.message}</span>
          </span>
        </span>
      </td>
      <td className={cn(detail, COLUMNS.Run, 'pr-4 font-mono')}>{run.id}</td>
      <td className={cn(detail, COLUMNS['Started by'])}>{run.actor}</td>
      <td className={cn(detail, COLUMNS.Cost)}>{run.cost_usd !== 0 && formatCost(run.cost_usd)}</td>
      <td className={cn(detail, COLUMNS.Duration)}>
        {run.started_at && <Elapsed from={Date.parse(run.started_at)} to={endedAt} />}
      </td>
      <td className={cn(detail, COLUMNS.Started, '*:relative')}>
        <TimeAgo at={run.created_at} />
      </td>
    </tr>
  );
}
