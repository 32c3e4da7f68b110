import { CircleAlert, TriangleAlert, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { Button } from '@/components/ui/button';
import type { Finding } from '@/lib/finding';

export function FieldFindings({ findings }: { findings: Finding[] }): ReactNode {
  const document = useDocument();
  if (findings.length === 0) return null;
  return (
    <ul className="space-y-1 py-1 text-xs">
      {findings.map(({ severity, message, range, fix }) => (
        <li key={`${range.start} ${message}`} className="flex gap-1.5">
          {severity === 'error' ? (
            <CircleAlert aria-label="Error" className="mt-0.75 size-3 shrink-0 text-bad" />
          ) : (
            <TriangleAlert aria-label="Warning" className="mt-0.75 size-3 shrink-0 text-warn" />
          )}
          <div className="wrap-anywhere min-w-0">
            <p className={severity === 'error' ? 'text-bad' : 'text-warn'}>{message}</p>
            {fix && !document.isReadOnly && (
              <Button
                icon={Wrench}
                onClick={() => document.applyEdits(fix.edits)}
                className="mt-1 h-6 max-w-full px-2 *:first:shrink-0"
              >
                <span className="truncate">{fix.title}</span>
              </Button>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
