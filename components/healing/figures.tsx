import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';

export interface Figure {
  name: string;
  value: string;
  /** What the value is made of. */
  parts?: string;
  definition?: string;
  href: string;
}

/** A row of headline figures, each of which leads to its runs. */
export function Figures({ figures, className }: { figures: Figure[]; className: string }): ReactNode {
  return (
    <ul aria-label="Figures" className="col-span-full flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      {figures.map(({ name, value, parts, definition, href }) => (
        <li key={name} className={cn('min-w-0 grow bg-surface', className)}>
          <Link href={href} className="block h-full px-4 py-3 transition-colors hover:bg-hover">
            <div className="font-medium text-muted text-xs">{name}</div>
            <div className="mt-0.5 font-semibold text-xl tabular-nums tracking-tight">{value}</div>
            {parts && <div className="text-muted text-xs tabular-nums">{parts}</div>}
            {definition && <div className="mt-2 text-2xs text-faint">{definition}</div>}
          </Link>
        </li>
      ))}
    </ul>
  );
}
