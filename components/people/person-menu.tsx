import { useMutation } from '@tanstack/react-query';
import { Ellipsis, KeyRound, LogOut, Pencil, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { formatCount } from '@/components/ui/format';
import { LazyMenu } from '@/components/ui/lazy-menu';
import { AT_ONCE, ShownOnce } from './parts';
import type { Person } from './person-detail';
import { EditDialog } from './person-dialogs';

export function PersonMenu({ person, groups }: { person: Person; groups: string[] }): ReactNode {
  const [open, setOpen] = useState<'edit' | 'remove'>();
  const close = (): void => setOpen(undefined);
  const reset = useMutation(api.people.resetLink.mutationOptions(AT_ONCE));
  const remove = useMutation(api.people.remove.mutationOptions(AT_ONCE));
  const signOut = useMutation(
    api.people.signOut.mutationOptions({
      ...AT_ONCE,
      onSuccess: (count) => void toast.success(`Ended ${formatCount(count, 'sign-in')}.`),
    }),
  );
  const input = { person: person.name };
  return (
    <>
      <LazyMenu
        trigger={<IconButton label={`Manage ${person.name}`} icon={Ellipsis} />}
        items={[
          { label: 'Edit', icon: Pencil, onSelect: () => setOpen('edit') },
          { label: 'Make a reset link', icon: KeyRound, onSelect: () => reset.mutate(input) },
          { label: 'Sign out everywhere', icon: LogOut, onSelect: () => signOut.mutate(input) },
          { label: 'Remove', icon: UserMinus, onSelect: () => setOpen('remove') },
        ]}
      />
      {open === 'edit' && <EditDialog person={person} groups={groups} onClose={close} />}
      {open === 'remove' && (
        <ConfirmDialog
          title={`Remove ${person.displayName}?`}
          description={`Their sign-ins and personal tokens end at once. The name "${person.name}" stays in the history, and is never given again.`}
          confirm="Remove"
          onConfirm={() => remove.mutate(input)}
          onClose={close}
        />
      )}
      {reset.data && (
        <ShownOnce
          title="Copy the reset link"
          note={`Whoever has it can set the password of ${person.name}, once and within a day.`}
          text={reset.data.link}
          onClose={reset.reset}
        />
      )}
    </>
  );
}
