import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { RunTable } from '@/components/runs/run-table';
import { buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { useRoutineFile } from '../file/context';

export function RecentRuns(): ReactNode {
  const routine = useRoutineFile().name;
  const query = useQuery(api.runs.list.queryOptions({ routine, limit: 10 }));
  return (
    <div className="flex flex-1 flex-col overflow-auto">
      <Loaded query={query} what="the runs" skeletonRows={3}>
        {({ items }) =>
          items.length > 0 ? (
            <>
              <RunTable label="Recent runs" runs={items} />
              <Link href={`/runs?${new URLSearchParams({ routine })}`} className={buttonClass('ghost', 'm-1.5')}>
                All runs
              </Link>
            </>
          ) : (
            <EmptyState icon={Play} title="It has not run yet">
              Press Run to start it and watch each step.
            </EmptyState>
          )
        }
      </Loaded>
    </div>
  );
}
