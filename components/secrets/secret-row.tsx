import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { routinePath } from '@/components/routines/routine-path';
import { QUICK_CHANGE } from '@/components/settings/panel';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { TimeAgo } from '@/components/ui/time';
import { refreshSecrets, type SecretPlace } from './secret-dialog';

type Overview = Outputs['secrets']['list'];
export type Secret = Overview['items'][number] | Overview['missing'][number];

interface SecretRowProps {
  secret: Secret;
  isAdmin: boolean;
  showsEnvironment: boolean;
  /** Absent when this person cannot set one now. */
  onSet?: (place: SecretPlace) => void;
}

const ROLE_OF_USE = { routine: '', model: ' (model)', webhook: ' (webhook)', provider: ' (provider)' };
const MAX_USES_SHOWN = 8;

export function SecretRow({ secret, isAdmin, showsEnvironment, onSet }: SecretRowProps): ReactNode {
  const { name, environment, used_by } = secret;
  const stored = 'set_at' in secret ? secret : undefined;
  const [isRemoving, setRemoving] = useState(false);
  const remove = useMutation(api.secrets.remove.mutationOptions({ ...QUICK_CHANGE, onSettled: refreshSecrets }));
  const label = showsEnvironment ? `${name} in ${environment}` : name;
  const verb = stored && !stored.is_lost ? 'Replace' : 'Set';
  return (
    <li aria-label={label} className="flex min-h-13 flex-wrap items-center gap-2 px-4 py-2">
      <div className="wrap-anywhere min-w-48 flex-1">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="font-medium font-mono">{name}</h3>
          {showsEnvironment && <Badge tone={environment === 'production' ? 'accent' : 'neutral'}>{environment}</Badge>}
          {stored?.is_lost && <Badge tone="warn">Lost with the old key</Badge>}
        </div>
        <p className="text-faint text-xs">
          {stored && (
            <>
              Set by {stored.set_by} <TimeAgo at={stored.set_at} /> ·{' '}
            </>
          )}
          <Uses uses={used_by} verb={stored ? 'Used' : 'Needed'} />
        </p>
      </div>
      <div className="flex items-center gap-1.5">
        {stored && isAdmin && <IconButton label={`Remove ${label}`} icon={Trash2} onClick={() => setRemoving(true)} />}
        {onSet && (
          <Button aria-label={`${verb} ${label}`} onClick={() => onSet({ name, environment })}>
            {verb}
          </Button>
        )}
      </div>
      {isRemoving && (
        <ConfirmDialog
          title={`Remove ${label}?`}
          description="Its value cannot be brought back. Routines that need it no longer start; runs under way keep theirs."
          confirm="Remove"
          onConfirm={() => remove.mutate({ name, environment })}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}

function Uses({ uses, verb }: { uses: Secret['used_by']; verb: string }): ReactNode {
  if (uses.length === 0) return 'Nothing uses it';
  return (
    <>
      {verb} by{' '}
      {uses.slice(0, MAX_USES_SHOWN).map(({ kind, name }, index) => (
        <Fragment key={`${kind} ${name}`}>
          {index > 0 && ', '}
          <Link
            href={kind === 'provider' ? '/settings' : routinePath(name)}
            className="text-muted underline underline-offset-2 hover:text-ink"
          >
            {name}
          </Link>
          {ROLE_OF_USE[kind]}
        </Fragment>
      ))}
      {uses.length > MAX_USES_SHOWN && ` and ${uses.length - MAX_USES_SHOWN} more`}
    </>
  );
}
