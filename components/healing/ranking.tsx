import { ArrowUpRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatNumber } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { FilterParams, RunSet } from '@/lib/analytics/filter';
import type { Ranking } from '@/lib/analytics/report';
import { narrow, runsPath } from './address';
import { CardNote } from './card';

const FIRST_ROWS = 6;

export interface RankedRow {
  name: string;
  badge?: ReactNode;
  /** What pressing it filters by. */
  filter: FilterParams;
  size: number;
  isFlagged?: boolean;
  cells: string[];
}

interface RankingProps<Row> {
  headings: string[];
  ranking: Ranking<Row>;
  describe: (row: Row) => RankedRow;
  filter: FilterParams;
  set?: RunSet;
  isCode?: boolean;
  empty: string;
}

/** A table with a bar behind each name. */
export function RankingTable<Row>(props: RankingProps<Row>): ReactNode {
  const { headings, ranking, filter, set = 'failure' } = props;
  const [isOpen, setOpen] = useState(false);
  const rows = ranking.rows.map(props.describe);
  if (rows.length === 0) return <CardNote>{props.empty}</CardNote>;
  const largest = Math.max(...rows.map(({ size }) => size)) || 1;
  return (
    <div className="px-2 pb-2">
      <table className="w-full table-fixed whitespace-nowrap text-xs tabular-nums">
        <thead>
          <tr className="h-6 text-2xs text-faint">
            {headings.map((heading, index) => (
              <th key={heading} className={cn('font-medium', index === 0 ? 'pl-2 text-left' : 'w-16 text-right')}>
                {heading}
              </th>
            ))}
            <th className="w-9">
              <span className="sr-only">Its runs</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, isOpen ? undefined : FIRST_ROWS).map((row) => (
            <tr key={JSON.stringify(row.filter)} className="h-8">
              <th scope="row" className="pl-2 font-normal">
                <button
                  type="button"
                  title={row.name}
                  onClick={() => narrow(row.filter)}
                  className="relative flex h-6.5 w-full items-center gap-2 rounded px-2 hover:bg-hover"
                >
                  <span
                    className={cn(
                      'absolute inset-y-0 left-0 min-w-0.5 rounded',
                      row.isFlagged ? 'bg-warn/18' : 'bg-heal/14',
                    )}
                    style={{ width: `${(row.size / largest) * 100}%` }}
                  />
                  <span className={cn('relative truncate', props.isCode && 'font-mono')}>{row.name}</span>
                  {row.badge}
                </button>
              </th>
              {row.cells.map((cell, index) => (
                <td key={headings[index + 1]} className={cn('text-right', index > 0 && 'text-muted')}>
                  {cell}
                </td>
              ))}
              <td className="text-right">
                <Link
                  href={runsPath(set, { ...filter, ...row.filter })}
                  aria-label={`Runs of ${row.name}`}
                  title="Show the runs"
                  className={buttonClass('ghost', 'w-7 px-0 align-middle text-faint')}
                >
                  <ArrowUpRight className="size-3.5" />
                </Link>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > FIRST_ROWS && (
        <Button variant="ghost" className="mt-1 ml-1.5" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen
            ? 'Show fewer'
            : `Show ${ranking.count > rows.length ? `the first ${rows.length} of` : 'all'} ${formatNumber(ranking.count)}`}
        </Button>
      )}
    </div>
  );
}
