import type { ReactNode } from 'react';
import { cn } from './cn';
import { FIELD_CLASS, isComposing, SearchField, Select } from './fields';
import { setSearchParams, useSearchParam } from './search-params';

// Each of these is one parameter of the address, and a change leads back to the list's first page.

function narrow(name: string, value: string, history: 'push' | 'replace' = 'push'): void {
  setSearchParams({ [name]: value || undefined, cursor: undefined }, history);
}

interface FilterProps {
  name: string;
  label: string;
}

export function FilterSearch({ name, label }: FilterProps): ReactNode {
  const value = useSearchParam(name) ?? '';
  return <SearchField label={label} value={value} onSearch={(text) => narrow(name, text, 'replace')} />;
}

function Labelled({ label, name, children }: FilterProps & { children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1 text-xs">
      <label htmlFor={`filter-${name}`} className="text-faint">
        {label}
      </label>
      {children}
    </div>
  );
}

export function FilterSelect({ options, ...field }: FilterProps & { options: readonly string[] }): ReactNode {
  const value = useSearchParam(field.name) ?? '';
  return (
    <Labelled {...field}>
      <Select
        id={`filter-${field.name}`}
        className="h-7"
        value={value}
        onChange={(event) => narrow(field.name, event.target.value)}
      >
        <option value="">Any</option>
        {[...new Set([...options, value])].filter(Boolean).map((option) => (
          <option key={option}>{option}</option>
        ))}
      </Select>
    </Labelled>
  );
}

/** Typed text counts at Enter or on leaving the field, and a date as soon as it is whole. */
export function FilterInput({
  type = 'text',
  ...field
}: FilterProps & { type?: 'text' | 'number' | 'date' }): ReactNode {
  const value = useSearchParam(field.name) ?? '';
  function apply(input: HTMLInputElement): void {
    if (input.value.trim() !== value && input.checkValidity()) narrow(field.name, input.value.trim());
  }
  return (
    <Labelled {...field}>
      <input
        id={`filter-${field.name}`}
        // Follows the address without being remounted, which would lose the focus.
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = value;
        }}
        type={type}
        min={{ text: undefined, number: 1, date: '2020-01-01' }[type]}
        max={type === 'date' ? '2099-12-31' : undefined}
        placeholder="Any"
        onChange={(event) => type === 'date' && apply(event.target)}
        onBlur={(event) => apply(event.target)}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && apply(event.currentTarget)}
        className={cn(FIELD_CLASS, 'h-7 invalid:border-bad')}
      />
    </Labelled>
  );
}

export function FilterGrid({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <fieldset
      aria-label="Filters"
      className={cn('grid shrink-0 grid-cols-[repeat(auto-fit,minmax(7.75rem,1fr))] gap-2', className)}
    >
      {children}
    </fieldset>
  );
}
