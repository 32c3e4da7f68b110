import { Fragment, type ReactNode, useMemo, useState } from 'react';
import { hunksOfPatch } from '@/components/ui/diff-rows';
import { Line } from '@/components/ui/diff-view';
import { formatCount, formatNumber } from '@/components/ui/format';
import { scrollable } from '@/components/ui/scrollable';

const FIRST_ROWS = 16;
const MORE_ROWS = 500;

const MORE_CLASS = 'block w-full border-t px-3 py-1 text-left font-sans text-2xs text-muted hover:bg-hover';

/** One file's change, as tall as its first lines. */
export function Patch({ path, patch }: { path: string; patch: string }): ReactNode {
  const hunks = useMemo(() => hunksOfPatch(patch), [patch]);
  const [limit, setLimit] = useState(FIRST_ROWS);
  const rows = hunks.flat();
  const starts = new Set(hunks.slice(1).map(([first]) => first));
  const count = (kind: string): string => formatNumber(rows.filter((row) => row.kind === kind).length);
  return (
    <figure aria-label={`Changes to ${path}`} className="overflow-hidden rounded-lg border font-mono text-xs">
      <figcaption className="flex gap-2 border-b bg-sunken px-3 py-1 tabular-nums">
        <span className="flex-1 truncate text-muted">{path}</span>
        <span className="text-good">+{count('added')}</span>
        <span className="text-bad">−{count('removed')}</span>
      </figcaption>
      <div ref={scrollable} className="overflow-x-auto">
        <div className="w-max min-w-full">
          {rows.slice(0, limit).map((row, index) => (
            <Fragment key={index}>
              {starts.has(row) && <div className="h-2 border-y border-dashed bg-sunken" />}
              <Line row={row} />
            </Fragment>
          ))}
        </div>
      </div>
      {rows.length > limit && (
        <button type="button" className={MORE_CLASS} onClick={() => setLimit(limit + MORE_ROWS)}>
          Show {formatCount(Math.min(rows.length - limit, MORE_ROWS), 'more line')}
        </button>
      )}
    </figure>
  );
}
