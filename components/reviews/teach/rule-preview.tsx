import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/api/client';
import { runPath } from '@/components/runs/run-path';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatCount, formatNumber } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import { type Finding, hasErrors, type Range } from '@/lib/finding';

export function RuleFindings(props: { findings: Finding[]; onReveal: (range: Range) => void }): ReactNode {
  if (props.findings.length === 0) return null;
  return (
    <ul aria-label="Findings" className="space-y-1 text-xs">
      {props.findings.map(({ severity, line, message, range }, index) => {
        const Icon = severity === 'error' ? CircleAlert : TriangleAlert;
        return (
          <li key={index}>
            <button
              type="button"
              onClick={() => props.onReveal(range)}
              className="flex gap-2 text-left hover:underline"
            >
              <Icon
                aria-label={severity}
                className={cn('mt-0.5 size-3.5 shrink-0', severity === 'error' ? 'text-bad' : 'text-warn')}
              />
              <span className="wrap-anywhere">
                <span className="text-faint">Line {line}:</span> {message}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

export function RuleMatches({ preview }: { preview: Outputs['teach']['preview'] }): ReactNode {
  const { findings, matchesOwn, searched, total, groups } = preview;
  if (hasErrors(findings)) return <p className="text-muted">Mend the rule to see which failures it matches.</p>;
  return (
    <Section title="It would have matched">
      <div className="space-y-3">
        <p role="status">
          <span className="font-semibold tabular-nums">{formatNumber(total)}</span> of the last{' '}
          {formatCount(searched, 'failure')}
        </p>
        {!matchesOwn && <Notice tone="warn">It does not match the failure that it was drafted from.</Notice>}
        <ul className="divide-y rounded-lg border bg-surface empty:hidden">
          {groups.map(({ routine, step, errorType, count, latest }) => (
            <li key={JSON.stringify([routine, step, errorType])} className="space-y-1 px-3 py-2 text-xs">
              <div className="flex items-center gap-2">
                {/* In another tab, so that the draft is not lost. */}
                <a
                  href={runPath(latest.run, step)}
                  target="_blank"
                  rel="noreferrer"
                  className="flex-1 truncate font-medium hover:underline"
                >
                  {routine} › {step}
                </a>
                <Badge tone="neutral">{formatNumber(count)}×</Badge>
              </div>
              <p className="wrap-anywhere line-clamp-2 font-mono text-2xs text-muted">{latest.quote}</p>
              <p className="wrap-anywhere text-faint">
                Now <code className={errorType === 'unknown' ? undefined : 'text-warn'}>{errorType}</code> ·{' '}
                <TimeAgo at={latest.at} />
              </p>
            </li>
          ))}
        </ul>
      </div>
    </Section>
  );
}
