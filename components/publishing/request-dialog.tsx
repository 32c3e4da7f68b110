import { useMutation, useQuery } from '@tanstack/react-query';
import { GitPullRequestArrow } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS } from '@/components/ui/fields';
import { formatCount } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { ProposalView } from './proposal-view';
import { refreshPublishing } from './use-protection';

/** Shows what the approvers will see, and asks them. */
export function RequestDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const id = useId();
  const [note, setNote] = useState('');
  const query = useQuery(api.publishing.preview.queryOptions({ name }, { gcTime: 0 }));
  const proposal = query.data;
  const request = useMutation(
    api.publishing.request.mutationOptions({
      async onSuccess() {
        onClose();
        toast.success('The request is in the review queue');
        await refreshPublishing();
      },
      // It may have been refused because what it shows has changed.
      onError: () => query.refetch(),
    }),
  );
  const problem = request.error ? messageOf(request.error) : proposal?.refusal;
  const description = proposal
    ? `Version ${proposal.version} goes live after ${formatCount(proposal.approvals, 'approval')} from others. Until then version ${proposal.liveVersion} runs, as it was published.`
    : 'It goes live once others have approved it.';
  return (
    <Dialog wide title={`Request to publish ${name}`} description={description} onClose={onClose}>
      <div className="min-h-0 space-y-4 overflow-auto border-t p-5">
        <div className="space-y-1.5">
          <label htmlFor={id} className="block font-medium">
            Note <span className="font-normal text-faint">(optional)</span>
          </label>
          <textarea
            id={id}
            rows={2}
            maxLength={2_000}
            placeholder="What changed, and why"
            value={note}
            onChange={(event) => setNote(event.target.value)}
            className={cn(FIELD_CLASS, 'block resize-none py-1.5')}
          />
        </div>
        <Loaded query={query} what="the changes">
          {(proposal) => <ProposalView proposal={proposal} />}
        </Loaded>
      </div>
      {problem && (
        <div className="border-t px-5 py-3">
          <Notice tone="bad">{problem}</Notice>
        </div>
      )}
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          icon={GitPullRequestArrow}
          busy={request.isPending}
          disabled={proposal?.refusal !== null}
          onClick={() =>
            proposal &&
            request.mutate({ name, version: proposal.version, hash: proposal.hash, note: note.trim() || undefined })
          }
        >
          Request to publish
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
