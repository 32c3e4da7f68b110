import { Compass, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, buttonClass } from './button';
import { Link } from './link';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-10 text-center">
      <div className="mb-3 grid size-9 place-items-center rounded-lg border bg-raised text-faint shadow-xs">
        <Icon className="size-4" />
      </div>
      <h2 className="wrap-anywhere font-medium">{title}</h2>
      <p className="wrap-anywhere mt-1 text-balance text-muted">{children}</p>
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}

export function ErrorState(props: { title: string; message: string; onRetry: () => void }): ReactNode {
  const retry = (
    <Button icon={RotateCw} onClick={() => props.onRetry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert" className="m-auto">
      <EmptyState icon={TriangleAlert} title={props.title} action={retry}>
        {props.message}
      </EmptyState>
    </div>
  );
}

export function NotFound(props: { title: string; href: string; label: string; children: ReactNode }): ReactNode {
  const back = (
    <Link href={props.href} className={buttonClass()}>
      {props.label}
    </Link>
  );
  return (
    <EmptyState icon={Compass} title={props.title} action={back}>
      {props.children}
    </EmptyState>
  );
}

const SKELETON_WIDTHS = [34, 22, 41, 28, 37, 19];

export function Skeleton({ rows = SKELETON_WIDTHS.length }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="w-full motion-safe:animate-pulse">
      {SKELETON_WIDTHS.slice(0, rows).map((width) => (
        <div key={width} className="flex h-10 items-center gap-3 px-4">
          <div className="size-3.5 rounded-full bg-pressed" />
          <div className="h-2.5 rounded-full bg-pressed" style={{ width: `${width}%` }} />
          <div className="ml-auto h-2.5 w-14 rounded-full bg-hover" />
        </div>
      ))}
    </div>
  );
}
