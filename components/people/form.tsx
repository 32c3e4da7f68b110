import { type ComponentProps, type FormEvent, type ReactNode, useId } from 'react';
import { cn } from '@/components/ui/cn';
import { FIELD_CLASS, Select } from '@/components/ui/fields';
import { PASSWORD_LENGTH } from '@/lib/passwords';

interface Labelled {
  label: string;
  hint?: string;
}

function Field({ label, hint, children }: Labelled & { children: (ids: object) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 space-y-1">
      <label htmlFor={id} className="block font-medium text-xs">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <input {...ids} spellCheck={false} className={cn(FIELD_CLASS, 'h-8 read-only:bg-sunken')} {...rest} />}
    </Field>
  );
}

export function SelectField({ label, hint, ...rest }: Labelled & ComponentProps<'select'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <Select {...ids} {...rest} />}
    </Field>
  );
}

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <TextField
      label={label}
      hint={`At least ${PASSWORD_LENGTH.min} characters.`}
      name="password"
      type="password"
      autoComplete="new-password"
      required
      minLength={PASSWORD_LENGTH.min}
    />
  );
}

/** Reads a submitted form by its fields' names. A field that is not there is empty. */
export interface Values {
  text(name: string): string;
  list(name: string): string[];
}

export function submitting(send: (values: Values) => void): (event: FormEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    send({ text: (name) => String(data.get(name) ?? ''), list: (name) => data.getAll(name).map(String) });
  };
}
