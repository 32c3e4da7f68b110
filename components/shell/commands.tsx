import dynamic from 'next/dynamic';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { pageActions } from '@/components/ui/actions';
import { useShortcut } from '@/components/ui/shortcuts';
import { PaletteFrame } from './palette/frame';
import { useGlobalKeys } from './use-global-keys';

const ShortcutSheet = dynamic(() => import('./shortcut-sheet').then((module) => module.ShortcutSheet), { ssr: false });

export interface Commands {
  openPalette: () => void;
  openSheet: () => void;
}

/** The palette, the sheet of shortcuts, and whichever of them or of the palette's dialogs is open. */
export function useCommands(): Commands & { dialog: ReactNode } {
  const path = usePathname();
  const [open, setOpen] = useState<{ path: string; dialog: ReactNode }>();
  // The shell outlives a page, and a dialog must not.
  if (open && open.path !== path) setOpen(undefined);
  const show = (dialog: ReactNode): void => setOpen({ path, dialog });
  const close = (): void => setOpen(undefined);

  const openPalette = (): void => show(<PaletteFrame actions={pageActions()} onShow={show} onClose={close} />);
  const openSheet = (): void => show(<ShortcutSheet actions={pageActions()} onClose={close} />);
  useGlobalKeys(openPalette);
  useShortcut('help', openSheet);
  return { dialog: open?.dialog, openPalette, openSheet };
}
