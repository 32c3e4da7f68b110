import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Fact } from '@/components/ui/section';
import { HELD_REASON, HELD_TITLE } from '@/lib/run/hold';
import { hasEnded } from '@/lib/run/status';
import { describeWorkerWait } from '@/lib/workers/worker';
import type { Run } from '../use-run';

/** Workers come and go, of which this page hears nothing. */
const REFRESH_MS = 3_000;

function usePlacement({ origin, state }: Run) {
  const options = api.runs.placement.queryOptions({ id: origin.id });
  // Once more after the end, since a short run is taken and done between two looks.
  return useQuery({
    ...options,
    refetchInterval: (query) =>
      hasEnded(state.status) && query.state.dataUpdatedAt > (state.endedAt ?? 0) ? false : REFRESH_MS,
  }).data;
}

export function WorkerNotice({ run }: { run: Run }): ReactNode {
  const wait = usePlacement(run)?.wait;
  if (!wait || hasEnded(run.state.status)) return null;
  return (
    <Notice tone="warn" title="Waiting for a worker">
      {describeWorkerWait(wait, run.origin.id)}
    </Notice>
  );
}

export function HeldNotice({ run }: { run: Run }): ReactNode {
  return usePlacement(run)?.is_held && !hasEnded(run.state.status) && <Held id={run.origin.id} />;
}

function Held({ id }: { id: string }): ReactNode {
  const resume = useMutation(api.runs.resume.mutationOptions({ onError: (error) => toast.error(messageOf(error)) }));
  const release = useCan('operator') && (
    <Button busy={resume.isPending || resume.isSuccess} onClick={() => resume.mutate({ id, from: [] })}>
      Let it go on
    </Button>
  );
  return (
    <Notice tone="warn" title={HELD_TITLE} actions={release}>
      {HELD_REASON}
    </Notice>
  );
}

export function WorkerFacts({ run }: { run: Run }): ReactNode {
  const { worker, labels = [] } = usePlacement(run) ?? {};
  return (
    <>
      {labels.length > 0 && <Fact name="Runs on">{labels.join(', ')}</Fact>}
      {worker && (
        <Fact name="Worker">
          <Link href="/workers" className="text-accent hover:underline">
            {worker}
          </Link>
        </Fact>
      )}
    </>
  );
}
