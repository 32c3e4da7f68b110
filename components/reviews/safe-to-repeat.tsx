import { useMutation, useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, messageOf } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';

/** For a step whose heals wait for a person, because it may not be safe to repeat. */
export function SafeToRepeat(target: { routine: string; step: string }): ReactNode {
  const mayEdit = useCan('author');
  const plan = useQuery(api.teach.idempotence.queryOptions(target));
  const mark = useMutation(api.teach.markIdempotent.mutationOptions({ onSettled: () => plan.refetch() }));
  const { data } = plan;
  if (data?.state === 'marked') {
    return (
      <Notice tone="neutral">
        {data.file} marks "{target.step}" as idempotent, so from the next run on it heals by itself.
      </Notice>
    );
  }
  const offer = mayEdit && data?.state === 'unmarked' && (
    <Button icon={ShieldCheck} busy={mark.isPending} onClick={() => mark.mutate({ ...target, baseHash: data.hash })}>
      Mark it idempotent
    </Button>
  );
  return (
    <Notice tone="warn" title="Its heals wait for a person" actions={offer}>
      Running "{target.step}" again may do its work twice.{' '}
      {data?.state === 'unmarked' && (
        <>
          If that does no harm, add <code className="text-xs">idempotent: true</code> to it in {data.file}.
        </>
      )}
      {data?.state === 'unavailable' && data.reason}
      {mark.error && (
        <span role="alert" className="block text-bad">
          {messageOf(mark.error)}
        </span>
      )}
    </Notice>
  );
}
