import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { formatNumber } from './format';

interface ShowMoreProps<Item> {
  items: Item[];
  /** How many are drawn at first. Each press adds as many as are there. */
  first: number;
  /** Of the line that holds the button. */
  className?: string;
  children: (shown: Item[]) => ReactNode;
}

/** Draws the start of a list that is loaded whole: thousands of rows would hold the page up for seconds. */
export function ShowMore<Item>({ items, first, className, children }: ShowMoreProps<Item>): ReactNode {
  const [count, setCount] = useState(first);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <div className={className}>
          <Button variant="ghost" className="w-full tabular-nums" onClick={() => setCount(count * 2)}>
            Show more ({formatNumber(items.length - count)} left)
          </Button>
        </div>
      )}
    </>
  );
}
