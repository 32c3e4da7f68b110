import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { firstAuthorNotice } from '@/lib/sandbox';
import { Panel, QUICK_CHANGE } from './panel';

/** Someone alone has nothing to decide, and does not see it. */
export function Sandbox({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const query = useQuery(api.sandbox.status.queryOptions());
  const change = useMutation(api.sandbox.change.mutationOptions(QUICK_CHANGE));
  const [isAsking, setIsAsking] = useState(false);
  if (query.isPending || (query.data?.mode === 'auto' && !query.data.hasHadAuthors)) return null;
  const close = () => setIsAsking(false);
  return (
    <Panel
      title="Sandbox"
      note="Keeps routines away from this server’s data, key and credentials. Only an admin can change it."
    >
      <Loaded query={query} what="the sandbox" skeletonRows={1}>
        {({ isRequired, hasHadAuthors, fault, readable, writable }) => (
          <div className="space-y-3 px-4 py-3">
            <div className="flex flex-wrap items-center gap-3">
              <Badge tone={isRequired ? (fault ? 'bad' : 'good') : 'warn'}>
                {isRequired ? (fault ? 'Missing' : 'On') : 'Off'}
              </Badge>
              <p className="min-w-48 flex-1">
                {isRequired
                  ? 'Commands have the network and their work folder, and cannot change definitions.'
                  : 'Every author can do all that the server’s user can.'}
              </p>
              {isAdmin && (
                <Button
                  busy={change.isPending}
                  onClick={() =>
                    isRequired ? setIsAsking(true) : change.mutate({ mode: hasHadAuthors ? 'auto' : 'on' })
                  }
                >
                  {isRequired ? 'Turn off…' : 'Turn on'}
                </Button>
              )}
            </div>
            {isRequired && fault && (
              <Notice tone="bad" title="Runs that start commands are refused">
                {fault}
              </Notice>
            )}
            {isRequired && (
              <p className="wrap-anywhere text-muted text-xs">
                {readable.length > 0 && `They can also read ${readable.join(', ')}. `}
                {writable.length > 0 && `They can also write ${writable.join(', ')}. `}
                “routinely sandbox --read” and “--write” open further folders.
              </p>
            )}
          </div>
        )}
      </Loaded>
      {isAsking && (
        <Dialog
          title="Turn off the sandbox?"
          description="Every author could then read all secrets, change protected routines and make themselves an admin."
          onClose={close}
        >
          <DialogFooter>
            <Button onClick={close}>Go back</Button>
            <Button
              variant="primary"
              busy={change.isPending}
              onClick={() => change.mutate({ mode: 'off' }, { onSettled: close })}
            >
              Turn off
            </Button>
          </DialogFooter>
        </Dialog>
      )}
    </Panel>
  );
}

/** For a form that is about to give the role `author`. */
export function FirstAuthorNotice(): ReactNode {
  const { data } = useQuery(api.sandbox.status.queryOptions());
  const notice = data && firstAuthorNotice(data);
  return notice && <Notice tone="warn">{notice}</Notice>;
}
