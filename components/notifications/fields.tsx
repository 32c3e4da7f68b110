import { type ComponentProps, type ReactNode, useId } from 'react';
import { cn } from '@/components/ui/cn';
import { FIELD_CLASS, Select } from '@/components/ui/fields';

const LABEL_CLASS = 'mb-1 block font-medium text-xs';

export function Field({
  label,
  hint,
  ...input
}: ComponentProps<'input'> & { label: string; hint?: string }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className={LABEL_CLASS}>
        {label}
      </label>
      <input
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        spellCheck={false}
        className={cn(FIELD_CLASS, 'h-8 disabled:bg-sunken')}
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

export function Choice({
  label,
  options,
  ...select
}: ComponentProps<'select'> & { label: string; options: Record<string, string> }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className={LABEL_CLASS}>
        {label}
      </label>
      <Select id={id} {...select}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </Select>
    </div>
  );
}

export function Checkbox({ children, ...input }: ComponentProps<'input'>): ReactNode {
  return (
    <label className="flex min-w-0 items-center gap-2">
      <input type="checkbox" className="size-3.5 shrink-0 accent-accent-solid" {...input} />
      <span className="wrap-anywhere">{children}</span>
    </label>
  );
}

interface ChecklistProps {
  label: string;
  hint?: string;
  name: string;
  options: readonly string[];
  labels?: Record<string, string>;
  chosen: readonly string[];
}

export function Checklist({ label, hint, name, options, labels, chosen }: ChecklistProps): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className={LABEL_CLASS}>
        {label} {hint && <span className="font-normal text-faint">{hint}</span>}
      </legend>
      <div className="-m-1 grid max-h-32 grid-cols-2 gap-x-3 gap-y-1 overflow-y-auto p-1">
        {options.map((option) => (
          <Checkbox key={option} name={name} value={option} defaultChecked={chosen.includes(option)}>
            {labels?.[option] ?? option}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}
