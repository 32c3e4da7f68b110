'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useMe } from '@/components/api/use-can';
import { Panel } from '@/components/settings/panel';
import { PanelList } from '@/components/settings/panel-list';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { TimeAgo } from '@/components/ui/time';
import { AT_ONCE, RoleBadge, Row } from '../parts';
import { personDetail } from '../person-detail';
import { TokenDialog, TokenRows } from '../tokens';
import { browserName } from './browser-name';
import { NameDialog, PasswordDialog } from './dialogs';

export function AccountPage(): ReactNode {
  const name = useMe()?.name ?? '';
  const me = useQuery(api.people.directory.queryOptions()).data?.people.find((person) => person.name === name);
  const account = useQuery(api.account.get.queryOptions());
  const [open, setOpen] = useState<'name' | 'password' | 'token'>();
  const close = (): void => setOpen(undefined);
  return (
    <Loaded query={account} what="your account">
      {({ hasPassword, tokens, signIns }) => (
        <>
          <Panel title="You" note="Your role, groups and address are changed by an admin, under People.">
            <ul className="divide-y">
              <Row title={me?.displayName ?? name} detail={me && personDetail(me)}>
                {me && <RoleBadge role={me.role} />}
                <Button onClick={() => setOpen('name')}>Edit name</Button>
              </Row>
              <Row title="Password" detail={hasPassword ? `You sign in as ${name}.` : 'You have none yet.'}>
                <Button onClick={() => setOpen('password')}>{hasPassword ? 'Change' : 'Set a'} password</Button>
              </Row>
            </ul>
          </Panel>
          <Panel
            title="Personal tokens"
            note="For your own scripts and command line."
            action={
              <Button icon={Plus} onClick={() => setOpen('token')}>
                New token
              </Button>
            }
          >
            <TokenRows tokens={tokens} isOwn />
          </Panel>
          <SignIns signIns={signIns} />
          {open === 'name' && <NameDialog displayName={me?.displayName ?? ''} onClose={close} />}
          {open === 'password' && <PasswordDialog name={name} hasPassword={hasPassword} onClose={close} />}
          {open === 'token' && <TokenDialog isOwn onClose={close} />}
        </>
      )}
    </Loaded>
  );
}

function SignIns({ signIns }: Pick<Outputs['account']['get'], 'signIns'>): ReactNode {
  const revoke = useMutation(api.account.revokeSignIn.mutationOptions(AT_ONCE));
  return (
    <Panel title="Sign-ins" note="Each lasts 30 days. End any that you do not know.">
      <PanelList items={signIns}>
        {({ id, browser, address, created_at, is_current }) => (
          <Row
            key={id}
            title={browserName(browser)}
            detail={
              <>
                Signed in <TimeAgo at={created_at} />
                {address && ` from ${address}`}
              </>
            }
          >
            {is_current ? (
              <Badge tone="good">This browser</Badge>
            ) : (
              <Button variant="ghost" aria-label={`End ${browserName(browser)}`} onClick={() => revoke.mutate({ id })}>
                End
              </Button>
            )}
          </Row>
        )}
      </PanelList>
    </Panel>
  );
}
