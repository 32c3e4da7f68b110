import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { TextField } from '@/components/ui/labelled-fields';
import { NewPasswordField } from '../form';
import { FormDialog, IN_FORM } from '../parts';

export function PasswordDialog(props: { name: string; hasPassword: boolean; onClose: () => void }): ReactNode {
  const change = useMutation(api.account.setPassword.mutationOptions(IN_FORM));
  function onSuccess(): void {
    toast.success('Your password is set.');
    props.onClose();
  }
  return (
    <FormDialog
      title={props.hasPassword ? 'Change your password' : 'Set a password'}
      description="This signs you out everywhere else."
      submit="Save"
      change={change}
      onSubmit={({ text }) => change.mutate({ password: text('password'), current: text('current') }, { onSuccess })}
      onClose={props.onClose}
    >
      <input hidden readOnly autoComplete="username" value={props.name} />
      {props.hasPassword && (
        <TextField label="Current password" name="current" type="password" autoComplete="current-password" required />
      )}
      <NewPasswordField label="New password" />
    </FormDialog>
  );
}

export function NameDialog({ displayName, onClose }: { displayName: string; onClose: () => void }): ReactNode {
  const change = useMutation(api.account.rename.mutationOptions(IN_FORM));
  return (
    <FormDialog
      title="Your full name"
      description="Runs and reviews keep your short name, which never changes."
      submit="Save"
      change={change}
      onSubmit={({ text }) => change.mutate({ displayName: text('full') }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TextField label="Full name" name="full" defaultValue={displayName} autoComplete="name" maxLength={100} />
    </FormDialog>
  );
}
