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

export function Card({ title, definition, link, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className={cn('flex min-w-0 flex-col rounded-lg border', className)}>
      <div className="flex items-start gap-2 px-4 pt-3 pb-2">
        <div className="min-w-0 flex-1">
          <h2 className="font-medium">{title}</h2>
          {definition && <p className="text-faint text-xs">{definition}</p>}
        </div>
        {link && (
          <Link href={link.href} className={buttonClass('ghost', '-my-1 -mr-2')}>
            {link.label}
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

export function CardNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="flex min-h-20 flex-1 items-center justify-center gap-2 px-4 pb-3 text-faint">{children}</p>;
}
