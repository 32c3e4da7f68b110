import { useMutation } from '@tanstack/react-query';
import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, messageOf, queryClient } from '@/components/api/client';
import { useCan, useMe } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/fields';
import type { ReviewSummary } from '@/lib/review/review';
import type { Tally } from '@/lib/review/voting';
import { hasRole } from '@/lib/roles';
import { usePeople } from './use-people';

const outcome = {
  onError: (error: { message: string }) => void toast.warning(messageOf(error)),
  onSettled: () => queryClient.invalidateQueries({ queryKey: api.reviews.pathKey() }),
};

export function Assignment({ review, tally }: { review: ReviewSummary; tally: Tally | null }): ReactNode {
  const { id, assignee } = review;
  const { people } = usePeople();
  const me = useMe()?.name;
  const mayAssign = useCan('operator');
  const assign = useMutation(api.reviews.assign.mutationOptions(outcome));
  const claim = useMutation(api.reviews.claim.mutationOptions(outcome));
  if (!mayAssign) return assignee && <p className="text-muted text-xs">Assigned to {assignee}</p>;

  const able = people.filter(({ name, role }) => (tally ? tally.awaited.includes(name) : hasRole(role, 'operator')));
  if (able.length === 0 && !assignee) return null;
  return (
    <div className="flex items-center gap-2">
      {!assignee && able.some(({ name }) => name === me) && (
        <Button variant="ghost" icon={Hand} busy={claim.isPending} onClick={() => claim.mutate({ id })}>
          Claim
        </Button>
      )}
      {assignee && <span className="text-faint text-xs">Assigned to</span>}
      <Select
        aria-label="Assignee"
        className="h-7 w-36 text-xs"
        value={(assign.isPending ? assign.variables.to : assignee) ?? ''}
        onChange={(event) => assign.mutate({ id, to: event.target.value || null })}
      >
        <option value="">Unassigned</option>
        {assignee && !able.some(({ name }) => name === assignee) && <option>{assignee}</option>}
        {able.map(({ name, displayName }) => (
          <option key={name} value={name}>
            {displayName === name ? name : `${displayName} (${name})`}
          </option>
        ))}
      </Select>
    </div>
  );
}
