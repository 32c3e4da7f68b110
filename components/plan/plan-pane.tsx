import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { PlanView } from './plan-view';

export type PlanRequest = Parameters<typeof client.runs.plan.mutate>[0];

export function PlanPane({ request }: { request: PlanRequest }): ReactNode {
  const query = useQuery({
    queryKey: ['plan', request],
    queryFn: () => client.runs.plan.mutate(request),
    // Secrets, files and past runs change, so each look gets a new plan.
    gcTime: 0,
  });
  return (
    <Loaded query={query} what="the plan" skeletonRows={6}>
      {(plan) => <PlanView plan={plan} />}
    </Loaded>
  );
}
