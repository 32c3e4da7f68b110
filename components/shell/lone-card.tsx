import type { ReactNode } from 'react';
import { Logo } from './logo';

/** A whole page outside the shell. */
export function LoneCard({
  title,
  note,
  children,
}: {
  title: string;
  note?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <div className="w-full max-w-sm space-y-5 rounded-xl border bg-surface p-7 shadow-xs">
        <Logo size={36} />
        <div>
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          {note && <p className="wrap-anywhere mt-1.5 text-muted">{note}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
