import { type ComponentProps, type ReactNode, useState } from 'react';
import { cn } from './cn';
import { FIELD_CLASS } from './fields';
import { hasWords } from './has-words';
import { ShowMore } from './show-more';

export function Checkbox({ children, ...input }: ComponentProps<'input'>): ReactNode {
  return (
    <label className="flex min-w-0 gap-2">
      <input type="checkbox" className="mt-0.75 size-3.5 shrink-0 accent-accent-solid" {...input} />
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

const FIT_WITHOUT_SEARCH = 12;

/** Its form gets what is ticked under `name`, also what the search hides. */
export function Checklist({ label, hint, name, options, labels, chosen }: ChecklistProps): ReactNode {
  const [ticked, setTicked] = useState(chosen);
  const [search, setSearch] = useState('');
  if (options.length === 0) return null;
  const isLong = options.length > FIT_WITHOUT_SEARCH;
  const matches = [...new Set(isLong ? [...chosen, ...options] : options)].filter((option) => hasWords(option, search));
  const searchLabel = `Search ${label.toLowerCase()}`;
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">
        {label} {hint && <span className="font-normal text-faint">{hint}</span>}
      </legend>
      {ticked.map((option) => (
        <input key={option} type="hidden" name={name} value={option} />
      ))}
      {isLong && (
        <input
          type="search"
          aria-label={searchLabel}
          placeholder={searchLabel}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          className={cn(FIELD_CLASS, 'mb-2 block h-8')}
        />
      )}
      <div
        className={cn(
          'grid grid-cols-2 content-start gap-x-3 gap-y-1',
          isLong && 'h-36 overflow-y-auto rounded-md border p-2.5',
        )}
      >
        <ShowMore items={matches} first={50} className="col-span-2">
          {(shown) =>
            shown.map((option) => (
              <Checkbox
                key={option}
                checked={ticked.includes(option)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...ticked, option] : ticked.filter((other) => other !== option))
                }
              >
                {labels?.[option] ?? option}
              </Checkbox>
            ))
          }
        </ShowMore>
        {matches.length === 0 && <p className="text-muted">Nothing matches.</p>}
      </div>
    </fieldset>
  );
}
