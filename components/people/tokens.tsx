import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client, type Outputs } from '@/components/api/client';
import { useMe } from '@/components/api/use-can';
import { PanelList } from '@/components/settings/panel-list';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { SelectField, TextField } from '@/components/ui/labelled-fields';
import { TimeAgo } from '@/components/ui/time';
import { hasRole, type Role } from '@/lib/roles';
import type { Values } from './form';
import { AT_ONCE, Expiry, FormDialog, IN_FORM, RoleBadge, RoleField, Row, ShownOnce } from './parts';

type Token = Outputs['tokens']['list'][number];

/** `isOwn` is for the viewer's personal tokens. Without it these are an admin's tools. */
export function TokenRows({ tokens, isOwn }: { tokens: Token[]; isOwn?: boolean }): ReactNode {
  const [doomed, setDoomed] = useState<Token>();
  const revokeOwn = useMutation(api.account.revokeToken.mutationOptions(AT_ONCE));
  const revokeAny = useMutation(api.tokens.revoke.mutationOptions(AT_ONCE));
  return (
    <>
      <PanelList
        items={tokens}
        textOf={({ name, person }) => `${name} ${person ?? ''}`}
        empty="No tokens yet. Make one to call the API from a script."
      >
        {(token) => (
          <Row key={token.id} title={token.name} detail={<TokenDetail token={token} isOwn={isOwn} />}>
            <RoleBadge role={token.role} />
            <Button variant="ghost" aria-label={`Revoke ${token.name}`} onClick={() => setDoomed(token)}>
              Revoke
            </Button>
          </Row>
        )}
      </PanelList>
      {doomed && (
        <ConfirmDialog
          title={`Revoke ${doomed.name}?`}
          description="Whatever uses this token stops working at once."
          confirm="Revoke"
          onConfirm={() => (isOwn ? revokeOwn.mutate({ id: doomed.id }) : revokeAny.mutate({ name: doomed.id }))}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}

function TokenDetail({ token, isOwn }: { token: Token; isOwn?: boolean }): ReactNode {
  return (
    <>
      {!isOwn && `${token.person ? `Acts as ${token.person}` : 'Service'} · `}
      {token.last_used_at ? (
        <>
          used <TimeAgo at={token.last_used_at} />
        </>
      ) : (
        'never used'
      )}
      {' · '}
      {token.expires_at ? <Expiry at={token.expires_at} /> : 'no expiry'}
    </>
  );
}

export function TokenDialog({ isOwn, onClose }: { isOwn?: boolean; onClose: () => void }): ReactNode {
  const highest = useMe()?.role ?? 'viewer';
  const create = useMutation({
    ...IN_FORM,
    mutationFn({ text }: Values) {
      const input = { name: text('name'), role: text('role') as Role, expires: text('expires') || undefined };
      return isOwn ? client.account.createToken.mutate(input) : client.tokens.create.mutate(input);
    },
  });
  if (create.data) {
    const note = 'Send it as "Authorization: Bearer TOKEN", or set ROUTINELY_TOKEN.';
    return <ShownOnce title="Copy the token" note={note} text={create.data} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={isOwn ? 'New personal token' : 'New service token'}
      description={isOwn ? 'It acts as you, and never above your role.' : 'It acts under its own name, for no person.'}
      submit="Create"
      change={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextField label="Name" name="name" placeholder={isOwn ? 'laptop' : 'ci'} required />
      <RoleField initial={hasRole(highest, 'operator') ? 'operator' : highest} highest={highest} />
      <SelectField label="Expires" name="expires" defaultValue="90d">
        <option value="7d">In 7 days</option>
        <option value="90d">In 90 days</option>
        <option value="365d">In a year</option>
        <option value="">Never</option>
      </SelectField>
    </FormDialog>
  );
}
