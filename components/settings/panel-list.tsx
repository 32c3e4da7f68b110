import type { ReactNode } from 'react';
import { hasWords } from '@/components/ui/has-words';
import { useSearchParam } from '@/components/ui/search-params';
import { ShowMore } from '@/components/ui/show-more';

interface PanelListProps<Item> {
  items: Item[];
  /** What the page's search looks through. */
  textOf?: (item: Item) => string;
  /** What to do next, when there are none. */
  empty?: ReactNode;
  children: (item: Item) => ReactNode;
}

/** The rows of a panel. Only the first are drawn, so that the panels below it stay within reach. */
export function PanelList<Item>({ items, textOf, empty, children }: PanelListProps<Item>): ReactNode {
  const search = useSearchParam('q') ?? '';
  if (items.length === 0) return typeof empty === 'string' ? <Remark>{empty}</Remark> : empty;
  const matches = textOf ? items.filter((item) => hasWords(textOf(item), search)) : items;
  if (matches.length === 0) return <Remark>Nothing matches "{search}".</Remark>;
  return (
    <ShowMore items={matches} first={20} className="border-t p-1.5">
      {(shown) => <ul className="divide-y">{shown.map(children)}</ul>}
    </ShowMore>
  );
}

function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="wrap-anywhere text-balance px-4 py-5 text-center text-muted">{children}</p>;
}
