import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';

/** For the overview, and only for those who can mend it. */
export function DeliveryTrouble(): ReactNode {
  const { data } = useQuery(api.notifications.trouble.queryOptions(undefined, { enabled: useCan('admin') }));
  if (!data?.length) return null;
  const link = (
    <Link href="/settings/notifications" className={buttonClass()}>
      See the deliveries
    </Link>
  );
  return (
    <div className="mx-auto w-full max-w-6xl px-4 pt-4 lg:px-6 lg:pt-6">
      <Notice tone="warn" title="Notifications are not getting through" actions={link}>
        {data.join('\n')}
      </Notice>
    </div>
  );
}
