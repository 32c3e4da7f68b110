import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Link } from '@/components/ui/link';
import type { RunOrigin } from '@/lib/run/report';
import { inBothZones } from '@/lib/schedule/times';
import { schedulePath } from './schedule-path';

/** Which tick started a run. */
export function ScheduleCause({ origin }: { origin: RunOrigin }): ReactNode {
  const query = api.events.causeOfRun.queryOptions({ id: origin.id }, { staleTime: Number.POSITIVE_INFINITY });
  const { scheduled_at: at, timezone } = useQuery(query).data ?? {};
  return (
    <>
      <Link href={schedulePath(origin.routine)} className="text-accent hover:underline">
        Its schedule
      </Link>
      {typeof at === 'string' && typeof timezone === 'string' && (
        <span className="block text-faint text-xs">
          {timezone}: {inBothZones(Date.parse(at), timezone)}
        </span>
      )}
    </>
  );
}
