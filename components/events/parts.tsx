import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { CopyButton } from '@/components/ui/copy-button';
import { Link } from '@/components/ui/link';
import { Pager } from '@/components/ui/pager';
import { scrollable } from '@/components/ui/scrollable';
import { useSearchParam } from '@/components/ui/search-params';
import { Section } from '@/components/ui/section';
import type { Tone } from '@/components/ui/tone';
import { ValueTree } from '@/components/ui/value-tree';
import type { Json } from '@/lib/json';
import type { Outcome } from '@/lib/triggers/delivery';

export const OUTCOME_WORDS: Record<Outcome, { label: string; tone: Tone }> = {
  started: { label: 'Started', tone: 'good' },
  filtered: { label: 'Filtered', tone: 'neutral' },
  duplicate: { label: 'Duplicate', tone: 'neutral' },
  ping: { label: 'Ping', tone: 'accent' },
  refused: { label: 'Refused', tone: 'bad' },
  failed: { label: 'Failed', tone: 'bad' },
  loop: { label: 'Loop stopped', tone: 'warn' },
  stale: { label: 'Too old', tone: 'warn' },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <Badge tone={OUTCOME_WORDS[outcome].tone}>{OUTCOME_WORDS[outcome].label}</Badge>;
}

export function TextLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="text-accent hover:underline">
      {children}
    </Link>
  );
}

export function RunLink({ id }: { id: string }): ReactNode {
  return (
    <TextLink href={`/runs/${id}`}>
      <span className="font-mono text-xs">{id}</span>
    </TextLink>
  );
}

export function Data({ title, value }: { title: string; value: Json }): ReactNode {
  const copy = <CopyButton label={`Copy the ${title.toLowerCase()}`} text={() => JSON.stringify(value, null, 2)} />;
  return (
    <Section title={title} aside={copy}>
      <div ref={scrollable} className="overflow-x-auto rounded-lg border bg-sunken p-2 font-mono text-xs leading-5">
        <ValueTree value={value} />
      </div>
    </Section>
  );
}

export function ListRow(props: { isSelected: boolean; onSelect(): void; children: ReactNode }): ReactNode {
  return (
    <li>
      <button
        type="button"
        data-row
        aria-current={props.isSelected}
        onClick={props.onSelect}
        className="flex h-10 w-full items-center gap-3 whitespace-nowrap border-b px-4 text-left -outline-offset-2 transition-colors hover:bg-hover aria-[current=true]:bg-pressed"
      >
        {props.children}
      </button>
    </li>
  );
}

interface SplitProps {
  /** The cursor of the next page. */
  older: string | number | null | undefined;
  children: ReactNode;
  details?: { title: string; body: ReactNode; onClose(): void };
}

/** A paged list and the details of its selection, which take its place on a phone. */
export function Split({ older, children, details }: SplitProps): ReactNode {
  const cursor = useSearchParam('cursor');
  return (
    <div className="flex min-h-0 flex-1">
      <div className={cn('@container flex min-w-0 flex-1 flex-col', details && 'max-lg:hidden')}>
        <div key={cursor} className="flex flex-1 flex-col overflow-auto">
          {children}
        </div>
        <Pager older={older} />
      </div>
      {details && (
        <aside aria-label={details.title} className="flex min-w-0 flex-col max-lg:flex-1 lg:w-md lg:border-l">
          <div className="flex h-10 shrink-0 items-center justify-between border-b pr-2 pl-4">
            <h2 className="font-medium">{details.title}</h2>
            <IconButton label="Close the details" icon={X} onClick={details.onClose} />
          </div>
          <div className="flex flex-1 flex-col gap-4 overflow-auto p-4">{details.body}</div>
        </aside>
      )}
    </div>
  );
}
