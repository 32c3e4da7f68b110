import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Checklist } from '@/components/ui/checklist';
import { SelectField, TextField } from '@/components/ui/labelled-fields';
import type { Role } from '@/lib/roles';
import { FormDialog, IN_FORM, RoleField, ShownOnce } from './parts';
import type { Person } from './person-detail';

interface Props {
  groups: string[];
  onClose: () => void;
}

export function InviteDialog({ groups, onClose }: Props): ReactNode {
  const invite = useMutation(api.people.invite.mutationOptions(IN_FORM));
  if (invite.data) {
    const { email, link } = invite.data;
    const note = `Send it to ${email}. It works once, for whoever has it.`;
    return <ShownOnce title="Copy the invitation" note={note} text={link} onClose={onClose} />;
  }
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to pass on."
      submit="Make the link"
      change={invite}
      onSubmit={({ text, list }) =>
        invite.mutate({
          email: text('email'),
          name: text('name') || undefined,
          role: text('role') as Role,
          groups: list('group'),
          expires: text('expires'),
        })
      }
      onClose={onClose}
    >
      <TextField label="E-mail address" name="email" type="email" required />
      <TextField
        label="Short name"
        hint="For routines and the history. It never changes."
        name="name"
        placeholder="From the address"
      />
      <RoleField initial="viewer" />
      <Checklist label="Groups" name="group" options={groups} chosen={[]} />
      <SelectField label="The link expires" name="expires" defaultValue="7d">
        <option value="1d">In a day</option>
        <option value="7d">In 7 days</option>
        <option value="30d">In 30 days</option>
      </SelectField>
    </FormDialog>
  );
}

export function EditDialog({ person, groups, onClose }: Props & { person: Person }): ReactNode {
  const change = useMutation(api.people.change.mutationOptions(IN_FORM));
  return (
    <FormDialog
      title={`Edit ${person.displayName}`}
      description="Changes apply at once, to their sign-ins and tokens too."
      submit="Save"
      change={change}
      onSubmit={({ text, list }) =>
        change.mutate(
          { person: person.name, email: text('email') || undefined, role: text('role') as Role, groups: list('group') },
          { onSuccess: onClose },
        )
      }
      onClose={onClose}
    >
      <TextField
        label="E-mail address"
        name="email"
        type="email"
        defaultValue={person.email ?? ''}
        required={person.email !== null}
      />
      <RoleField initial={person.role} />
      <Checklist label="Groups" name="group" options={groups} chosen={person.groups} />
    </FormDialog>
  );
}
