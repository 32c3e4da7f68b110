import { CircleCheck, CircleDashed, CircleSlash } from 'lucide-react';
import type { ReactNode } from 'react';
import { Fields } from '@/components/runs/inspector/values';
import { cn } from '@/components/ui/cn';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import { TONE_TEXT } from '@/components/ui/tone';
import type { Tally } from '@/lib/review/voting';
import { nameSome } from '@/lib/words';

/** Who has approved, whose approval has lapsed and why, and who still could. */
export function Votes({ tally, runId }: { tally: Tally; runId: string | null }): ReactNode {
  const { approvers, quorum, votes, approved_by, awaited, impasse, values } = tally;
  if (votes.length + awaited.length === 0 && !impasse) return null;
  const count = (
    <span role="status" className="font-medium text-xs tabular-nums">
      {approved_by.length} of {quorum}
    </span>
  );
  return (
    <>
      {impasse && <Notice tone="warn">{impasse}</Notice>}
      {votes.length + awaited.length > 0 && (
        <Section title="Approvals" aside={count}>
          <ul className="divide-y rounded-lg border bg-raised">
            {votes.map((vote) => (
              <VoteRow key={`${vote.who} ${vote.at}`} vote={vote} />
            ))}
            {awaited.length > 0 && (
              <li className="flex gap-2 px-3 py-2 text-muted">
                <CircleDashed className="mt-0.75 size-3.5 shrink-0 text-faint" />
                <div className="wrap-anywhere min-w-0">
                  Can approve: {nameSome(awaited)}
                  {approvers.length > 0 && <p className="text-faint text-xs">Approvers: {approvers.join(', ')}</p>}
                </div>
              </li>
            )}
          </ul>
        </Section>
      )}
      {values && runId && <Fields title="Values that are being approved" runId={runId} fields={values} />}
    </>
  );
}

function VoteRow({ vote: { who, at, comment, lapsed } }: { vote: Tally['votes'][number] }): ReactNode {
  const Icon = lapsed ? CircleSlash : CircleCheck;
  return (
    <li className="flex gap-2 px-3 py-2">
      <Icon className={cn('mt-0.75 size-3.5 shrink-0', lapsed ? 'text-faint' : TONE_TEXT.good)} />
      <div className="wrap-anywhere min-w-0 flex-1">
        <span className="font-medium">{who}</span>
        <span className="text-muted">{lapsed ? `’s approval has lapsed. ${lapsed}` : ' approved'}</span>
        {comment && <p className="mt-1 whitespace-pre-wrap border-l-2 pl-2 text-muted">{comment}</p>}
      </div>
      <span className="shrink-0 pt-0.5 text-faint text-xs">
        <TimeAgo at={at} />
      </span>
    </li>
  );
}
