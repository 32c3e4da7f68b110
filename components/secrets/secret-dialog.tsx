import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, messageOf, queryClient } from '@/components/api/client';
import { refreshSettings } from '@/components/settings/panel';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS } from '@/components/ui/fields';
import { TextField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { DEFAULT_ENVIRONMENT, type EnvironmentName, withoutLastLineBreak } from '@/lib/environments';
import { EnvironmentField } from './environment-field';

export interface SecretPlace {
  name: string;
  environment: EnvironmentName;
}

/** With a name, only the value is asked for. */
type SecretDialogProps = Partial<SecretPlace> & { existing: SecretPlace[]; onClose: () => void };

// A browser's spelling check may send what is typed to a service.
const UNCHECKED = { autoComplete: 'off', autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false };

export async function refreshSecrets(): Promise<void> {
  await Promise.all([queryClient.invalidateQueries({ queryKey: api.secrets.pathKey() }), refreshSettings()]);
}

export function SecretDialog({ existing, onClose, ...given }: SecretDialogProps): ReactNode {
  const [name, setName] = useState(given.name ?? '');
  const [environment, setEnvironment] = useState(given.environment ?? DEFAULT_ENVIRONMENT);
  const [value, setValue] = useState('');
  // The page keeps no copy of the value once the dialog has closed.
  const save = useMutation(
    api.secrets.set.mutationOptions({ gcTime: 0, onSuccess: () => refreshSecrets().then(onClose) }),
  );
  const faulty = save.error?.data?.problems[0]?.path;
  const replaces = existing.some((secret) => secret.name === name.trim() && secret.environment === environment);

  return (
    <Dialog
      title={given.name ? `Set ${given.name} in ${environment}` : 'Add a secret'}
      description="Once it is saved, its value cannot be read back."
      onClose={onClose}
    >
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ name: name.trim(), environment, value: withoutLastLineBreak(value) });
        }}
      >
        <div className="space-y-4 overflow-auto border-t p-5">
          {!given.name && (
            <>
              <TextField
                label="Name"
                {...UNCHECKED}
                required
                placeholder="GITHUB_TOKEN"
                aria-invalid={faulty === 'name'}
                value={name}
                onChange={(event) => setName(event.target.value)}
                className="font-mono"
              />
              <EnvironmentField value={environment} onChange={setEnvironment} />
            </>
          )}
          <label className="block space-y-1.5">
            <span className="block font-medium">Value</span>
            <textarea
              {...UNCHECKED}
              required
              rows={3}
              aria-invalid={faulty === 'value'}
              value={value}
              onChange={(event) => setValue(event.target.value)}
              className={cn(FIELD_CLASS, 'block py-1.5 font-mono [-webkit-text-security:disc]')}
            />
          </label>
          {save.error && <Notice tone="bad">{messageOf(save.error)}</Notice>}
        </div>
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            {replaces ? 'Replace' : 'Save'}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
