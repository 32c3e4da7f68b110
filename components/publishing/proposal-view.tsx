import { CircleCheck } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useMemo } from 'react';
import { ReplayResults } from '@/components/routine-tests/replay-results';
import { FindingList } from '@/components/routines/findings';
import { Badge } from '@/components/ui/badge';
import { compareTexts } from '@/components/ui/diff-rows';
import { DiffView } from '@/components/ui/diff-view';
import { Notice } from '@/components/ui/notice';
import { scrollable } from '@/components/ui/scrollable';
import { Section } from '@/components/ui/section';
import { Skeleton } from '@/components/ui/states';
import type { CheckResult, FileChange, Proposal } from '@/lib/publishing/publishing';
import { summaryOf } from '@/lib/replay/replay';

/** It brings the checker and React Flow. */
const GraphDiffView = dynamic(() => import('./graph-diff-view').then((module) => module.GraphDiffView), {
  ssr: false,
  loading: () => <Skeleton rows={6} />,
});

const CARD = 'overflow-hidden rounded-lg border bg-raised';

/** All that publishing would change. Whoever asks and whoever approves see the same. */
export function ProposalView({ proposal }: { proposal: Proposal }): ReactNode {
  const { changes, checks, replay, overwrites } = proposal;
  return (
    <>
      {checks.map((check) => (
        <Check key={check.name} {...check} />
      ))}
      {overwrites !== null && (
        <Notice tone="warn" title="Its file was changed on disk">
          Publishing replaces that text, which is no part of this request. The history keeps it.
        </Notice>
      )}
      <ChangedFiles changes={changes} afterLabel="Proposed" />
      {replay && (
        <Section title="Replay">
          <p className="text-muted">{summaryOf(replay)}</p>
          {replay.runs.length > 0 && (
            <div ref={scrollable} className={`${CARD} mt-1.5 max-h-96 overflow-y-auto`}>
              <ReplayResults replay={replay} />
            </div>
          )}
        </Section>
      )}
    </>
  );
}

function Check({ name, summary, findings }: CheckResult): ReactNode {
  return (
    <Section title={name}>
      {findings.length === 0 ? (
        <p className="flex items-center gap-1.5 text-muted">
          <CircleCheck className="size-3.5 text-good" /> {summary ?? 'No problems.'}
        </p>
      ) : (
        <>
          {summary && <p className="mb-1.5 text-muted">{summary}</p>}
          <FindingList
            label="Findings"
            findings={findings}
            className={`${CARD} max-h-60 overflow-y-auto whitespace-pre-wrap`}
          />
        </>
      )}
    </Section>
  );
}

export function ChangedFiles({ changes, afterLabel }: { changes: FileChange[]; afterLabel: string }): ReactNode {
  return changes.map((change) => <ChangedFile key={`${change.via} ${change.file}`} {...{ change, afterLabel }} />);
}

function ChangedFile({ change, afterLabel }: { change: FileChange; afterLabel: string }): ReactNode {
  const { file, kind, via, before, after, isWithheld } = change;
  return (
    <section aria-label={file} className={CARD}>
      <h3 className="flex min-h-9 flex-wrap items-center gap-2 border-b px-3 py-1.5">
        <span className="wrap-anywhere font-medium font-mono text-xs">{file}</span>
        <Badge tone="neutral">{via ? `${kind}, through ${via}` : kind}</Badge>
        {!isWithheld && before === null && <Badge tone="good">newly used</Badge>}
        {!isWithheld && after === null && <Badge tone="bad">no longer used</Badge>}
      </h3>
      {isWithheld ? (
        <p className="px-3 py-2 text-muted">It has changed. Reading it needs the operator role.</p>
      ) : (
        <>
          <TextDiff before={before ?? ''} after={after ?? ''} afterLabel={afterLabel} />
          {kind === 'routine' && /\.ya?ml$/i.test(file) && (
            <div className="border-t">
              <GraphDiffView before={before ?? undefined} after={after ?? undefined} />
            </div>
          )}
        </>
      )}
    </section>
  );
}

/** As tall as its lines, within bounds. */
function TextDiff({ before, after, afterLabel }: { before: string; after: string; afterLabel: string }): ReactNode {
  const rows = useMemo(() => compareTexts(before, after).rows.length, [before, after]);
  return (
    <div className="flex max-h-[60dvh] min-h-24" style={{ height: rows * 20 + 48 }}>
      <DiffView before={before} after={after} beforeLabel="Published" afterLabel={afterLabel} />
    </div>
  );
}
