import { useQuery } from '@tanstack/react-query';
import { FilePlus, Play, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { inViewerZone } from '@/components/healing/address';
import { ProtectionBadges } from '@/components/publishing/badges';
import { ScheduleLink } from '@/components/schedules/schedule-link';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatCount, formatExactTime, formatSpending } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { ShowMore } from '@/components/ui/show-more';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import { TONE_TEXT } from '@/components/ui/tone';
import type { Spending } from '@/lib/analytics/report';
import type { RunSummary } from '@/lib/run/report';
import type { ScheduleReport } from '@/lib/schedule/tick';
import { FindingCounts } from './findings';
import { LazyRunDialog } from './lazy-run-dialog';
import { routinePath } from './routine-path';

type ListedRoutine = Outputs['routines']['list']['routines'][number];

export function RoutineList({ routines }: { routines: ListedRoutine[] }): ReactNode {
  const [canRun, canEdit] = [useCan('operator'), useCan('author')];
  const [starting, setStarting] = useState<string>();
  const spending = useQuery(api.healing.report.queryOptions(inViewerZone({}))).data?.spending;
  const spendingOf = new Map(spending?.map((row) => [row.routine, row]));
  const schedules = useQuery(api.schedules.list.queryOptions()).data;
  const scheduleOf = new Map(schedules?.map((schedule) => [schedule.routine, schedule]));
  if (routines.length === 0) {
    const library = (
      <Link href="/library" className={buttonClass()}>
        Browse the library
      </Link>
    );
    return (
      <EmptyState icon={FilePlus} title="No routines yet" action={canEdit && library}>
        {canEdit ? (
          <>
            Start from one that works, or add a YAML file to the project's{' '}
            <code className="text-ink text-xs">routines/</code> folder. It shows up here at once.
          </>
        ) : (
          'They appear here once an author adds them.'
        )}
      </EmptyState>
    );
  }
  return (
    <>
      <ShowMore items={routines} first={100} className="border-b p-1.5">
        {(shown) => (
          <ul aria-label="Routines" className="@container">
            {shown.map((routine) => (
              <RoutineRow
                key={routine.file}
                routine={routine}
                spending={spendingOf.get(routine.name)}
                schedule={scheduleOf.get(routine.name)}
                onRun={canRun ? () => setStarting(routine.name) : undefined}
              />
            ))}
          </ul>
        )}
      </ShowMore>
      {starting !== undefined && <LazyRunDialog name={starting} onClose={() => setStarting(undefined)} />}
    </>
  );
}

interface RoutineRowProps {
  routine: ListedRoutine;
  spending: Spending | undefined;
  schedule: ScheduleReport | undefined;
  onRun: (() => void) | undefined;
}

function RoutineRow({ routine, spending, schedule, onRun }: RoutineRowProps): ReactNode {
  const { name, errorCount, recentRuns } = routine;
  return (
    <li className="relative flex h-15 items-center gap-3 border-b px-4 transition-colors hover:bg-hover">
      <span className="grid @max-xl:hidden size-8 shrink-0 place-items-center rounded-lg border bg-raised text-muted shadow-xs">
        <Workflow className="size-4" strokeWidth={1.75} />
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <Link data-row href={routinePath(name)} className="truncate font-medium after:absolute after:inset-0">
            {name}
          </Link>
          {routine.isBlank ? (
            <Badge tone="neutral">No steps yet</Badge>
          ) : (
            <FindingCounts errors={errorCount} warnings={routine.warningCount} />
          )}
          <ProtectionBadges name={name} />
          {schedule && <ScheduleLink schedule={schedule} />}
        </div>
        <p className="truncate text-faint text-xs">{routine.description ?? routine.file}</p>
      </div>
      {spending && (
        <span className="shrink-0 text-right text-muted text-xs tabular-nums">
          {formatSpending(spending.cost_usd, spending.unpriced_runs > 0)}
          <span className="block text-2xs text-faint">last 30 days</span>
        </span>
      )}
      <span className="@max-xl:hidden w-20 text-right text-faint text-xs tabular-nums">
        {errorCount === 0 && formatCount(routine.stepCount, 'step')}
      </span>
      <RecentStatuses runs={recentRuns} />
      {recentRuns[0] && <LastStatus run={recentRuns[0]} />}
      <span className="@max-3xl:hidden w-20 text-faint text-xs">
        {recentRuns[0] ? <TimeAgo at={recentRuns[0].created_at} /> : 'Never run'}
      </span>
      {onRun && (
        <Button icon={Play} aria-label={`Run ${name}`} disabled={errorCount > 0} onClick={onRun} className="relative">
          Run
        </Button>
      )}
    </li>
  );
}

/** Stands in for the recent runs where they have no room. */
function LastStatus({ run: { status } }: { run: RunSummary }): ReactNode {
  return (
    <span role="img" aria-label={`Last run: ${STATUSES[status].label}`} className="@3xl:hidden">
      <StatusIcon status={status} />
    </span>
  );
}

const SLOTS = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

/** Oldest first. A failure is taller as well as red. */
function RecentStatuses({ runs }: { runs: RunSummary[] }): ReactNode {
  return (
    <div className="relative mx-3 flex @max-3xl:hidden h-5 items-end gap-0.75">
      {SLOTS.map((slot) => {
        const run = runs[slot];
        if (!run) return <span key={slot} className="h-3.5 w-1.5 rounded-xs bg-pressed" />;
        const { label, tone } = STATUSES[run.status];
        const title = `${label}, ${formatExactTime(Date.parse(run.created_at))}`;
        return (
          <Link
            key={slot}
            href={`/runs/${run.id}`}
            tabIndex={slot === 0 ? 0 : -1}
            title={title}
            aria-label={title}
            className={cn(
              'w-1.5 rounded-xs bg-current opacity-80 hover:opacity-100',
              TONE_TEXT[tone],
              run.status === 'failed' ? 'h-5' : 'h-3.5',
            )}
          />
        );
      })}
    </div>
  );
}
