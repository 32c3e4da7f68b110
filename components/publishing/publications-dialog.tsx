import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { reviewPath } from '@/components/reviews/words';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { RadioRow } from '@/components/ui/radio-row';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import type { Publication } from '@/lib/publishing/publishing';
import { CommitBadge } from './badges';
import { ChangedFiles } from './proposal-view';
import { RollBackButton } from './roll-back-button';
import { useProtection, usePublications } from './use-protection';

const ORIGINS: Record<Publication['origin'], (publication: Publication) => string> = {
  protected: ({ by }) => `Protected by ${by}`,
  approved: ({ approvedBy }) => `Approved by ${approvedBy.join(', ')}`,
  'rolled-back': ({ by }) => `Rolled back by ${by}`,
  pushed: ({ by }) => `Pushed by ${by}`,
};

/** All that has been live, and what going back to each would change. It opens on the one before the present. */
export function PublicationsDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const protection = useProtection(name);
  const query = usePublications(name);
  const canRollBack = useCan('admin');
  const [picked, setPicked] = useState<number>();
  const all = query.data ?? [];
  const chosen = all.find(({ number }) => number === picked) ?? all[1] ?? all[0];
  const isEarlier = chosen !== undefined && chosen.number !== protection?.live.number;
  return (
    <Dialog
      wide
      title={`Publications of ${name}`}
      description="Rolling back makes an earlier one live at once, with the agents, rules and routines that it had."
      onClose={onClose}
    >
      <div className="flex h-[60dvh] min-h-0 border-t max-md:flex-col">
        <Loaded query={query} what="the publications">
          {() => (
            <>
              <div className="shrink-0 overflow-auto p-1.5 max-md:max-h-36 max-md:border-b md:w-64 md:border-r">
                <fieldset aria-label="Publications" className="min-w-0">
                  {all.map((publication) => (
                    <RadioRow
                      key={publication.number}
                      name="publication"
                      isChosen={publication === chosen}
                      onChoose={() => setPicked(publication.number)}
                    >
                      <Summary publication={publication} isLive={publication.number === protection?.live.number} />
                    </RadioRow>
                  ))}
                </fieldset>
              </div>
              <div className="grid min-w-0 flex-1 auto-rows-max grid-cols-1 gap-4 overflow-auto p-4">
                {isEarlier ? <Changes name={name} to={chosen} /> : <IsLive />}
              </div>
            </>
          )}
        </Loaded>
      </div>
      <DialogFooter>
        {chosen?.request && (
          <Link href={reviewPath(chosen.request)} className={buttonClass('ghost', 'mr-auto')}>
            View its request
          </Link>
        )}
        {canRollBack && protection && isEarlier ? (
          <RollBackButton protection={protection} to={chosen} onDone={onClose} />
        ) : (
          <p className="flex h-7 items-center text-muted text-xs">
            {canRollBack ? 'Choose an earlier one to roll back.' : 'Rolling back needs the admin role.'}
          </p>
        )}
      </DialogFooter>
    </Dialog>
  );
}

function Summary({ publication, isLive }: { publication: Publication; isLive: boolean }): ReactNode {
  const { version, origin, commit, createdAt } = publication;
  return (
    <>
      <span className="flex items-center gap-2">
        <span className="mr-auto font-medium">Version {version}</span>
        {commit && <CommitBadge commit={commit} />}
        {isLive && <Badge tone="good">Runs</Badge>}
      </span>
      <span className="wrap-anywhere block text-muted text-xs">
        {ORIGINS[origin](publication)} · <TimeAgo at={createdAt} />
      </span>
    </>
  );
}

function Changes({ name, to }: { name: string; to: Publication }): ReactNode {
  const query = useQuery(api.publishing.previewRollback.queryOptions({ name, to: to.number }, { gcTime: 0 }));
  return (
    <Loaded query={query} what="the changes">
      {(changes) =>
        changes.length > 0 ? <ChangedFiles changes={changes} afterLabel="After rolling back" /> : <IsLive />
      }
    </Loaded>
  );
}

function IsLive(): ReactNode {
  return (
    <EmptyState icon={ShieldCheck} title="This is what runs">
      Schedules, triggers and the Run button start it.
    </EmptyState>
  );
}
