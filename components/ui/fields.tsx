import { ChevronDown, Search } from 'lucide-react';
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import { cn } from './cn';
import { KeyHint } from './key-hint';
import { useShortcut } from './shortcuts';

/** Safari on a phone zooms the page in on a field whose text is under 16 px. */
export const FIELD_CLASS =
  'pointer-coarse:min-h-8 w-full pointer-coarse:text-[16px] rounded-md border border-line-strong bg-raised px-2.5 placeholder:text-faint aria-invalid:border-bad aria-invalid:outline-bad';

/** Safari ends a composition before its Enter arrives, and marks that key only by this code. */
const IME_KEY_CODE = 229;

/** Whether the key belongs to an input method, such as the Enter that confirms a Chinese word. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return (
    <div className={cn('relative h-8 pointer-coarse:min-h-8', className)}>
      <select className={cn(FIELD_CLASS, 'h-full appearance-none truncate pr-7')} {...rest} />
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2 my-auto size-3.5 text-faint" />
    </div>
  );
}

interface SearchFieldProps {
  label: string;
  value: string;
  /** Called once typing pauses. */
  onSearch: (text: string) => void;
}

export function SearchField({ label, value, onSearch }: SearchFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  useShortcut('search', () => input.current?.select());

  const search = useEffectEvent(onSearch);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => search(typed), 150);
    return () => clearTimeout(timer);
  }, [typed]);
  // Once the owner has caught up, its value rules again, so that it can clear the field.
  if (typed === value) setTyped(undefined);

  const text = typed ?? value;
  return (
    <div className="relative flex w-56 min-w-24 items-center text-xs max-sm:grow">
      <Search className="pointer-events-none absolute left-2 size-3.5 text-faint" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => setTyped(event.target.value)}
        className={cn(FIELD_CLASS, 'h-7 text-ellipsis pl-7')}
      />
      {!text && (
        <span className="pointer-events-none absolute right-1.5 text-faint">
          <KeyHint shortcut="search" />
        </span>
      )}
    </div>
  );
}
