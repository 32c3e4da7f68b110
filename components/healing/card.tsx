import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';

interface CardProps {
  title: string;
  /** What exactly it counts. */
  definition?: string;
  link?: { href: string; label: string };
  className?: string;
  children: ReactNode;
}

export const CARD_GRID = 'mx-auto grid w-full max-w-6xl gap-4 p-4 lg:grid-cols-2 lg:p-6';

export function CardsSkeleton(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className={cn(CARD_GRID, 'motion-safe:animate-pulse')}>
      {[0, 1, 2].map((card) => (
        <div key={card} className="flex h-60 flex-col gap-4 rounded-lg border p-4 lg:last:col-span-2">
          <div className="h-2.5 w-28 rounded-full bg-pressed" />
          <div className="flex-1 rounded-md bg-hover" />
        </div>
      ))}
    </div>
  );
}

export function Card({ title, definition, link, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className={cn('flex min-w-0 flex-col rounded-lg border', className)}>
      <div className="flex items-start gap-2 px-4 pt-3 pb-2">
        <div className="min-w-0 flex-1">
          <h2 className="font-medium">{title}</h2>
          {definition && <p className="text-faint text-xs">{definition}</p>}
        </div>
        {link && (
          <Link href={link.href} className={buttonClass('ghost', '-my-1 pointer-coarse:-my-1.5 -mr-2 gap-0.5 pr-1.5')}>
            {link.label}
            <ChevronRight className="size-3.5" />
          </Link>
        )}
      </div>
      {children}
    </section>
  );
}

/** A list whose rows reach the card's edges. */
export function CardRows({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex-1 overflow-hidden rounded-b-lg border-t">
      <div className="-mb-px">{children}</div>
    </div>
  );
}

interface CardRowProps {
  href: string;
  title?: string;
  icon: ReactNode;
  name: string;
  detail: ReactNode;
  /** At the end of the row. */
  children: ReactNode;
}

/** In a narrow card the detail goes under the name, as in a table of runs. */
export function CardRow({ icon, name, detail, children, ...link }: CardRowProps): ReactNode {
  return (
    <li className="@container">
      <Link
        {...link}
        className="flex @max-md:h-13 h-10 items-center gap-2 whitespace-nowrap border-b px-4 transition-colors hover:bg-hover"
      >
        {icon}
        <span className="flex min-w-0 flex-1 @max-md:flex-col @md:items-center gap-x-2">
          <span className="@md:max-w-1/2 shrink-0 truncate font-medium">{name}</span>
          <span className="truncate text-muted text-xs">{detail}</span>
        </span>
        {children}
      </Link>
    </li>
  );
}

export function CardNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="flex min-h-20 flex-1 items-center justify-center gap-2 px-4 pb-3 text-faint">{children}</p>;
}
