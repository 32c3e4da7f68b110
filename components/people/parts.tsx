import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api, messageOf, queryClient } from '@/components/api/client';
import { FirstAuthorNotice } from '@/components/settings/sandbox';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { formatExactTime, formatUntil } from '@/components/ui/format';
import { SelectField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { useNow } from '@/components/ui/time';
import { warningOfReach } from '@/lib/link-reach';
import { hasRole, ROLES, type Role } from '@/lib/roles';
import { submitting, type Values } from './form';

async function refresh(): Promise<void> {
  const keys = [api.people.pathKey(), api.account.pathKey(), api.tokens.pathKey(), api.session.pathKey()];
  await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}

/** Options of a change whose form shows its error. */
export const IN_FORM = { onSuccess: refresh };

/** Options of a change that has no form. */
export const AT_ONCE = {
  onSettled: refresh,
  onError: (error: { message: string }) => void toast.error(messageOf(error)),
};

interface RowProps {
  title: ReactNode;
  detail?: ReactNode;
  children?: ReactNode;
}

export function Row({ title, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex min-h-13 items-center gap-2 px-4 py-2">
      <div className="wrap-anywhere min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2 font-medium">{title}</div>
        {detail && <div className="text-faint text-xs">{detail}</div>}
      </div>
      {children}
    </li>
  );
}

export function RoleBadge({ role }: { role: string }): ReactNode {
  return <Badge tone={role === 'admin' ? 'accent' : 'neutral'}>{role}</Badge>;
}

export function Expiry({ at }: { at: string }): ReactNode {
  const [time, now] = [Date.parse(at), useNow(60_000)];
  return (
    <time dateTime={at} title={formatExactTime(time)} className="whitespace-nowrap">
      {time > now ? `expires ${formatUntil(time, now)}` : 'expired'}
    </time>
  );
}

interface FormDialogProps {
  title: string;
  description: string;
  submit: string;
  change: { isPending: boolean; error: { message: string } | null };
  onSubmit: (values: Values) => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ submit, change, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <form className="flex min-h-0 flex-col" onSubmit={submitting(onSubmit)}>
        <div className="space-y-4 overflow-auto border-t p-5">
          {children}
          {change.error && <Notice tone="bad">{messageOf(change.error)}</Notice>}
        </div>
        <DialogFooter>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={change.isPending}>
            {submit}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

/** A link or a token, of which the server keeps only a hash. */
export function ShownOnce(props: { title: string; note: string; text: string; onClose: () => void }): ReactNode {
  const warning = warningOfReach(props.text);
  return (
    <Dialog title={props.title} description={`${props.note} It is shown only now.`} onClose={props.onClose}>
      <div className="mx-5 mb-5 flex items-center gap-2 rounded-md border bg-sunken py-2 pr-2 pl-3">
        <code className="min-w-0 flex-1 select-all break-all text-xs">{props.text}</code>
        <CopyButton label="Copy" text={() => props.text} />
      </div>
      {warning && (
        <div className="mx-5 mb-5">
          <Notice tone="warn">{warning}</Notice>
        </div>
      )}
      <DialogFooter>
        <Button variant="primary" onClick={props.onClose}>
          Done
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

const ROLE_HINTS: Record<Role, string> = {
  viewer: 'Reads routines, runs and logs.',
  operator: 'Reads everything, starts and cancels runs, and decides reviews.',
  author: 'All that an operator does, and edits routines.',
  admin: 'All that an author does, and manages people, secrets and settings.',
};

export function RoleField({ initial, highest = 'admin' }: { initial: Role; highest?: Role }): ReactNode {
  const [role, setRole] = useState(initial);
  return (
    <>
      <SelectField
        label="Role"
        hint={ROLE_HINTS[role]}
        name="role"
        value={role}
        onChange={(event) => setRole(event.target.value as Role)}
      >
        {ROLES.filter((each) => hasRole(highest, each)).map((each) => (
          <option key={each}>{each}</option>
        ))}
      </SelectField>
      {role === 'author' && <FirstAuthorNotice />}
    </>
  );
}
