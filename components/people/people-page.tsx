'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus, UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan, useMe } from '@/components/api/use-can';
import { Panel } from '@/components/settings/panel';
import { PanelList } from '@/components/settings/panel-list';
import { Button } from '@/components/ui/button';
import { Groups } from './groups';
import { AT_ONCE, Expiry, RoleBadge, Row } from './parts';
import { type Directory, personDetail } from './person-detail';
import { InviteDialog } from './person-dialogs';
import { PersonMenu } from './person-menu';
import { TokenDialog, TokenRows } from './tokens';

export function PeoplePage(): ReactNode {
  const isAdmin = useCan('admin');
  const query = useQuery(api.people.directory.queryOptions());
  return (
    <Loaded query={query} what="the people">
      {(directory) => (
        <>
          <People directory={directory} isAdmin={isAdmin} />
          {isAdmin && <OpenLinks />}
          {(directory.groups.length > 0 || (isAdmin && directory.people.length > 1)) && (
            <Groups directory={directory} isAdmin={isAdmin} />
          )}
          {isAdmin && <Tokens />}
        </>
      )}
    </Loaded>
  );
}

function People({ directory: { people, groups }, isAdmin }: { directory: Directory; isAdmin: boolean }): ReactNode {
  const me = useMe();
  const [isInviting, setInviting] = useState(false);
  return (
    <Panel
      title="People"
      note={isAdmin ? 'Everyone who can sign in.' : 'Everyone who can sign in. Only an admin can change this.'}
      action={
        isAdmin && (
          <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
            Invite
          </Button>
        )
      }
    >
      <PanelList items={people} textOf={(person) => `${person.displayName} ${personDetail(person)} ${person.role}`}>
        {(person) => (
          <Row
            key={person.name}
            title={
              <>
                {person.displayName}
                {person.name === me?.name && <span className="font-normal text-faint text-xs">you</span>}
              </>
            }
            detail={personDetail(person)}
          >
            <RoleBadge role={person.role} />
            {isAdmin && <PersonMenu person={person} groups={groups} />}
          </Row>
        )}
      </PanelList>
      {isInviting && <InviteDialog groups={groups} onClose={() => setInviting(false)} />}
    </Panel>
  );
}

function OpenLinks(): ReactNode {
  const links = useQuery(api.people.links.queryOptions()).data;
  const revoke = useMutation(api.people.revokeLink.mutationOptions(AT_ONCE));
  if (!links?.length) return null;
  return (
    <Panel title="Open links" note="Invitations and reset links that nobody has used yet.">
      <PanelList items={links} textOf={({ name, email }) => `${name} ${email}`}>
        {({ kind, name, email, role, created_by, expires_at }) => (
          <Row
            key={name}
            title={kind === 'reset' ? name : email}
            detail={
              <>
                {kind === 'reset' ? 'Reset link' : 'Invitation'} from {created_by} · <Expiry at={expires_at} />
              </>
            }
          >
            {kind !== 'reset' && <RoleBadge role={role} />}
            <Button
              variant="ghost"
              aria-label={`Revoke the link of ${name}`}
              onClick={() => revoke.mutate({ person: name })}
            >
              Revoke
            </Button>
          </Row>
        )}
      </PanelList>
    </Panel>
  );
}

function Tokens(): ReactNode {
  const query = useQuery(api.tokens.list.queryOptions());
  const [isCreating, setCreating] = useState(false);
  return (
    <Panel
      title="Tokens"
      note="Those of services, such as CI, and everyone's personal ones."
      action={
        <Button icon={Plus} onClick={() => setCreating(true)}>
          New service token
        </Button>
      }
    >
      <Loaded query={query} what="the tokens" skeletonRows={1}>
        {(tokens) => <TokenRows tokens={tokens} />}
      </Loaded>
      {isCreating && <TokenDialog onClose={() => setCreating(false)} />}
    </Panel>
  );
}
