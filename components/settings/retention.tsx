import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { TimeAgo } from '@/components/ui/time';
import { formatBytes } from '@/lib/bytes';
import { describePruned, describeRetention } from '@/lib/retention';
import { Panel, QUICK_CHANGE } from './panel';

const STATES = {
  off: { tone: 'neutral', label: 'Off', text: 'Everything is kept. To prune, add “retention: 90d” to routinely.yaml.' },
  broken: { tone: 'bad', label: 'Paused', text: 'Nothing is pruned while routinely.yaml has errors.' },
  unconfirmed: { tone: 'warn', label: 'Not confirmed', text: 'Nothing is pruned until an admin confirms it.' },
  on: { tone: 'good', label: 'On', text: 'The server prunes once an hour.' },
} as const;

export function Retention({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const query = useQuery(api.retention.status.queryOptions());
  const [isAsking, setIsAsking] = useState(false);
  return (
    <Panel title="Retention" note="How long runs and logs are kept after they end. Open runs and reviews always stay.">
      <Loaded query={query} what="the retention" skeletonRows={1}>
        {({ state, retention, bytes, last }) => (
          <div className="space-y-3 px-4 py-3">
            <div className="flex flex-wrap items-center gap-3">
              <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
              <p className="min-w-48 flex-1">
                {retention && `routinely.yaml keeps ${describeRetention(retention)}. `}
                {STATES[state].text}
              </p>
              {isAdmin && state === 'unconfirmed' && <Button onClick={() => setIsAsking(true)}>Confirm…</Button>}
            </div>
            <p className="text-muted text-xs">
              {bytes &&
                `The database takes ${formatBytes(bytes.total)}: ${formatBytes(bytes.runs)} for runs, ${formatBytes(bytes.logs)} for logs and ${formatBytes(bytes.artifacts)} for artifacts. `}
              {last && (
                <>
                  The last pruning, <TimeAgo at={last.at} />, removed {describePruned(last)}.
                </>
              )}
            </p>
          </div>
        )}
      </Loaded>
      {isAsking && <Confirmation close={() => setIsAsking(false)} />}
    </Panel>
  );
}

function Confirmation({ close }: { close(): void }): ReactNode {
  const preview = useQuery(api.retention.preview.queryOptions(undefined, { gcTime: 0 }));
  const confirm = useMutation(api.retention.confirm.mutationOptions(QUICK_CHANGE));
  return (
    <Dialog title="Start pruning?" description="Only a backup brings back what is pruned." onClose={close}>
      <Loaded query={preview} what="what would be pruned" skeletonRows={1}>
        {({ retention, ...pruned }) => (
          <>
            <p className="px-5 pb-4">
              Keeping {describeRetention(retention)} prunes {describePruned(pruned)} now, and others as they age.
            </p>
            <DialogFooter>
              <Button onClick={close}>Go back</Button>
              <Button
                variant="primary"
                busy={confirm.isPending}
                onClick={() => confirm.mutate(retention, { onSettled: close })}
              >
                Start pruning
              </Button>
            </DialogFooter>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
