import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLogTail } from '../log/queries';
import { ModelText } from './fold';

interface LiveTurnProps {
  runId: string;
  step: string;
  attempt: number;
  /** The text of the last stored turn, which the log may still end with. */
  stored: string | undefined;
}

/** The turn under way. It is stored only when it ends, but its text goes to the step's log line by line. */
export function LiveTurn({ runId, step, attempt, stored }: LiveTurnProps): ReactNode {
  const lines = useLogTail({ id: runId, step }).data?.lines ?? [];
  const start = lines.findLastIndex((line) => line.stream !== 'stdout' || line.attempt !== attempt) + 1;
  const text = lines
    .slice(start)
    .map((line) => line.text)
    .join('\n');
  const isNew = text.trim() !== '' && !stored?.startsWith(text.trimEnd());
  return (
    <article aria-label="Turn under way" className="space-y-2 px-4 py-2">
      {isNew && <ModelText text={text} />}
      <p className="flex items-center gap-2 text-faint text-xs">
        <LoaderCircle className="size-3.5 animate-spin text-accent" />
        {isNew ? 'Writing…' : 'Working…'}
      </p>
    </article>
  );
}
