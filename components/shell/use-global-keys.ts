import { useRouter } from 'next/navigation';
import { useRef } from 'react';
import { isChord, isInOverlay, isShortcut, takesKeys, useDocumentEvent } from '@/components/ui/shortcuts';
import { PAGES } from './pages';

const SEQUENCE_MS = 2_000;

/** These are heard before the page's own, so that the R of "G then R" runs nothing and Monaco keeps no Ctrl+K. */
export function useGlobalKeys(openPalette: () => void): void {
  const router = useRouter();
  const leader = useRef<KeyboardEvent>(undefined);

  function onKeyDown(event: KeyboardEvent): void {
    const first = leader.current;
    leader.current = undefined;
    if (event.isComposing || isInOverlay(event.target)) return;
    if (isShortcut('palette', event)) {
      event.preventDefault();
      event.stopPropagation();
      openPalette();
    }
    if (takesKeys(event.target)) return;
    if (isChord('g', event)) leader.current = event;
    else if (first && event.timeStamp - first.timeStamp < SEQUENCE_MS) {
      // A letter that leads nowhere is a slip, and must not act on the page either.
      if (/^[a-z]$/i.test(event.key) && isChord(event.key, event)) event.preventDefault();
      const page = PAGES.find(({ shortcut }) => isShortcut(shortcut, first, event));
      if (page) router.push(page.href);
    }
  }
  useDocumentEvent('keydown', onKeyDown, true);
}
