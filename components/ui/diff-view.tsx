import { UnfoldVertical } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { cn } from './cn';
import { compareTexts, type FoldRow, type LineRow, wordsOf } from './diff-rows';
import { formatCount, formatNumber } from './format';
import { VirtualRows } from './virtual-rows';

const ROW_HEIGHT = 20;

interface DiffViewProps {
  before: string;
  after: string;
  /** What each side is, such as "Version 3". */
  beforeLabel: string;
  afterLabel: string;
}

/** A unified diff that renders only the lines in view. It fills a flex parent, which must have a height. */
export function DiffView({ before, after, beforeLabel, afterLabel }: DiffViewProps): ReactNode {
  const comparison = useMemo(() => compareTexts(before, after), [before, after]);
  const [unfolded, setUnfolded] = useState<FoldRow[]>([]);
  const rows = useMemo(
    () =>
      comparison.rows.flatMap<LineRow | FoldRow>((row) =>
        row.kind === 'fold' && unfolded.includes(row) ? row.rows : row,
      ),
    [comparison, unfolded],
  );
  const { added, removed, notes } = comparison;
  const remarks = before === after ? ['The texts are the same.'] : notes;
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex min-h-8 shrink-0 flex-wrap items-center gap-x-4 border-b bg-sunken px-3 py-1 text-muted text-xs tabular-nums">
        <span>
          <span className="font-medium text-bad">−{formatNumber(removed)}</span> {beforeLabel}
        </span>
        <span>
          <span className="font-medium text-good">+{formatNumber(added)}</span> {afterLabel}
        </span>
        {remarks.length > 0 && <span className="ml-auto text-ink">{remarks.join(' ')}</span>}
      </div>
      <VirtualRows
        key={beforeLabel + afterLabel}
        label="Differences"
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        wide
        className="font-mono text-xs"
      >
        {({ first, end }) =>
          rows.slice(first, end).map((row) =>
            row.kind === 'fold' ? (
              <button
                key={`fold ${row.rows[0]?.before}`}
                type="button"
                onClick={() => setUnfolded([...unfolded, row])}
                className="flex h-5 w-full items-center gap-2 bg-accent/5 pl-2 sm:pl-15 font-sans text-2xs text-muted hover:bg-accent/10 hover:text-ink"
              >
                <UnfoldVertical className="size-3" />
                Show {formatCount(row.rows.length, 'unchanged line')}
              </button>
            ) : (
              <Line key={`${row.before} ${row.after}`} row={row} />
            ),
          )
        }
      </VirtualRows>
    </div>
  );
}

const KINDS = {
  same: { Tag: 'span', sign: '', row: 'text-muted', mark: '', tone: '' },
  removed: { Tag: 'del', sign: '−', row: 'bg-bad/10', mark: 'bg-bad/25', tone: 'text-bad' },
  added: { Tag: 'ins', sign: '+', row: 'bg-good/10', mark: 'bg-good/25', tone: 'text-good' },
} as const;

export function Line({ row }: { row: LineRow }): ReactNode {
  const { Tag, sign, mark, tone, ...kind } = KINDS[row.kind];
  // On a phone the numbers would push the change out of sight.
  const number = 'w-10 shrink-0 select-none text-right text-faint max-sm:hidden';
  return (
    <div className={cn('flex h-5 items-center pr-3', kind.row)}>
      <span className={number}>{row.before}</span>
      <span className={number}>{row.after}</span>
      <span className={cn('w-7 shrink-0 select-none text-center', tone)}>{sign}</span>
      <Tag className="whitespace-pre no-underline">
        {wordsOf(row).map(({ value, isChanged }, index) => (
          <span key={index} className={isChanged ? cn('rounded-xs', mark) : undefined}>
            {value}
          </span>
        ))}
      </Tag>
    </div>
  );
}
