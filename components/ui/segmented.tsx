import type { ReactNode } from 'react';
import { cn } from './cn';

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: ReactNode; title?: string }[];
  onChange: (value: Value) => void;
  className?: string;
}

/** Sideways only: `scrollIntoView` would also move the pane around it. */
function reveal(option: HTMLElement | null): void {
  const row = option?.parentElement;
  if (row) row.scrollLeft = option.offsetLeft - (row.clientWidth - option.offsetWidth) / 2;
}

/** A choice of one among a few. */
export function Segmented<Value extends string | number>(props: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset aria-label={props.label} className={cn('relative flex min-w-0 gap-0.5 overflow-x-auto', props.className)}>
      {props.options.map(({ value, label, title }) => (
        <button
          key={value}
          ref={value === props.value ? reveal : undefined}
          type="button"
          title={title}
          aria-label={title}
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
          className="flex h-6.5 pointer-coarse:h-8 shrink-0 items-center gap-1.5 rounded-md px-2 font-medium text-faint text-xs transition-colors hover:text-ink aria-pressed:bg-pressed aria-pressed:text-ink"
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
