import { useMutation, useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { Checkbox, Checklist } from '@/components/ui/checklist';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { SelectField, TextField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { ENVIRONMENTS } from '@/lib/environments';
import {
  type ChannelReport,
  EVENT_LABELS,
  EVENTS,
  type MailTarget,
  SMTP_PORTS,
  type Target,
} from '@/lib/notifications/channel';
import type { ChannelChange } from '@/lib/notifications/channel-change';
import { refreshNotifications } from './changes';

interface ChannelDialogProps {
  existing?: ChannelReport;
  onClose: () => void;
  onSaved?: () => void;
}

type Security = MailTarget['security'];

const KEPT = 'Stored. Leave it empty to keep it';

function changeOf(form: FormData, kind: Target['kind']): ChannelChange {
  const text = (name: string) => String(form.get(name) ?? '');
  const security = text('security') as Security;
  const mail = {
    host: text('host'),
    port: Number(text('port')) || SMTP_PORTS[security],
    security,
    user: text('user'),
    from: text('from'),
    to: text('to')
      .split(/[\s,;，]+/)
      .filter(Boolean),
    to_reviewers: form.has('to_reviewers'),
  };
  return {
    name: text('name'),
    events: EVENTS.filter((event) => form.getAll('events').includes(event)),
    routines: form.getAll('routines').map(String),
    environments: ENVIRONMENTS.filter((name) => form.getAll('environments').includes(name)),
    secret: text('secret') || undefined,
    mail: kind === 'email' ? mail : undefined,
  };
}

export function ChannelDialog({ existing, onClose, onSaved }: ChannelDialogProps): ReactNode {
  const [kind, setKind] = useState(existing?.target.kind ?? 'slack');
  const routines = useQuery(api.routines.list.queryOptions()).data?.routines.map(({ name }) => name) ?? [];
  const add = useMutation(api.notifications.add.mutationOptions({ onSuccess: refreshNotifications }));
  const edit = useMutation(api.notifications.edit.mutationOptions({ onSuccess: refreshNotifications }));
  const { error, isPending } = existing ? edit : add;
  const hasSecret = existing !== undefined && !existing.needs_secret;

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const change = changeOf(new FormData(event.currentTarget), kind);
    const then = { onSuccess: () => [onSaved?.(), onClose()] };
    if (existing) edit.mutate({ ...change, name: existing.name }, then);
    else add.mutate({ ...change, kind }, then);
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.name}` : 'Add a channel'}
      description="It hears of what happens from now on."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="space-y-4 overflow-auto border-t p-5">
          {!existing && (
            <div className="grid gap-x-3 gap-y-4 sm:grid-cols-2">
              <SelectField
                label="Kind"
                value={kind}
                onChange={(event) => setKind(event.target.value as Target['kind'])}
              >
                <option value="slack">Slack-compatible webhook</option>
                <option value="email">E-mail</option>
              </SelectField>
              <TextField label="Name" name="name" required placeholder="ops" />
            </div>
          )}
          {kind === 'slack' ? (
            <TextField
              label="Webhook URL"
              name="secret"
              type="url"
              required={!hasSecret}
              placeholder={hasSecret ? KEPT : 'https://hooks.slack.com/services/…'}
              hint="It is stored encrypted, and never shown again."
            />
          ) : (
            <MailFields
              target={existing?.target.kind === 'email' ? existing.target : undefined}
              hasSecret={hasSecret}
            />
          )}
          <Checklist
            label="Events"
            name="events"
            options={EVENTS}
            labels={EVENT_LABELS}
            chosen={existing?.events ?? EVENTS}
          />
          <Checklist
            label="Environments"
            hint="(all, if none is ticked)"
            name="environments"
            options={ENVIRONMENTS}
            chosen={existing?.environments ?? []}
          />
          <Checklist
            label="Routines"
            hint="(all, if none is ticked)"
            name="routines"
            options={[...new Set([...(existing?.routines ?? []), ...routines])]}
            chosen={existing?.routines ?? []}
          />
        </div>
        {error && (
          <div className="px-5 pb-3">
            <Notice tone="bad">{messageOf(error)}</Notice>
          </div>
        )}
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={isPending}>
            Save
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

function MailFields({ target, hasSecret }: { target?: MailTarget; hasSecret: boolean }): ReactNode {
  const [security, setSecurity] = useState(target?.security ?? 'starttls');
  return (
    <>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_7rem_5.5rem] max-sm:[&>:first-child]:col-span-2">
        <TextField label="SMTP host" name="host" required placeholder="smtp.example.com" defaultValue={target?.host} />
        <SelectField
          label="Encryption"
          name="security"
          value={security}
          onChange={(event) => setSecurity(event.target.value as Security)}
        >
          <option value="starttls">STARTTLS</option>
          <option value="tls">TLS</option>
          <option value="none">None</option>
        </SelectField>
        <TextField
          label="Port"
          name="port"
          type="number"
          min={1}
          max={65_535}
          placeholder={String(SMTP_PORTS[security])}
          defaultValue={target?.port}
        />
      </div>
      <div className="grid grid-cols-2 gap-3">
        <TextField label="User" name="user" placeholder="None" defaultValue={target?.user} />
        <TextField
          label="Password"
          name="secret"
          type="password"
          autoComplete="new-password"
          placeholder={hasSecret && target?.user ? KEPT : ''}
        />
      </div>
      <TextField
        label="From"
        name="from"
        type="email"
        required
        placeholder="routinely@example.com"
        defaultValue={target?.from}
      />
      <TextField
        label="To"
        name="to"
        placeholder="Addresses, with commas between"
        defaultValue={target?.to.join(', ')}
      />
      <Checkbox name="to_reviewers" defaultChecked={target?.to_reviewers ?? true}>
        Also write to those whom a review waits for
      </Checkbox>
    </>
  );
}
