import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Panel } from '@/components/settings/panel';
import { PanelList } from '@/components/settings/panel-list';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/fields';
import { formatExactTime } from '@/components/ui/format';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { TimeAgo } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { NOTICE_STATUSES, type NoticeReport, type NoticeStatus } from '@/lib/notifications/channel';
import { QUICK_CHANGE } from './changes';

const SHOWN = 100;

const LOOKS: Record<NoticeStatus, { tone: Tone; label: string }> = {
  waiting: { tone: 'accent', label: 'Waiting' },
  retrying: { tone: 'warn', label: 'Retrying' },
  sent: { tone: 'good', label: 'Sent' },
  failed: { tone: 'bad', label: 'Failed' },
  dropped: { tone: 'neutral', label: 'Dropped' },
};

export function Deliveries(): ReactNode {
  const asked = useSearchParam('status');
  const status = NOTICE_STATUSES.find((known) => known === asked);
  const query = useQuery(
    api.notifications.deliveries.queryOptions({ status, limit: SHOWN }, { placeholderData: keepPreviousData }),
  );
  const filter = (
    <Select
      aria-label="Status"
      className="h-7 w-32 text-xs"
      value={status ?? ''}
      onChange={(event) => setSearchParams({ status: event.target.value || undefined })}
    >
      <option value="">Any status</option>
      {NOTICE_STATUSES.map((option) => (
        <option key={option} value={option}>
          {LOOKS[option].label}
        </option>
      ))}
    </Select>
  );
  return (
    <Panel title="Deliveries" note={`The newest ${SHOWN}. They are kept for 30 days.`} action={filter}>
      <Loaded query={query} what="the deliveries" skeletonRows={3}>
        {(notices) => (
          <PanelList items={notices} empty={status ? 'None has this status.' : 'There has been nothing to tell yet.'}>
            {(notice) => <DeliveryRow key={notice.id} notice={notice} />}
          </PanelList>
        )}
      </Loaded>
    </Panel>
  );
}

function DeliveryRow({ notice }: { notice: NoticeReport }): ReactNode {
  const { id, title, channel, recipient, status, tries, reason, due_at, next_try_at } = notice;
  const resend = useMutation(api.notifications.resend.mutationOptions(QUICK_CHANGE));
  return (
    <li className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-4 py-2.5">
      <div className="wrap-anywhere min-w-48 flex-1">
        <p>{title}</p>
        <p className="text-faint text-xs">
          {[channel, recipient, tries > 1 && `${tries} tries`].filter(Boolean).join(' · ')} ·{' '}
          {next_try_at ? `next try ${formatExactTime(Date.parse(next_try_at))}` : <TimeAgo at={due_at} />}
        </p>
        {reason && <p className="text-muted text-xs">{reason}</p>}
      </div>
      <div className="flex h-7 items-center gap-2">
        {(status === 'failed' || status === 'retrying') && (
          <Button icon={RotateCw} busy={resend.isPending} onClick={() => resend.mutate({ id })}>
            Send again
          </Button>
        )}
        <Badge tone={LOOKS[status].tone}>{LOOKS[status].label}</Badge>
      </div>
    </li>
  );
}
