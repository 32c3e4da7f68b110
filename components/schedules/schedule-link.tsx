import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import { setSearchParams } from '@/components/ui/search-params';
import type { ScheduleReport } from '@/lib/schedule/tick';
import { SCHEDULE_PARAM, schedulePath } from './schedule-path';
import { describeTimes, ScheduleState } from './schedule-state';

/** In a routine's row. It opens the schedule over the list, which keeps its search. */
export function ScheduleLink({ schedule }: { schedule: ScheduleReport }): ReactNode {
  return (
    <Link
      href={schedulePath(schedule.routine)}
      title={describeTimes(schedule)}
      onNavigate={(event) => {
        event.preventDefault();
        setSearchParams({ [SCHEDULE_PARAM]: schedule.routine }, 'push');
      }}
      className="relative -my-0.5 flex h-6 min-w-6 max-w-fit flex-1 items-center gap-1.5 overflow-hidden rounded-md px-1.5 text-muted text-xs hover:bg-pressed"
    >
      <CalendarClock className="size-3.5 shrink-0" strokeWidth={1.75} />
      <span className="sr-only">Schedule of {schedule.routine}:</span>
      <span className="@max-xl:sr-only truncate">
        {schedule.words} <span className="text-faint">· {schedule.timezone}</span>
      </span>
      <span className="@max-xl:hidden contents">
        <ScheduleState schedule={schedule} />
      </span>
    </Link>
  );
}
