import { type KeyboardEvent, lazy, type ReactNode, Suspense, useLayoutEffect, useRef, useState } from 'react';
import type { Action } from '@/components/ui/actions';
import { isComposing } from '@/components/ui/fields';
import { isShortcut, labelOf } from '@/components/ui/shortcuts';
import { MAX_SEARCH_LENGTH } from '@/lib/run/filter';

const Palette = lazy(async () => ({ default: (await import('./palette')).Palette }));

const FIELD = {
  placeholder: 'Search, or type a command',
  autoFocus: true,
  maxLength: MAX_SEARCH_LENGTH,
  className: 'h-12 w-full shrink-0 border-b px-4 text-[16px] outline-none placeholder:text-faint md:text-base',
};

export interface PaletteProps {
  actions: Action[];
  /** Opens another dialog in the palette's place. */
  onShow: (dialog: ReactNode) => void;
  onClose: () => void;
}

/**
 * The browser's own dialog with a field, which costs a page next to nothing. It opens at once, so what is typed while
 * the palette loads is kept, and never taken for the page's shortcuts.
 */
export function PaletteFrame(props: PaletteProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState('');
  useLayoutEffect(() => {
    dialog.current?.showModal();
    // The browser would choose the palette's outer element, which can take the focus too.
    dialog.current?.querySelector('input')?.focus();
  }, []);

  /** The focus is back on the page once this returns. */
  function leave(): void {
    dialog.current?.close();
    props.onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' && !isShortcut('palette', event)) return;
    event.preventDefault();
    if (!isComposing(event)) leave();
  }

  const waiting = (
    <input {...FIELD} aria-label="Search" value={text} onChange={({ target }) => setText(target.value)} />
  );
  return (
    <dialog
      ref={dialog}
      aria-label={labelOf('palette')}
      onCancel={leave}
      onKeyDown={onKeyDown}
      // A click on the backdrop is one on the dialog itself.
      onClick={({ target }) => target === dialog.current && leave()}
      className="mx-auto mt-3 w-xl max-w-[calc(100%-1.5rem)] overflow-hidden rounded-xl border border-line-strong bg-raised text-ink shadow-2xl backdrop:bg-scrim motion-safe:animate-enter md:mt-[14dvh]"
    >
      <Suspense fallback={waiting}>
        <Palette {...props} field={FIELD} text={text} onText={setText} onLeave={leave} />
      </Suspense>
    </dialog>
  );
}
