import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { inViewerZone, runsPath } from '@/components/healing/address';
import { Card, CardRows } from '@/components/healing/card';
import { formatCost, formatCount, formatNumber, formatSpending } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { Spending } from '@/lib/analytics/report';

const ROWS = 5;

/** Absent where no model was used. The trend, which asks the same, shows the loading and the errors. */
export function SpendingCard(): ReactNode {
  const spending = useQuery(api.healing.report.queryOptions(inViewerZone({}))).data?.spending ?? [];
  const total = spending.reduce((sum, row) => sum + row.cost_usd, 0);
  const hasUnpriced = spending.some((row) => row.unpriced_runs > 0);
  if (spending.length === 0) return null;
  return (
    <Card
      title="Cost of models"
      definition={`${formatSpending(total, hasUnpriced)} in the last 30 days, over ${formatCount(spending.length, 'routine')}.`}
      link={{ href: '/routines', label: 'See all' }}
      className="col-span-full"
    >
      <CardRows>
        <ul className="@container">
          {spending.slice(0, ROWS).map((row) => (
            <Row key={row.routine} row={row} total={total} />
          ))}
        </ul>
      </CardRows>
    </Card>
  );
}

function Row({ row: { routine, runs, cost_usd, unpriced_runs }, total }: { row: Spending; total: number }): ReactNode {
  const notes = [
    formatCount(runs, 'run'),
    runs > unpriced_runs && `${formatCost(cost_usd / (runs - unpriced_runs))} each`,
    unpriced_runs > 0 && `${formatNumber(unpriced_runs)} with no price`,
  ];
  return (
    <li className="border-b">
      <Link
        href={runsPath('started', { routine })}
        className="flex h-10 items-center gap-4 whitespace-nowrap px-4 tabular-nums transition-colors hover:bg-hover"
      >
        <span className="@2xl:w-48 @max-2xl:flex-1 truncate font-medium">{routine}</span>
        <span className="@max-2xl:hidden h-1.5 flex-1 rounded-full bg-hover">
          <span
            className="block h-full rounded-full bg-accent/70"
            style={{ width: `${(100 * cost_usd) / total || 0}%` }}
          />
        </span>
        <span className="@max-lg:hidden w-60 truncate text-right text-faint text-xs">
          {notes.filter(Boolean).join(' · ')}
        </span>
        <span className="w-32 text-right">{formatSpending(cost_usd, unpriced_runs > 0)}</span>
      </Link>
    </li>
  );
}
