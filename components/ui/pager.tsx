import { ChevronRight, ChevronsLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { setSearchParams, useSearchParam } from './search-params';

interface PagerProps {
  /** The cursor of the next page. */
  older: string | number | null | undefined;
  note?: ReactNode;
  /** Takes the place of the button for the next page. */
  onward?: ReactNode;
}

function turnTo(cursor?: string): void {
  setSearchParams({ cursor }, 'push');
}

/** The foot of a list that the server pages, newest first. The page is kept in the address. */
export function Pager({ older, note, onward }: PagerProps): ReactNode {
  const isNewest = !useSearchParam('cursor');
  if (isNewest && !older) return null;
  return (
    <nav aria-label="Pages" className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-2">
      <p role="status" className="mr-auto text-muted text-xs tabular-nums">
        {note}
      </p>
      <Button icon={ChevronsLeft} disabled={isNewest} onClick={() => turnTo()}>
        Newest
      </Button>
      {onward || (
        <Button disabled={!older} onClick={() => turnTo(String(older))}>
          Older <ChevronRight className="size-3.5" />
        </Button>
      )}
    </nav>
  );
}
