import { useMutation, useQuery } from '@tanstack/react-query';
import { Pencil, PlugZap, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, messageOf, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { TestOutcome } from '@/components/ui/test-outcome';
import { PRESETS } from '@/lib/providers/presets';
import { ENVIRONMENT_PROVIDER } from '@/lib/providers/profile';
import { Panel, QUICK_CHANGE } from './panel';
import { ProviderDialog } from './provider-dialog';

type Provider = Outputs['providers']['list'][number];

const dollars = (amount: number) =>
  `$${amount.toLocaleString('en-US', { minimumFractionDigits: Number.isInteger(amount) ? 0 : 2, maximumFractionDigits: 6 })}`;

export function Providers({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const query = useQuery(api.providers.list.queryOptions());
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add provider
    </Button>
  );
  return (
    <Panel
      title="Model providers"
      note={`An agent uses the default one unless it names another.${isAdmin ? '' : ' Only an admin can change them.'}`}
      action={isAdmin && add}
    >
      <Loaded query={query} what="the providers" skeletonRows={3}>
        {(providers) => (
          <ul className="divide-y">
            {providers.map((provider) => (
              <ProviderRow key={provider.name} provider={provider} isAdmin={isAdmin} />
            ))}
          </ul>
        )}
      </Loaded>
      {isAdding && <ProviderDialog onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function ProviderRow({ provider, isAdmin }: { provider: Provider; isAdmin: boolean }): ReactNode {
  const { name, isDefault, profile, address, keySecret, problem, models } = provider;
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const test = useMutation(api.providers.test.mutationOptions());
  const makeDefault = useMutation(api.providers.makeDefault.mutationOptions(QUICK_CHANGE));
  const remove = useMutation(api.providers.remove.mutationOptions(QUICK_CHANGE));
  const isEnvironment = name === ENVIRONMENT_PROVIDER;
  const result = test.error ? { ok: false, message: messageOf(test.error) } : test.data;
  const close = () => setDialog(undefined);
  return (
    <li aria-label={name} className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="wrap-anywhere min-w-56 flex-1">
          <div className="flex flex-wrap items-center gap-2">
            <h3 className="font-medium">{name}</h3>
            {isDefault && <Badge tone="accent">Default</Badge>}
            {problem && <Badge tone={isDefault || !isEnvironment ? 'warn' : 'neutral'}>Not set up</Badge>}
          </div>
          <p className="text-faint text-xs">
            {[PRESETS[profile.kind].label, address, keySecret ? `key in ${keySecret}` : 'no key'].join(' · ')}
          </p>
        </div>
        {isAdmin && (
          <div className="flex items-center gap-1.5">
            {!isEnvironment && <IconButton label={`Edit ${name}`} icon={Pencil} onClick={() => setDialog('edit')} />}
            {!isEnvironment && (
              <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setDialog('remove')} />
            )}
            {!isDefault && (
              <Button busy={makeDefault.isPending} onClick={() => makeDefault.mutate({ name })}>
                Make default
              </Button>
            )}
            <Button icon={PlugZap} busy={test.isPending} disabled={!!problem} onClick={() => test.mutate({ name })}>
              Test
            </Button>
          </div>
        )}
      </div>
      <dl className="grid gap-x-4 gap-y-1.5 text-xs sm:grid-cols-3">
        {models.map(({ alias, model, price }) => (
          <div key={alias} className="flex min-w-0 gap-2">
            <dt className="w-11 shrink-0 text-faint">{alias}</dt>
            <dd className="wrap-anywhere">
              <div className="font-mono">{model}</div>
              <div className="text-faint tabular-nums">
                {price ? `${dollars(price.input)} in, ${dollars(price.output)} out per million` : 'Price unknown'}
              </div>
            </dd>
          </div>
        ))}
      </dl>
      {problem && (isDefault || !isEnvironment) && <Notice tone="warn">{problem}</Notice>}
      <TestOutcome result={result} />
      {dialog === 'edit' && <ProviderDialog existing={provider} onClose={close} onSaved={test.reset} />}
      {dialog === 'remove' && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description={`It is taken out of routinely.yaml, and agents that name it no longer start.${isDefault ? ' The ANTHROPIC_* variables become the default.' : ''}`}
          confirm="Remove"
          onConfirm={() => remove.mutate({ name })}
          onClose={close}
        />
      )}
    </li>
  );
}
