import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import { scrollable } from '@/components/ui/scrollable';
import type { Finding } from '@/lib/finding';

export function FindingCounts({ errors, warnings }: { errors: number; warnings: number }): ReactNode {
  return (
    <>
      {errors > 0 && <Badge tone="bad">{formatCount(errors, 'error')}</Badge>}
      {warnings > 0 && <Badge tone="warn">{formatCount(warnings, 'warning')}</Badge>}
    </>
  );
}

interface FindingListProps {
  label: string;
  findings: (Finding & { file?: string })[];
  className: string;
}

export function FindingList({ label, findings, className }: FindingListProps): ReactNode {
  return (
    <ul ref={scrollable} aria-label={label} className={cn(className, 'space-y-1 overflow-auto p-3 text-xs')}>
      {findings.map(({ severity, message, file, line }, index) => (
        <li key={index} className="wrap-anywhere flex gap-2">
          {severity === 'error' ? (
            <CircleAlert aria-label="Error" className="mt-0.5 size-3.5 shrink-0 text-bad" />
          ) : (
            <TriangleAlert aria-label="Warning" className="mt-0.5 size-3.5 shrink-0 text-warn" />
          )}
          <span>
            {message} <span className="text-faint">{file ? `${file}:${line}` : `line ${line}`}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
