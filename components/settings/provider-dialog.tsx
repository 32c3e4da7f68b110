import { useMutation } from '@tanstack/react-query';
import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from 'react';
import { api, messageOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS, Select } from '@/components/ui/fields';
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

const INPUT_CLASS = cn(FIELD_CLASS, 'h-8 disabled:bg-sunken');

export function ProviderDialog({ existing, onClose, onSaved }: ProviderDialogProps): ReactNode {
  const [kind, setKind] = useState<ProviderKind>(existing?.profile.kind ?? 'deepseek');
  const [fields, setFields] = useState<Fields>(() => (existing ? fieldsOf(existing.profile) : {}));
  const save = useMutation(api.providers.save.mutationOptions({ onSuccess: refreshSettings }));
  const kindId = useId();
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
      title={existing ? `Edit “${existing.name}”` : 'Add a provider'}
      description="It is written to routinely.yaml. An empty field takes the value shown in grey."
      onClose={onClose}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="min-h-0 space-y-3.5 overflow-y-auto px-5 pb-5">
          <div className="grid grid-cols-2 gap-3">
            <div className="min-w-0">
              <label htmlFor={kindId} className="mb-1 block font-medium text-xs">
                Kind
              </label>
              <Select id={kindId} value={kind} onChange={(event) => setKind(event.target.value as ProviderKind)}>
                {PROVIDER_KINDS.map((option) => (
                  <option key={option} value={option}>
                    {PRESETS[option].label}
                  </option>
                ))}
              </Select>
            </div>
            <Field label="Name" placeholder={existing?.name ?? kind} disabled={!!existing} {...bound('name')} />
          </div>
          <Field
            label="Base URL"
            type="url"
            placeholder={preset.baseUrl}
            required={!preset.baseUrl}
            {...bound('baseUrl')}
          />
          <Field
            label="Variable that holds the key"
            hint="Its name, never the key. Set it where the server starts."
            placeholder={keySecretOf(profile) ?? 'No key'}
            {...bound('keySecret')}
          />
          <div className="grid gap-3 sm:grid-cols-3">
            {MODEL_ALIASES.map((alias) => (
              <Field
                key={alias}
                label={`Model for ${alias}`}
                placeholder={modelOfAlias(profile, alias)}
                required={alias === 'sonnet' && !modelOfAlias(profile, alias)}
                {...bound(alias)}
              />
            ))}
          </div>
          <Prices profile={profile} bound={bound} />
          <Field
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

function Field({ label, hint, ...input }: ComponentProps<'input'> & { label: string; hint?: string }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className="mb-1 block font-medium text-xs">
        {label}
      </label>
      <input
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        spellCheck={false}
        className={INPUT_CLASS}
        {...input}
      />
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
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
                  className={INPUT_CLASS}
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
