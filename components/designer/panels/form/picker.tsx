import { Command } from 'cmdk';
import { Popover } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { CommandField } from '@/components/ui/command-field';
import { formatNumber } from '@/components/ui/format';
import { hasWords } from '@/components/ui/has-words';
import { Prose } from '@/components/ui/prose';

export interface Option {
  name: string;
  /** Such as its type. */
  aside?: string;
  description?: string;
  pick(): void;
}

interface PickerProps {
  /** What the search field says. */
  label: string;
  /** Called each time that it opens. */
  options: () => Option[];
  /** What the search starts with, each time that it opens. */
  firstSearch?: () => string;
  /** What it says when there is nothing to choose. */
  empty: string;
  /** Takes the focus after a choice, in place of the button. */
  onPicked?: () => void;
  /** The button that opens it. */
  children: ReactNode;
}

const MAX_SHOWN = 60;

export function Picker({ children, onPicked, ...rest }: PickerProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const hasPicked = useRef(false);

  function pick(option: Option): void {
    hasPicked.current = true;
    setOpen(false);
    option.pick();
  }

  function onCloseAutoFocus(event: Event): void {
    if (hasPicked.current && onPicked) {
      event.preventDefault();
      onPicked();
    }
    hasPicked.current = false;
  }

  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={rest.label}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={onCloseAutoFocus}
          onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
          className="z-50 w-88 max-w-[calc(100vw-1rem)] overflow-hidden rounded-lg border border-line-strong bg-raised text-xs shadow-xl motion-safe:animate-enter"
        >
          <Options {...rest} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Options(
  props: Pick<PickerProps, 'label' | 'options' | 'firstSearch' | 'empty'> & { onPick(option: Option): void },
): ReactNode {
  const [search, setSearch] = useState(props.firstSearch ?? '');
  const [all] = useState(props.options);
  const matches = all.filter(({ name }) => hasWords(name, search));
  return (
    <Command label={props.label} shouldFilter={false} loop>
      <CommandField
        value={search}
        onValueChange={setSearch}
        placeholder={props.label}
        className="h-8 w-full border-b px-3 outline-none placeholder:text-faint"
      />
      <Command.List className="max-h-[min(18rem,calc(var(--radix-popover-content-available-height)-2.5rem))] scroll-py-1 overflow-auto p-1">
        <Command.Empty className="px-2 py-3 text-center text-faint">
          {all.length === 0 ? props.empty : 'Nothing matches.'}
        </Command.Empty>
        {matches.slice(0, MAX_SHOWN).map((option) => (
          <Command.Item
            key={option.name}
            value={option.name}
            onSelect={() => props.onPick(option)}
            className="cursor-pointer rounded-md px-2 py-1 data-[selected=true]:bg-pressed"
          >
            <div className="flex items-baseline justify-between gap-3">
              <span className="wrap-anywhere font-mono">{option.name}</span>
              <span className="shrink-0 text-2xs text-faint">{option.aside}</span>
            </div>
            {option.description && (
              <div className="truncate text-2xs text-faint">
                <Prose text={option.description} />
              </div>
            )}
          </Command.Item>
        ))}
      </Command.List>
      {matches.length > MAX_SHOWN && (
        <p className="border-t px-3 py-1.5 text-2xs text-faint">
          Type to search {formatNumber(matches.length - MAX_SHOWN)} more.
        </p>
      )}
    </Command>
  );
}
