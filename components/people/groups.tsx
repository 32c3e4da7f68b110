import { useMutation } from '@tanstack/react-query';
import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Panel } from '@/components/settings/panel';
import { PanelList } from '@/components/settings/panel-list';
import { Button, IconButton } from '@/components/ui/button';
import { Checklist } from '@/components/ui/checklist';
import { ConfirmDialog } from '@/components/ui/dialog';
import { TextField } from '@/components/ui/labelled-fields';
import { nameSome } from '@/lib/words';
import type { Values } from './form';
import { AT_ONCE, FormDialog, IN_FORM, Row } from './parts';
import type { Directory, Person } from './person-detail';

function membersOf(people: Person[], group: string): string[] {
  return people.filter(({ groups }) => groups.includes(group)).map(({ name }) => name);
}

export function Groups({ directory, isAdmin }: { directory: Directory; isAdmin: boolean }): ReactNode {
  // The empty name is a new group.
  const [edited, setEdited] = useState<string>();
  const [doomed, setDoomed] = useState<string>();
  const remove = useMutation(api.people.deleteGroup.mutationOptions(AT_ONCE));
  return (
    <Panel
      title="Groups"
      note="A routine can name a group as its approvers."
      action={
        isAdmin && (
          <Button icon={Plus} onClick={() => setEdited('')}>
            New group
          </Button>
        )
      }
    >
      <PanelList
        items={directory.groups}
        textOf={(name) => name}
        empty="No groups yet. Make one for those who approve the same things."
      >
        {(name) => (
          <Row key={name} title={name} detail={nameSome(membersOf(directory.people, name)) || 'Nobody yet'}>
            {isAdmin && <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => setEdited(name)} />}
            {isAdmin && <IconButton label={`Delete ${name}`} icon={Trash2} onClick={() => setDoomed(name)} />}
          </Row>
        )}
      </PanelList>
      {edited !== undefined && (
        <GroupDialog group={edited} people={directory.people} onClose={() => setEdited(undefined)} />
      )}
      {doomed && (
        <ConfirmDialog
          title={`Delete ${doomed}?`}
          description="Its members stay, but can no longer approve what names only this group."
          confirm="Delete"
          onConfirm={() => remove.mutate({ name: doomed })}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Panel>
  );
}

function GroupDialog({ group, people, onClose }: { group: string; people: Person[]; onClose: () => void }): ReactNode {
  const change = useMutation(api.people.changeGroup.mutationOptions(IN_FORM));
  const [members] = useState(() => membersOf(people, group));
  function save({ text, list }: Values): void {
    const chosen = list('member');
    const add = chosen.filter((name) => !members.includes(name));
    const remove = members.filter((name) => !chosen.includes(name));
    change.mutate({ name: group || text('name'), add, remove }, { onSuccess: onClose });
  }
  return (
    <FormDialog
      title={group ? `Edit ${group}` : 'New group'}
      description="A group gives no role."
      submit="Save"
      change={change}
      onSubmit={save}
      onClose={onClose}
    >
      {!group && <TextField label="Name" name="name" placeholder="release-managers" required />}
      <Checklist label="Members" name="member" options={people.map(({ name }) => name)} chosen={members} />
    </FormDialog>
  );
}
