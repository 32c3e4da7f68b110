import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/ui/link';

interface PageHeaderProps {
  parent?: { href: string; label: string };
  title: ReactNode;
  /** Follows the title. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ parent, title, children, actions }: PageHeaderProps): ReactNode {
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-1.5">
      <div className="flex min-h-7 pointer-coarse:min-h-8 min-w-0 items-center gap-1.5 font-medium">
        {parent && (
          <>
            <Link href={parent.href} className="text-muted hover:text-ink">
              {parent.label}
            </Link>
            <ChevronRight className="size-3.5 shrink-0 text-faint" />
          </>
        )}
        <h1 className="truncate">{title}</h1>
      </div>
      {children}
      {actions && <div className="ml-auto flex min-w-0 items-center gap-2">{actions}</div>}
    </div>
  );
}
