import { History } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Page } from '@/lib/pages';
import { Button } from './button';
import { formatExactTime } from './format';
import { Pager } from './pager';

interface SearchFurtherProps<Item> {
  /** The page that the address names. Give this component a new key when the address changes. */
  first: Page<Item>;
  read(cursor: string): Promise<Page<Item>>;
  children(page: Page<Item>): ReactNode;
}

/** A page of a list with its way to the others. Where the search was cut short, it offers to go on until it finds more. */
export function SearchFurther<Item>({ first, read, children }: SearchFurtherProps<Item>): ReactNode {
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

  const note = (
    <>
      {state === 'failed' && 'The search broke off. '}
      {page.searched_to && `Searched back to ${formatExactTime(Date.parse(page.searched_to))}.`}
    </>
  );
  const onward = page.searched_to && (
    <Button variant="primary" icon={History} onClick={state === 'searching' ? stop : goOn}>
      {state === 'searching' ? 'Stop searching' : 'Search further back'}
    </Button>
  );
  return (
    <>
      {children(page)}
      <Pager older={page.next_cursor} note={note} onward={onward} />
    </>
  );
}
