import { type ComponentProps, type ReactNode, useId } from 'react';
import { cn } from './cn';
import { FIELD_CLASS, Select } from './fields';

interface Labelled {
  label: string;
  hint?: string;
}

function Field({ label, hint, children }: Labelled & { children: (ids: object) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, className, ...rest }: Labelled & ComponentProps<'input'>): ReactNode {
  const classes = cn(FIELD_CLASS, 'block h-8 read-only:bg-sunken', className);
  return (
    <Field label={label} hint={hint}>
      {(ids) => <input {...ids} autoComplete="off" spellCheck={false} className={classes} {...rest} />}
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
