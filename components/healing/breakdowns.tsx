import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '@/components/ui/format';
import type { FilterParams } from '@/lib/analytics/filter';
import { type HealCounts, type HealingReport, healRate, healSuccess } from '@/lib/analytics/report';
import { formatDuration } from '@/lib/duration';
import { localTimeZone } from '@/lib/time-zone';
import { runsPath } from './address';
import { Card } from './card';
import { HeatMap } from './heat-map';
import { type RankedRow, RankingTable } from './ranking';
import { DEFINITIONS, formatShare } from './words';

const NO_FAILURE = 'No failure matches.';

const FLAG = (
  <span className="relative flex items-center gap-1 font-medium text-2xs text-warn">
    <Flag className="size-3" />
    Flagged
  </span>
);

function byFailures(counts: HealCounts): Pick<RankedRow, 'size' | 'cells'> {
  return { size: counts.failures, cells: [formatNumber(counts.failures), formatShare(healSuccess(counts))] };
}

export function Breakdowns({ report, filter }: { report: HealingReport; filter: FilterParams }): ReactNode {
  return (
    <>
      <Card
        title="Hours of the week"
        definition={`Failures by your local time, ${localTimeZone().replaceAll('_', ' ')}.`}
        link={{ href: runsPath('failure', filter), label: 'See the runs' }}
      >
        <HeatMap week={report.week} filter={filter} />
      </Card>
      <Card title="Error types" definition="Failures by their diagnosis, with the success of their heals.">
        <RankingTable
          headings={['Error type', 'Failures', 'Success']}
          ranking={report.error_types}
          describe={(row) => ({ name: row.name, filter: { error_type: row.name }, ...byFailures(row) })}
          filter={filter}
          isCode
          empty={NO_FAILURE}
        />
      </Card>
      <Card title="Routines" definition={DEFINITIONS.routines}>
        <RankingTable
          headings={['Routine', 'Heal rate', 'Runs']}
          ranking={report.routines}
          describe={(row) => ({
            name: row.name,
            badge: row.flagged && FLAG,
            isFlagged: row.flagged,
            filter: { routine: row.name },
            size: healRate(row) ?? 0,
            cells: [formatShare(healRate(row)), formatNumber(row.runs)],
          })}
          filter={filter}
          empty={NO_FAILURE}
        />
      </Card>
      <Card title="Steps" definition="Failures by the step that failed, with the success of their heals.">
        <RankingTable
          headings={['Routine and step', 'Failures', 'Success']}
          ranking={report.steps}
          describe={({ routine, name, ...counts }) => ({
            name: `${routine} › ${name}`,
            filter: { routine, step: name },
            ...byFailures(counts),
          })}
          filter={filter}
          empty={NO_FAILURE}
        />
      </Card>
      <Card title="Actions" definition="Heals by their fix, with the average time of one.">
        <RankingTable
          headings={['Action', 'Heals', 'Success', 'Time']}
          ranking={report.actions}
          describe={(row) => ({
            name: row.name,
            filter: { action: row.name },
            size: row.heals,
            cells: [
              formatNumber(row.heals),
              formatShare(healSuccess(row)),
              row.heals > 0 ? formatDuration(row.spent_ms / row.heals) : '–',
            ],
          })}
          filter={filter}
          isCode
          empty="No fix was found for these failures."
        />
      </Card>
      <Card title="Unclassified errors" definition={DEFINITIONS.unclassified}>
        <RankingTable
          headings={['Message', 'Failures']}
          ranking={report.unclassified}
          describe={({ name, failures }) => ({
            name,
            filter: { message: name },
            size: failures,
            cells: [formatNumber(failures)],
          })}
          filter={filter}
          isCode
          empty="A rule knew every error."
        />
      </Card>
    </>
  );
}
