import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLogTail } from '../log/queries';
import { ModelText } from './fold';

interface LiveTurnProps {
  runId: string;
  step: string;
  attempt: number;
  /** In a team, whose turn it is. Each of its lines starts with this name. */
  speaker?: string;
}

/** The turn under way. It is stored only when it ends, but its text goes to the step's log line by line. */
export function LiveTurn({ runId, step, attempt, speaker }: LiveTurnProps): ReactNode {
  const label = speaker ? `${speaker}: ` : '';
  const lines = (useLogTail({ id: runId, step }).data?.lines ?? []).filter(({ text }) => text.startsWith(label));
  // Each turn ends with a line of the system's own, so what follows the last of those is new.
  const start = lines.findLastIndex((line) => line.stream !== 'stdout' || line.attempt !== attempt) + 1;
  const text = lines
    .slice(start)
    .map((line) => line.text.slice(label.length))
    .join('\n');
  const hasText = text.trim() !== '';
  return (
    <article aria-label="Turn under way" className="space-y-2 px-4 py-2">
      {hasText && <ModelText text={text} />}
      <p className="flex items-center gap-2 text-faint text-xs">
        <LoaderCircle className="size-3.5 animate-spin text-accent" />
        {hasText ? 'Writing…' : 'Working…'}
      </p>
    </article>
  );
}
