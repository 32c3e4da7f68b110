import { Slot } from 'radix-ui';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { MenuProps } from './menu';

const Menu = lazy(async () => ({ default: (await import('./menu')).Menu }));

/** A menu is a tenth of a page's script, so this loads it at the first click. */
export function LazyMenu(props: Omit<MenuProps, 'defaultOpen'>): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const closed = (
    <Slot.Root aria-haspopup="menu" aria-expanded={false} onClick={() => setWanted(true)}>
      {props.trigger}
    </Slot.Root>
  );
  return <Suspense fallback={closed}>{isWanted ? <Menu {...props} defaultOpen /> : closed}</Suspense>;
}
