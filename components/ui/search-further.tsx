import { ChevronRight, ChevronsLeft, History } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Page } from '@/lib/pages';
import { Button } from './button';
import { formatExactTime } from './format';
import { setSearchParams } from './search-params';

interface SearchFurtherProps<Item> {
  /** The page that the address names. Give this component a new key when the address changes. */
  first: Page<Item>;
  isNewest: boolean;
  read(cursor: string): Promise<Page<Item>>;
  children(page: Page<Item>): ReactNode;
}

/** A page of a list with its way to the others. Where the search was cut short, it offers to go on until it finds more. */
export function SearchFurther<Item>({ first, isNewest, read, children }: SearchFurtherProps<Item>): ReactNode {
  const [longer, setLonger] = useState<Page<Item>>();
  const [state, setState] = useState<'idle' | 'searching' | 'failed'>('idle');
  const search = useRef<AbortController>(undefined);
  useEffect(() => () => search.current?.abort(), []);
  const page = longer ?? first;

  async function goOn(): Promise<void> {
    search.current = new AbortController();
    const { signal } = search.current;
    setState('searching');
    for (let cursor = page.next_cursor; cursor; ) {
      const next = await read(cursor).catch(() => undefined);
      if (signal.aborted) return;
      if (!next) return setState('failed');
      setLonger({ ...next, items: [...page.items, ...next.items] });
      cursor = next.items.length === 0 ? next.next_cursor : null;
    }
    setState('idle');
  }

  function stop(): void {
    search.current?.abort();
    setState('idle');
  }

  const turnTo = (cursor?: string | null): void => setSearchParams({ cursor: cursor ?? undefined }, 'push');
  return (
    <>
      {children(page)}
      {(!isNewest || page.next_cursor) && (
        <nav aria-label="Pages" className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-2">
          <p role="status" className="mr-auto text-muted text-xs tabular-nums">
            {state === 'failed' && 'The search broke off. '}
            {page.searched_to && `Searched back to ${formatExactTime(Date.parse(page.searched_to))}.`}
          </p>
          <Button icon={ChevronsLeft} disabled={isNewest} onClick={() => turnTo()}>
            Newest
          </Button>
          {page.searched_to ? (
            <Button variant="primary" icon={History} onClick={state === 'searching' ? stop : goOn}>
              {state === 'searching' ? 'Stop searching' : 'Search further back'}
            </Button>
          ) : (
            <Button disabled={!page.next_cursor} onClick={() => turnTo(page.next_cursor)}>
              Older <ChevronRight className="size-3.5" />
            </Button>
          )}
        </nav>
      )}
    </>
  );
}
