import { useMutation, useQuery } from '@tanstack/react-query';
import { ShieldCheck, ShieldQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { TimeAgo } from '@/components/ui/time';
import type { TrustItem } from '@/lib/trust/definition';
import { Panel, QUICK_CHANGE } from './panel';
import { PanelList } from './panel-list';

export function Trust({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const query = useQuery(api.trust.list.queryOptions());
  const revoke = useMutation(api.trust.revoke.mutationOptions(QUICK_CHANGE));
  // The question keeps its own copy, so that a file which changes meanwhile is not trusted unseen.
  const [asked, setAsked] = useState<TrustItem[]>();
  const untrusted = query.data?.filter(({ trusted }) => !trusted) ?? [];
  return (
    <Panel
      title="Hooks and MCP servers"
      note="Each runs only once an admin has trusted it, and so do the permissions and providers listed here. A change needs trust again."
      action={isAdmin && untrusted.length > 1 && <Button onClick={() => setAsked(untrusted)}>Trust all…</Button>}
    >
      <Loaded query={query} what="the hooks and MCP servers" skeletonRows={1}>
        {(items) => (
          <PanelList items={items} empty="This project has none. They are read from .claude/ and .mcp.json.">
            {(item) => (
              <li key={item.id} aria-label={item.title} className="px-4 py-3">
                <Definition item={item}>
                  <State trusted={item.trusted} />
                  {isAdmin && (
                    <Button
                      className="w-17"
                      onClick={() => (item.trusted ? revoke.mutate({ ids: [item.id] }) : setAsked([item]))}
                    >
                      {item.trusted ? 'Revoke' : 'Trust…'}
                    </Button>
                  )}
                </Definition>
              </li>
            )}
          </PanelList>
        )}
      </Loaded>
      {asked && <TrustDialog items={asked} onClose={() => setAsked(undefined)} />}
    </Panel>
  );
}

function State({ trusted }: Pick<TrustItem, 'trusted'>): ReactNode {
  const Icon = trusted ? ShieldCheck : ShieldQuestion;
  return (
    <Badge tone={trusted ? 'good' : 'warn'}>
      <Icon className="size-3" />
      {trusted ? 'Trusted' : 'Not trusted'}
    </Badge>
  );
}

function Definition({ item, children }: { item: TrustItem; children?: ReactNode }): ReactNode {
  return (
    <>
      <div className="mb-2 flex flex-wrap items-center gap-2">
        <div className="wrap-anywhere min-w-0 max-sm:w-full sm:flex-1">
          <h3 className="font-medium">{item.title}</h3>
          <p className="text-faint text-xs">
            {item.source}
            {item.trusted && (
              <>
                {` · trusted by ${item.trusted.by} `}
                <TimeAgo at={item.trusted.at} />
              </>
            )}
          </p>
        </div>
        {children}
      </div>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-sunken px-3 py-2 font-mono text-xs">
        {item.lines.join('\n')}
      </pre>
    </>
  );
}

function TrustDialog({ items, onClose }: { items: TrustItem[]; onClose: () => void }): ReactNode {
  const grant = useMutation(api.trust.grant.mutationOptions(QUICK_CHANGE));
  return (
    <Dialog
      title={items.length === 1 ? 'Trust this?' : `Trust these ${items.length}?`}
      description="Hooks and MCP servers run as the user of this server, in the sandbox only once there are authors. So does any script that they call, whatever it holds later."
      onClose={onClose}
    >
      <ul className="space-y-4 overflow-auto border-t p-5">
        {items.map((item) => (
          <li key={item.id}>
            <Definition item={item} />
          </li>
        ))}
      </ul>
      <DialogFooter>
        <Button onClick={onClose}>Go back</Button>
        <Button
          variant="primary"
          busy={grant.isPending}
          onClick={() => grant.mutate({ ids: items.map(({ id }) => id) }, { onSettled: onClose })}
        >
          Trust
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
