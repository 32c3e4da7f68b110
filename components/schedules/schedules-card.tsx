import { useQuery } from '@tanstack/react-query';
import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Card, CardRow, CardRows } from '@/components/healing/card';
import { formatNumber } from '@/components/ui/format';
import type { ScheduleReport } from '@/lib/schedule/tick';
import { schedulePath } from './schedule-path';
import { describeTimes, ScheduleState } from './schedule-state';

const CARD_ROWS = 5;

/** Those that cannot run come first, then the soonest, then the paused. */
const orderOf = ({ paused, has_errors, next }: ScheduleReport): string =>
  `${paused ? 2 : has_errors ? 0 : 1}${next[0]}`;

/** A project with no schedule has no card. */
export function SchedulesCard(): ReactNode {
  const schedules = useQuery(api.schedules.list.queryOptions()).data ?? [];
  if (schedules.length === 0) return null;
  const shown = schedules.toSorted((a, b) => orderOf(a).localeCompare(orderOf(b))).slice(0, CARD_ROWS);
  const link = { href: '/routines', label: `See all ${formatNumber(schedules.length)}` };
  return (
    <Card title="Coming up" link={schedules.length > CARD_ROWS ? link : undefined} className="lg:col-span-2">
      <CardRows>
        <ul>
          {shown.map((schedule) => (
            <CardRow
              key={schedule.routine}
              href={schedulePath(schedule.routine)}
              title={describeTimes(schedule)}
              icon={<CalendarClock className="size-3.5 shrink-0 text-faint" />}
              name={schedule.routine}
              detail={
                <>
                  {schedule.words} <span className="text-faint">· {schedule.timezone}</span>
                </>
              }
            >
              <ScheduleState schedule={schedule} />
            </CardRow>
          ))}
        </ul>
      </CardRows>
    </Card>
  );
}
