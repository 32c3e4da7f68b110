import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { cn } from '@/components/ui/cn';
import { DiffView } from '@/components/ui/diff-view';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { scrollable } from '@/components/ui/scrollable';
import { Section } from '@/components/ui/section';
import { formatHour } from '@/lib/analytics/calendar';
import type { JsonObject } from '@/lib/json';
import { describeHours, hoursOf } from '@/lib/suggestion/hours';
import type { Advice, Suggestion } from '@/lib/suggestion/suggestion';
import { localTimeZone } from '@/lib/time-zone';
import { pathWith, runsPath } from './address';
import { HOURS, HourLabels } from './heat-map';
import { Legend } from './time-chart';
import { formatShare } from './words';

const LINK = 'font-medium text-accent text-xs hover:underline';
const HOUR_SERIES = [
  { label: 'Needed the delay', colour: 'text-heal/85' },
  { label: 'Did not', colour: 'text-faint/30' },
];

/** Takes the report of a review of the kind `suggestion`. */
export function SuggestionDetails({ suggestion }: { suggestion: JsonObject }): ReactNode {
  const { id, routine, step, error_type, action, runs, healed, advice } = suggestion as Suggestion;
  const filter = { routine, step, error_type, action };
  return (
    <>
      <div>
        <p className="wrap-anywhere">
          In {healed} of the last {runs} runs ({formatShare(healed / runs)}), <code>{step}</code> failed with{' '}
          <code>{error_type}</code> and was healed by <code>{action}</code>.
        </p>
        <p className="mt-1 flex gap-4">
          <Link href={runsPath('failure', { ...filter, period: '365d' })} className={LINK}>
            See the runs
          </Link>
          <Link href={pathWith('/healing', filter)} className={LINK}>
            See the figures
          </Link>
        </p>
      </div>
      {advice.type === 'edit' && <Edit id={id} diff={advice.diff} />}
      {advice.type === 'hours' && <FailingHours advice={advice} />}
      {advice.type === 'none' && (
        <Notice tone="neutral" title="No edit would make this heal permanent">
          {advice.reason}
        </Notice>
      )}
    </>
  );
}

function Edit({ id, diff }: { id: string; diff: string }): ReactNode {
  const query = useQuery(api.healing.preview.queryOptions({ id }));
  return (
    <Section title="The change that makes it permanent">
      <Loaded query={query} what="the change" skeletonRows={3}>
        {(preview) =>
          preview && 'text' in preview ? (
            <div className="flex h-56 overflow-hidden rounded-lg border">
              <DiffView before={preview.before} after={preview.text} beforeLabel="Now" afterLabel="Once accepted" />
            </div>
          ) : (
            <div className="space-y-2">
              {preview && (
                <Notice tone="warn" title="It no longer fits">
                  {preview.refusal}
                </Notice>
              )}
              <pre ref={scrollable} className="overflow-auto rounded-lg border bg-sunken px-3 py-2 text-xs">
                {diff.split('\n').map((line, index) => (
                  <div key={index} className={colourOf(line)}>
                    {line}
                  </div>
                ))}
              </pre>
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}

function colourOf(diffLine: string): string | undefined {
  if (/^(--- |\+\+\+ |@@)/.test(diffLine)) return 'text-faint';
  if (diffLine.startsWith('+')) return 'text-good';
  return diffLine.startsWith('-') ? 'text-bad' : undefined;
}

function FailingHours({ advice }: { advice: Extract<Advice, { type: 'hours' }> }): ReactNode {
  const timeZone = localTimeZone();
  const hours = hoursOf(advice.failed_at, advice.passed_at, timeZone);
  const runsAt = (hour: number): number => (hours.failed[hour] ?? 0) + (hours.passed[hour] ?? 0);
  const most = Math.max(...HOURS.map(runsAt));
  return (
    <Section title={`When it fails, in your time (${timeZone.replaceAll('_', ' ')})`}>
      <div className="rounded-lg border">
        <p className="px-4 pt-3">{describeHours(hours)}</p>
        <div
          role="img"
          aria-label="Runs by the hour of the day"
          className="grid grid-cols-24 grid-rows-[6rem_auto] items-end gap-x-0.5 px-4 pt-4 pb-2 text-2xs text-faint tabular-nums"
        >
          {HOURS.map((hour) => (
            <div
              key={hour}
              title={`${formatHour(hour)}: ${hours.failed[hour]} of ${formatCount(runsAt(hour), 'run')}`}
              className="flex min-h-px flex-col-reverse overflow-hidden rounded-t-[3px] bg-pressed"
              style={{ height: `${(runsAt(hour) / most) * 100}%` }}
            >
              <span className={cn('bg-current', HOUR_SERIES[0]?.colour)} style={{ flexGrow: hours.failed[hour] }} />
              <span className={cn('bg-current', HOUR_SERIES[1]?.colour)} style={{ flexGrow: hours.passed[hour] }} />
            </div>
          ))}
          <HourLabels />
        </div>
        <Legend series={HOUR_SERIES} />
      </div>
    </Section>
  );
}
