import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

/** A notice across the top of the designer. */
export function Bar(props: { tone: 'warn' | 'neutral'; actions?: ReactNode; children: ReactNode }): ReactNode {
  const isWarning = props.tone === 'warn';
  const Icon = isWarning ? TriangleAlert : Info;
  return (
    <div
      className={cn(
        'flex min-h-10 flex-wrap items-center gap-2 border-b px-4 py-1.5',
        isWarning ? 'bg-warn/10' : 'bg-accent/5',
      )}
    >
      <Icon className={cn('size-3.5 shrink-0', isWarning ? 'text-warn' : 'text-accent')} />
      <p className="wrap-anywhere min-w-48 flex-1">{props.children}</p>
      {props.actions}
    </div>
  );
}
