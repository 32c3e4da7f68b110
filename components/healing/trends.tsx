import type { ReactNode } from 'react';
import { formatCost, formatCount, formatNumber } from '@/components/ui/format';
import type { Slot } from '@/lib/analytics/calendar';
import type { FilterParams } from '@/lib/analytics/filter';
import { type Counts, type HealingReport, healRate, healSuccess } from '@/lib/analytics/report';
import { formatDuration } from '@/lib/duration';
import { filterOfSlot, narrow, runsPath } from './address';
import { Card } from './card';
import { type Figure, Figures } from './figures';
import { ColumnChart, type Series, ShareChart } from './time-chart';
import { DEFINITIONS, formatShare } from './words';

const FAILURE_SERIES: Series[] = [
  { label: 'Retry succeeded', colour: 'text-heal/85', value: ({ succeeded }) => succeeded },
  { label: 'Retry failed', colour: 'text-bad/65', value: ({ failed }) => failed },
  {
    label: 'No finished retry',
    colour: 'text-faint/35',
    value: ({ failures, succeeded, failed }) => failures - succeeded - failed,
  },
];

function partsOfRate({ runs_healed, runs }: Counts): string {
  return `${formatNumber(runs_healed)} of ${formatCount(runs, 'run')}`;
}

function partsOfSuccess({ succeeded, failed }: Counts): string {
  return `${formatNumber(succeeded)} of ${formatCount(succeeded + failed, 'retry', 'retries')}`;
}

function figuresOf(totals: Counts, filter: FilterParams): Figure[] {
  const healed = runsPath('healed', filter);
  const each = (format: (value: number) => string, sum: number): string =>
    totals.heals > 0 ? `${format(sum / totals.heals)} for each heal` : 'No heal';
  return [
    {
      name: 'Heal rate',
      value: formatShare(healRate(totals)),
      parts: partsOfRate(totals),
      definition: DEFINITIONS.rate,
      href: healed,
    },
    {
      name: 'Heal success',
      value: formatShare(healSuccess(totals)),
      parts: partsOfSuccess(totals),
      definition: DEFINITIONS.success,
      href: runsPath('failure', { ...filter, result: 'succeeded' }),
    },
    {
      name: 'Runs saved',
      value: formatNumber(totals.runs_saved),
      parts: `of ${formatCount(totals.runs_healed, 'run')} with a heal`,
      definition: DEFINITIONS.saved,
      href: runsPath('saved', filter),
    },
    {
      name: 'Time spent',
      value: formatDuration(totals.spent_ms),
      parts: each(formatDuration, totals.spent_ms),
      definition: DEFINITIONS.time,
      href: healed,
    },
    {
      name: 'Known cost',
      value: formatCost(totals.cost_usd),
      parts: each(formatCost, totals.cost_usd),
      definition: DEFINITIONS.cost,
      href: healed,
    },
  ];
}

export function Trends({ report, filter }: { report: HealingReport; filter: FilterParams }): ReactNode {
  const chart = { report, onPick: (slot: Slot) => narrow(filterOfSlot(slot)) };
  const toRuns = (href: string) => ({ href, label: 'See the runs' });
  return (
    <>
      <Figures figures={figuresOf(report.totals, filter)} className="basis-40" />
      <Card
        title="Failures"
        definition={DEFINITIONS.failures}
        link={toRuns(runsPath('failure', filter))}
        className="col-span-full"
      >
        <ColumnChart label={`Failures by ${report.unit}`} series={FAILURE_SERIES} {...chart} />
      </Card>
      <Card title="Heal rate" definition={DEFINITIONS.rate} link={toRuns(runsPath('healed', filter))}>
        <ShareChart
          label={`Heal rate by ${report.unit}`}
          colour="text-heal"
          shareOf={healRate}
          explain={partsOfRate}
          {...chart}
        />
      </Card>
      <Card
        title="Heal success"
        definition={DEFINITIONS.success}
        link={toRuns(runsPath('failure', { ...filter, result: 'succeeded' }))}
      >
        <ShareChart
          label={`Heal success by ${report.unit}`}
          colour="text-good"
          shareOf={healSuccess}
          explain={partsOfSuccess}
          {...chart}
        />
      </Card>
    </>
  );
}
