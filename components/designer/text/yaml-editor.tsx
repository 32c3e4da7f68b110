import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { KeyCaps } from '@/components/ui/key-hint';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { useDocument } from '../document/context';

const MonacoView = dynamic(
  () =>
    import('./monaco-view').then(
      (module) => module.MonacoView,
      () => LoadFailure,
    ),
  {
    ssr: false,
    loading: () => <Skeleton />,
  },
);

export function LoadFailure(): ReactNode {
  const message = 'The server could not be reached, or has been updated. Your changes are kept.';
  return <ErrorState title="The text editor did not load" message={message} onRetry={() => location.reload()} />;
}

const READING_HINTS: [keys: string[], does: string][] = [
  [['F12'], 'Definition'],
  [['Esc', 'Tab'], 'Leave'],
];
const HINTS: typeof READING_HINTS = [[['Ctrl', 'Space'], 'Suggest'], ...READING_HINTS];

/** The routine's text. It fills its parent. */
export function YamlEditor(): ReactNode {
  const hints = useDocument().isReadOnly ? READING_HINTS : HINTS;
  return (
    <section aria-label="YAML" className="group flex size-full min-h-0 min-w-0 flex-col overflow-hidden bg-surface">
      <div className="relative min-h-0 flex-1">
        <div className="absolute inset-0">
          <MonacoView />
        </div>
      </div>
      <p
        aria-hidden
        className="invisible flex h-6 shrink-0 items-center justify-end gap-4 px-3 text-2xs text-faint group-focus-within:visible max-md:hidden"
      >
        {hints.map(([keys, does]) => (
          <span key={does} className="flex items-center gap-1.5">
            <KeyCaps chords={[keys]} />
            {does}
          </span>
        ))}
      </p>
    </section>
  );
}
