import type { LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import { type ReactNode, useRef } from 'react';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  /** Why it cannot be chosen now. */
  refusal?: string;
  onSelect: () => void;
}

export interface MenuProps {
  trigger: ReactNode;
  items: MenuItem[];
  defaultOpen?: boolean;
}

export function Menu({ trigger, items, defaultOpen }: MenuProps): ReactNode {
  const chosen = useRef<MenuItem>(undefined);
  // An item acts once the focus is back on the trigger, so that a dialog which it opens returns there.
  function act(): void {
    const item = chosen.current;
    chosen.current = undefined;
    if (item) queueMicrotask(item.onSelect);
  }
  return (
    <Radix.Root defaultOpen={defaultOpen} modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      {/* In a landmark, where a screen reader's user can find it. */}
      <Radix.Portal container={globalThis.document?.querySelector('main')}>
        <Radix.Content
          align="end"
          sideOffset={4}
          collisionPadding={4}
          onCloseAutoFocus={act}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto rounded-lg border border-line-strong bg-raised p-1 shadow-lg outline-none motion-safe:animate-enter"
        >
          {items.map((item) => (
            <Radix.Item
              key={item.label}
              // Not `disabled`, which the arrow keys would pass over, and a screen reader with them.
              aria-disabled={item.refusal !== undefined || undefined}
              onSelect={(event) => {
                if (item.refusal) event.preventDefault();
                else chosen.current = item;
              }}
              className="flex min-h-7 cursor-pointer gap-2 rounded-md px-2 pointer-coarse:py-2.5 py-1 outline-none aria-disabled:cursor-default aria-disabled:text-faint data-highlighted:bg-pressed"
            >
              <item.icon className="mt-0.75 size-3.5 shrink-0 text-muted" />
              <span>
                {item.label}
                {item.refusal && <span className="block max-w-52 text-xs">{item.refusal}</span>}
              </span>
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
