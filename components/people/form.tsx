import type { FormEvent, ReactNode } from 'react';
import { TextField } from '@/components/ui/labelled-fields';
import { PASSWORD_LENGTH } from '@/lib/passwords';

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
