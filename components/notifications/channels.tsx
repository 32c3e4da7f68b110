import { useMutation, useQuery } from '@tanstack/react-query';
import { Bell, Mail, Pencil, Plus, Send, Trash2, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Panel } from '@/components/settings/panel';
import { Button, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { EmptyState } from '@/components/ui/states';
import { TestOutcome } from '@/components/ui/test-outcome';
import { type ChannelReport, describeInterests, describeTarget } from '@/lib/notifications/channel';
import { QUICK_CHANGE } from './changes';
import { ChannelDialog } from './channel-dialog';

export function Channels(): ReactNode {
  const query = useQuery(api.notifications.channels.queryOptions());
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add channel
    </Button>
  );
  return (
    <Panel title="Channels" note="Where word of reviews, failed runs and missed schedule ticks goes." action={add}>
      <Loaded query={query} what="the channels" skeletonRows={2}>
        {(channels) =>
          channels.length === 0 ? (
            <EmptyState icon={Bell} title="No channels yet">
              Add a Slack-compatible webhook or a mail server.
            </EmptyState>
          ) : (
            <ul className="divide-y">
              {channels.map((channel) => (
                <ChannelRow key={channel.name} channel={channel} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {isAdding && <ChannelDialog onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function ChannelRow({ channel }: { channel: ChannelReport }): ReactNode {
  const { name, target } = channel;
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const test = useMutation(api.notifications.test.mutationOptions());
  const remove = useMutation(api.notifications.remove.mutationOptions(QUICK_CHANGE));
  const result = test.error ? { ok: false, message: messageOf(test.error) } : test.data;
  const Icon = target.kind === 'slack' ? Webhook : Mail;
  const close = () => setDialog(undefined);
  return (
    <li aria-label={name} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="wrap-anywhere min-w-56 flex-1">
          <h3 className="flex items-center gap-2 font-medium">
            <Icon className="size-3.5 shrink-0 text-faint" />
            {name}
          </h3>
          <p className="text-muted text-xs">{describeInterests(channel)}</p>
          <p className="text-faint text-xs">{describeTarget(target)}</p>
        </div>
        <div className="flex items-center gap-1.5">
          <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => setDialog('edit')} />
          <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setDialog('remove')} />
          <Button icon={Send} busy={test.isPending} onClick={() => test.mutate({ name })}>
            Send a test
          </Button>
        </div>
      </div>
      {channel.needs_secret && (
        <Notice tone="warn">
          Its {target.kind === 'slack' ? 'URL' : 'password'} was lost with the key. Enter it again.
        </Notice>
      )}
      <TestOutcome result={result} />
      {dialog === 'edit' && <ChannelDialog existing={channel} onClose={close} onSaved={test.reset} />}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Its deliveries go with it, and those that wait are not sent."
          confirm="Remove"
          onConfirm={() => remove.mutate({ name })}
          onClose={close}
        />
      )}
    </li>
  );
}
