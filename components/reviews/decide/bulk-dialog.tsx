import { queryOptions, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { messageOf, queryClient } from '@/components/api/client';
import { Dialog } from '@/components/ui/dialog';
import { formatCount, formatNumber } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { PAST_TENSE } from '@/lib/review/decision';
import { ACTIONS } from '../words';
import { DecisionForm } from './decision-form';
import { decideMany, readHashes } from './requests';

const EFFECTS = {
  accept: 'Each step runs again with its own patch. One that is not safe to repeat may do its work twice.',
  reject: 'No patch is applied, and each step counts as failed.',
  retry: 'Each step runs again, and its run goes on from there. One that is not safe to repeat may do its work twice.',
  skip: 'Each run goes on without the step, and without those that need its output.',
  fail: 'Each step counts as failed, and its review closes.',
};

export type BulkAction = keyof typeof EFFECTS;

export interface Bulk {
  action: BulkAction;
  ids: string[];
  /** How many of the steps may already have taken effect. */
  cutOff: number;
}

export function BulkDialog({ action, ids, cutOff, onClose }: Bulk & { onClose: () => void }): ReactNode {
  // Read once, as the dialog opens, so that a review which changes after that is left undecided.
  const hashes = queryOptions({
    queryKey: ['hashes', ids],
    queryFn: () => readHashes(ids),
    staleTime: 'static',
    gcTime: 0,
  });
  useQuery(hashes);
  const decide = useMutation({
    mutationFn: async (comment: string | undefined) =>
      decideMany(await queryClient.query(hashes), { decision: { action }, comment }),
    onSuccess(results) {
      const refusals = results.flatMap((result) => (result.ok ? [] : result.message));
      const done = `${formatCount(results.length - refusals.length, 'review')} ${PAST_TENSE[action]}`;
      const description = [...new Set(refusals)].slice(0, 3).join(' ');
      if (refusals.length === 0) toast.success(done);
      else toast.warning(`${done}, ${formatNumber(refusals.length)} not`, { description, duration: 20_000 });
      onClose();
    },
  });
  const { label } = ACTIONS[action];
  return (
    <Dialog title={`${label} ${formatCount(ids.length, 'review')}?`} description={EFFECTS[action]} onClose={onClose}>
      <DecisionForm
        confirm={`${label} ${formatNumber(ids.length)}`}
        isBusy={decide.isPending}
        fault={decide.error ? messageOf(decide.error) : undefined}
        onSubmit={decide.mutate}
        onClose={onClose}
      >
        {cutOff > 0 && (action === 'retry' || action === 'accept') && (
          <Notice tone="warn">
            {formatCount(cutOff, 'step was', 'steps were')} cut off, and may already have taken effect. Check that
            first, or it may happen twice.
          </Notice>
        )}
      </DecisionForm>
    </Dialog>
  );
}
