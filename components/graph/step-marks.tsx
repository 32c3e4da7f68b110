import { ArrowUpRight, DatabaseZap, HeartPulse, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import type { Tone } from '@/components/ui/tone';
import { formatCount } from '@/lib/words';
import type { StepFace } from './elements';

interface MarkProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  /** What is read out, where the title is long. */
  label?: string;
  children?: ReactNode;
}

/** A small label on a card's upper edge. */
export function Mark({ icon: Icon, tone = 'neutral', title, label = title, children }: MarkProps): ReactNode {
  return (
    <span role="img" aria-label={label} title={title} className="flex rounded-full bg-raised">
      <Badge tone={tone} className="h-4.5 border border-current/25 px-1.5">
        <Icon className="size-3" />
        {children}
      </Badge>
    </span>
  );
}

export function HealMark({ count }: { count: number }): ReactNode {
  return (
    <Mark icon={HeartPulse} tone="heal" title={formatCount(count, 'heal')}>
      {count}
    </Mark>
  );
}

export function CacheMark({ isHit }: { isHit: boolean }): ReactNode {
  return isHit ? (
    <Mark icon={DatabaseZap} tone="accent" title="Taken from the cache">
      cached
    </Mark>
  ) : (
    <Mark icon={DatabaseZap} title="Its output may be reused" />
  );
}

/** What lies behind a card: more cards for a fan-out, and an arrow back to its start for a repeat. */
export function Backdrop({ shape }: Pick<StepFace, 'shape'>): ReactNode {
  const sheet = 'pointer-events-none absolute inset-0 rounded-lg border border-line-strong bg-raised';
  if (shape === 'fan-out') {
    return (
      <>
        <span className={cn(sheet, 'translate-2 opacity-60')} />
        <span className={cn(sheet, 'translate-1')} />
      </>
    );
  }
  if (shape !== 'repeat') return null;
  return (
    <svg
      aria-hidden
      viewBox="0 0 40 16"
      fill="none"
      stroke="currentColor"
      strokeWidth={1.25}
      strokeLinecap="round"
      strokeLinejoin="round"
      className="pointer-events-none absolute top-full right-3 h-4 w-10 text-faint"
    >
      <path d="M35 0v4a8 8 0 0 1-8 8H13a8 8 0 0 1-8-8V1.5M1.5 5 5 1.5 8.5 5" />
    </svg>
  );
}

interface OpenLinkProps {
  href: string;
  label: string;
  tabIndex?: number;
}

/** From a step that calls a routine to that routine, or to its run. */
export function OpenLink({ href, label, tabIndex }: OpenLinkProps): ReactNode {
  return (
    <Link
      href={href}
      aria-label={label}
      title={label}
      tabIndex={tabIndex}
      onClick={(event) => event.stopPropagation()}
      className="nodrag pointer-events-auto absolute top-1 right-1.5 grid size-6 place-items-center rounded-md text-faint hover:bg-pressed hover:text-ink"
    >
      <ArrowUpRight className="size-3.5" />
    </Link>
  );
}
