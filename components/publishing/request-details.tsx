import { useMutation, useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { toast } from 'sonner';
import { api, messageOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan, useMe } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Fact, Facts, Section } from '@/components/ui/section';
import type { PublishRequest } from '@/lib/publishing/publishing';
import { CommitBadge } from './badges';
import { ProposalView } from './proposal-view';
import { refreshPublishing } from './use-protection';

/** A publish request in the review queue, which itself shows the votes and the comments. */
export function RequestDetails({ id, onShown }: { id: string; onShown: (isShown: boolean) => void }): ReactNode {
  const query = useQuery(api.publishing.get.queryOptions({ id }));
  const isShown = query.data !== undefined;
  useEffect(() => onShown(isShown), [onShown, isShown]);
  return (
    <Loaded query={query} what="the request">
      {(request) => (
        <>
          <Summary request={request} />
          <ProposalView proposal={request} />
        </>
      )}
    </Loaded>
  );
}

function Summary({ request }: { request: PublishRequest }): ReactNode {
  const { version, liveVersion, requestedBy, authors, note, commit, state } = request;
  const [me, isAdmin] = [useMe(), useCan('admin')];
  const mayWithdraw = state === 'open' && (isAdmin || me?.name === requestedBy);
  return (
    <Section title="Request" aside={mayWithdraw && <Withdraw id={request.id} />}>
      <Facts>
        <Fact name="Version">
          {version === liveVersion
            ? `${version}, with changes to what it uses`
            : `${version}, in place of ${liveVersion}`}
        </Fact>
        <Fact name="Asked by">{requestedBy}</Fact>
        {authors.some((author) => author !== requestedBy) && <Fact name="Written by">{authors.join(', ')}</Fact>}
        {commit && (
          <Fact name="Commit">
            <CommitBadge commit={commit} />
          </Fact>
        )}
        {note && (
          <Fact name="Note">
            <span className="whitespace-pre-wrap">{note}</span>
          </Fact>
        )}
      </Facts>
    </Section>
  );
}

function Withdraw({ id }: { id: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const withdraw = useMutation(
    api.publishing.withdraw.mutationOptions({
      onError: (error) => toast.error('Could not withdraw the request', { description: messageOf(error) }),
      onSettled: refreshPublishing,
    }),
  );
  return (
    <>
      <Button icon={Undo2} busy={withdraw.isPending} onClick={() => setAsking(true)}>
        Withdraw
      </Button>
      {isAsking && (
        <ConfirmDialog
          title="Withdraw the request?"
          description="The draft stays. A new request starts with no approvals."
          confirm="Withdraw"
          onConfirm={() => withdraw.mutate({ id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
