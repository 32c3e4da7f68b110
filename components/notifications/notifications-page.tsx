'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { Panel } from '@/components/settings/panel';
import { Switch } from '@/components/ui/switch';
import { QUICK_CHANGE } from './changes';
import { Channels } from './channels';
import { Deliveries } from './deliveries';

export function NotificationsPage(): ReactNode {
  const isAdmin = useCan('admin');
  const channels = useQuery(api.notifications.channels.queryOptions(undefined, { enabled: isAdmin }));
  return (
    <>
      {isAdmin && <Channels />}
      <OwnMail isAdmin={isAdmin} />
      {!!channels.data?.length && <Deliveries />}
    </>
  );
}

function OwnMail({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const query = useQuery(api.notifications.ownMail.queryOptions());
  const set = useMutation(api.notifications.setOwnMail.mutationOptions(QUICK_CHANGE));
  if (isAdmin && !query.data?.is_offered) return null;
  return (
    <Panel
      title="Your e-mail"
      note={isAdmin ? 'Each person decides for themselves.' : 'Only an admin can change the channels.'}
    >
      <Loaded query={query} what="your setting" skeletonRows={1}>
        {({ is_offered, address, is_on }) => (
          <div className="flex items-center gap-4 px-4 py-3">
            <div className="wrap-anywhere min-w-0 flex-1">
              <label htmlFor="own-mail" className="font-medium">
                E-mail me when a review waits for me
              </label>
              <p className="text-faint text-xs">
                {is_offered ? (address ?? 'Your account has no address yet.') : 'No channel sends such e-mail yet.'}
              </p>
            </div>
            <Switch id="own-mail" isOn={is_on} onChange={(isOn) => set.mutate({ is_on: isOn })} />
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
