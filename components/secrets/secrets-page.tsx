'use client';

import { useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { Panel } from '@/components/settings/panel';
import { PanelList } from '@/components/settings/panel-list';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { ENVIRONMENTS } from '@/lib/environments';
import { SecretDialog, type SecretPlace } from './secret-dialog';
import { type Secret, SecretRow } from './secret-row';

const FILTERS = [{ value: '', label: 'All' }, ...ENVIRONMENTS.map((value) => ({ value, label: value }))];

const textOf = ({ name, used_by }: Secret): string => [name, ...used_by.map((use) => use.name)].join(' ');

export function SecretsPage(): ReactNode {
  const query = useQuery(api.secrets.list.queryOptions());
  const hasEnvironments = useQuery(api.secrets.usesEnvironments.queryOptions()).data === true;
  const isAdmin = useCan('admin');
  const asked = useSearchParam('environment');
  const environment = ENVIRONMENTS.find((name) => name === asked);
  const [editing, setEditing] = useState<Partial<SecretPlace>>();
  const canSet = isAdmin && !query.data?.key_problem;
  const isShown = (secret: SecretPlace) => secret.environment === (environment ?? secret.environment);
  const rowProps = { isAdmin, showsEnvironment: hasEnvironments, onSet: canSet ? setEditing : undefined };
  const missing = query.data?.missing.filter(isShown) ?? [];
  const row = (secret: Secret) => (
    <SecretRow key={`${secret.environment} ${secret.name}`} secret={secret} {...rowProps} />
  );
  const none = (
    <EmptyState icon={KeyRound} title={environment ? `No secrets in ${environment}` : 'No secrets yet'}>
      A routine reads one as <code className="whitespace-nowrap text-ink text-xs">{'{{ secrets.NAME }}'}</code>.
      Providers, MCP servers and webhooks find their keys here too.
    </EmptyState>
  );

  return (
    <>
      {query.data?.key_problem && (
        <Notice tone="bad" title="The key does not fit">
          {query.data.key_problem}
        </Notice>
      )}
      {(hasEnvironments || environment) && (
        <Segmented
          label="Environment"
          className="-mb-4"
          value={environment ?? ''}
          options={FILTERS}
          onChange={(chosen) => setSearchParams({ environment: chosen || undefined })}
        />
      )}
      {missing.length > 0 && (
        <Panel
          title="Needed, and not set"
          note="This server cannot start these routines, or take their webhooks, without them."
        >
          <PanelList items={missing} textOf={textOf}>
            {row}
          </PanelList>
        </Panel>
      )}
      <Panel
        title="Secrets"
        note={`Values are encrypted, and never shown again.${isAdmin ? '' : ' Only an admin can change them.'}`}
        action={
          canSet && (
            <Button variant="primary" icon={Plus} onClick={() => setEditing({ environment })}>
              Add secret
            </Button>
          )
        }
      >
        <Loaded query={query} what="the secrets" skeletonRows={3}>
          {({ items }) => (
            <PanelList items={items.filter(isShown)} textOf={textOf} empty={none}>
              {row}
            </PanelList>
          )}
        </Loaded>
      </Panel>
      {editing && (
        <SecretDialog {...editing} existing={query.data?.items ?? []} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}
