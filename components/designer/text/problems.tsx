import { CircleAlert, CircleCheck, TriangleAlert, Wrench } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useDocument, useDocumentState } from '@/components/designer/document/context';
import { Button } from '@/components/ui/button';
import type { Finding, Fix } from '@/lib/finding';

/** The checker's findings, in the order of the file. It scrolls within the height that it is given. */
export function Problems(): ReactNode {
  const document = useDocument();
  const findings = useDocumentState((state) => state.findings);
  const region = useRef<HTMLElement>(null);

  function mend(fix: Fix): void {
    // After a keystroke that is not checked yet, the fix would land in the wrong place.
    if (document.getState().findings !== findings) return;
    // The button is about to go, and would take the keyboard's place with it.
    region.current?.focus();
    document.applyEdits(fix.edits);
  }

  return (
    <section
      ref={region}
      tabIndex={-1}
      aria-label="Problems"
      className="min-h-0 flex-1 overflow-auto py-1 outline-none"
    >
      {findings.length === 0 ? (
        <p className="flex items-center gap-2 px-4 py-1.5 text-muted">
          <CircleCheck className="size-3.5 text-good" />
          No problems.
        </p>
      ) : (
        <ul>
          {findings.map((finding) => (
            <Problem
              key={`${finding.code} ${finding.range.start} ${finding.range.end}`}
              finding={finding}
              onReveal={() => document.reveal(finding.range)}
              onMend={document.isReadOnly ? undefined : mend}
            />
          ))}
        </ul>
      )}
    </section>
  );
}

function Problem(props: { finding: Finding; onReveal: () => void; onMend?: (fix: Fix) => void }): ReactNode {
  const { severity, message, code, line, column, fix } = props.finding;
  return (
    <li className="flex flex-wrap items-start justify-end hover:bg-hover">
      <button type="button" onClick={props.onReveal} className="flex grow basis-64 gap-2 px-4 py-1.5 text-left">
        {severity === 'error' ? (
          <CircleAlert aria-label="Error" className="mt-0.75 size-3.5 shrink-0 text-bad" />
        ) : (
          <TriangleAlert aria-label="Warning" className="mt-0.75 size-3.5 shrink-0 text-warn" />
        )}
        <span className="wrap-anywhere">
          {message}{' '}
          <span className="ml-1 whitespace-nowrap font-mono text-faint text-xs" title={code}>
            {line}:{column}
          </span>
        </span>
      </button>
      {fix && props.onMend && (
        <Button icon={Wrench} className="my-1 mr-2 h-6 px-2" onClick={() => props.onMend?.(fix)}>
          <span className="max-w-56 truncate">{fix.title}</span>
        </Button>
      )}
    </li>
  );
}
