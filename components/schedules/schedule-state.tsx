import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatUntil } from '@/components/ui/format';
import { useNow } from '@/components/ui/time';
import type { ScheduleReport } from '@/lib/schedule/tick';
import { inBothZones } from '@/lib/schedule/times';

/** For a tooltip. */
export function describeTimes({ words, timezone, next }: ScheduleReport): string {
  return [`${words} (${timezone})`, ...next.map((at) => inBothZones(Date.parse(at), timezone))].join('\n');
}

/** When it runs next, or what keeps it from running. */
export function ScheduleState({ schedule }: { schedule: ScheduleReport }): ReactNode {
  const now = useNow(20_000);
  const [next] = schedule.next;
  if (schedule.paused) return <Badge tone="neutral">Paused</Badge>;
  if (schedule.has_errors) return <Badge tone="bad">Cannot run</Badge>;
  return (
    <>
      {schedule.last_tick?.outcome === 'skipped' && schedule.last_tick.reason !== 'paused' && (
        <Badge tone="warn">Last skipped</Badge>
      )}
      {next && (
        <time dateTime={next} className="shrink-0 whitespace-nowrap text-faint text-xs tabular-nums">
          {formatUntil(Date.parse(next), now)}
        </time>
      )}
    </>
  );
}
