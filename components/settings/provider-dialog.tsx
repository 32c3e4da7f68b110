import { useMutation } from '@tanstack/react-query';
import { type ComponentProps, type FormEvent, type ReactNode, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS } from '@/components/ui/fields';
import { SelectField, TextField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { modelOfAlias } from '@/lib/providers/models';
import { keySecretOf, PRESETS } from '@/lib/providers/presets';
import { priceOf } from '@/lib/providers/prices';
import { MODEL_ALIASES, PROVIDER_KINDS, type ProviderKind, type ProviderProfile } from '@/lib/providers/profile';
import { refreshSettings } from './panel';
import { type Fields, fieldsOf, modelsToPrice, PRICE_PARTS, profileOf } from './provider-form';

interface ProviderDialogProps {
  existing?: { name: string; profile: ProviderProfile };
  onClose: () => void;
  onSaved?: () => void;
}

export function ProviderDialog({ existing, onClose, onSaved }: ProviderDialogProps): ReactNode {
  const [kind, setKind] = useState<ProviderKind>(existing?.profile.kind ?? 'deepseek');
  const [fields, setFields] = useState<Fields>(() => (existing ? fieldsOf(existing.profile) : {}));
  const save = useMutation(api.providers.save.mutationOptions({ onSuccess: refreshSettings }));
  const preset = PRESETS[kind];
  const profile = profileOf(kind, fields);
  const bound = (name: string) => ({
    value: fields[name] ?? '',
    onChange: (event: { target: { value: string } }) => setFields({ ...fields, [name]: event.target.value }),
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    const name = existing?.name ?? (fields.name?.trim() || kind);
    save.mutate({ name, profile, isNew: !existing }, { onSuccess: () => [onSaved?.(), onClose()] });
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.name}` : 'Add a provider'}
      description="It is written to routinely.yaml. An empty field takes the value shown in grey."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="space-y-4 overflow-auto border-t p-5">
          <div className="grid grid-cols-2 gap-3">
            <SelectField label="Kind" value={kind} onChange={(event) => setKind(event.target.value as ProviderKind)}>
              {PROVIDER_KINDS.map((option) => (
                <option key={option} value={option}>
                  {PRESETS[option].label}
                </option>
              ))}
            </SelectField>
            <TextField label="Name" placeholder={existing?.name ?? kind} disabled={!!existing} {...bound('name')} />
          </div>
          <TextField
            label="Base URL"
            type="url"
            placeholder={preset.baseUrl}
            required={!preset.baseUrl}
            {...bound('baseUrl')}
          />
          <TextField
            label="Variable that holds the key"
            hint="Its name, never the key. Set it where the server starts."
            placeholder={keySecretOf(profile) ?? 'No key'}
            {...bound('keySecret')}
          />
          <div className="grid gap-3 sm:grid-cols-3">
            {MODEL_ALIASES.map((alias) => (
              <TextField
                key={alias}
                label={`Model for ${alias}`}
                placeholder={modelOfAlias(profile, alias)}
                required={alias === 'sonnet' && !modelOfAlias(profile, alias)}
                {...bound(alias)}
              />
            ))}
          </div>
          <Prices profile={profile} bound={bound} />
          <TextField
            label="Context window, in tokens"
            type="number"
            min={2000}
            placeholder={kind === 'anthropic' ? 'By model' : String(preset.contextTokens)}
            {...bound('contextTokens')}
          />
        </div>
        {save.error && (
          <div className="px-5 pb-3">
            <Notice tone="bad">{messageOf(save.error)}</Notice>
          </div>
        )}
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.isPending}>
            Save
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

function Prices({
  profile,
  bound,
}: {
  profile: ProviderProfile;
  bound(name: string): ComponentProps<'input'>;
}): ReactNode {
  const models = modelsToPrice(profile);
  if (models.length === 0) return null;
  const parts = Object.entries(PRICE_PARTS) as [keyof typeof PRICE_PARTS, string][];
  return (
    <table className="w-full table-fixed text-xs">
      <thead>
        <tr className="text-left">
          <th className="w-[37%] font-medium">$ per million tokens</th>
          {parts.map(([part, label]) => (
            <th key={part} className="pl-2 font-normal text-faint">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {models.map((model) => (
          <tr key={model}>
            <th scope="row" className="wrap-anywhere pt-1.5 text-left font-mono font-normal">
              {model}
            </th>
            {parts.map(([part, label]) => (
              <td key={part} className="pt-1.5 pl-2">
                <input
                  type="number"
                  min={0}
                  step="any"
                  aria-label={`${label} price of ${model}`}
                  placeholder={String(priceOf(profile, model)?.[part] ?? '–')}
                  required={part !== 'cacheRead' && parts.some(([other]) => bound(`${other} ${model}`).value)}
                  className={cn(FIELD_CLASS, 'h-8')}
                  {...bound(`${part} ${model}`)}
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
