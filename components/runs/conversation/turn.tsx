import { Brain, FoldVertical, Info, RotateCw } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { UsageLine } from '../usage-line';
import { Fold, ModelText } from './fold';
import { Missing } from './stored-values';
import { ToolCall } from './tool-call';
import type { Turn } from './transcript';

const STOPS: Record<string, string> = {
  max_tokens: 'The reply was cut off at its limit of tokens.',
  model_context_window_exceeded: "The reply was cut off at the end of the model's context.",
  refusal: 'The model refused to go on.',
};

interface TurnProps {
  turn: Turn;
  isChosen: boolean;
}

export const TurnBlock = memo(function TurnBlock({ turn, isChosen }: TurnProps): ReactNode {
  const { number, notes, thinking, text, calls, error, usage, isSummary } = turn;
  const stop = STOPS[turn.stopReason ?? ''];
  return (
    <article
      aria-label={`Turn ${number}`}
      data-turn={turn.id}
      className={cn('space-y-1 px-4 py-1.5', isChosen && 'bg-accent/5 shadow-[inset_2px_0_var(--color-accent)]')}
    >
      {notes.map((note, index) => (
        <Remark key={index} icon={<Info className={ICON_CLASS} />} text={note} />
      ))}
      {thinking && (
        <Fold heading={<Heading icon={<Brain className={ICON_CLASS} />} name="Thinking" gist={thinking} />}>
          <ModelText text={thinking} className="text-muted" />
        </Fold>
      )}
      {text && isSummary && (
        <Fold heading={<Heading icon={<FoldVertical className={ICON_CLASS} />} name="Summary so far" gist={text} />}>
          <ModelText text={text} className="text-muted" />
        </Fold>
      )}
      {text && !isSummary && <ModelText text={text} className="py-0.5" />}
      {calls.map((call) => (
        <ToolCall key={call.key} call={call} />
      ))}
      {error && <Remark icon={<RotateCw className={cn(ICON_CLASS, 'text-warn')} />} text={error} />}
      {stop && <Remark icon={<Info className={cn(ICON_CLASS, 'text-warn')} />} text={stop} />}
      {turn.missing.length > 0 && <Missing hashes={turn.missing} />}
      <footer className="flex items-center gap-2 text-2xs text-faint">
        <span className="shrink-0" title={usage?.model}>
          Turn {number}
        </span>
        <span className="h-px min-w-2 flex-1 bg-line" />
        {usage && <UsageLine usage={[usage]} className="text-right" />}
      </footer>
    </article>
  );
}, looksTheSame);

/** The views are made anew at each event, from records that keep their identity. */
function looksTheSame({ turn: a, isChosen }: TurnProps, { turn: b, ...next }: TurnProps): boolean {
  return (
    isChosen === next.isChosen &&
    a.missing.join() === b.missing.join() &&
    a.calls.length === b.calls.length &&
    a.calls.every(({ status, answer }, index) => status === b.calls[index]?.status && answer === b.calls[index].answer)
  );
}

export const ICON_CLASS = 'size-3.5 shrink-0 text-faint';

export function Heading({ icon, name, gist }: { icon: ReactNode; name: string; gist?: string }): ReactNode {
  return (
    <>
      {icon}
      <span className="font-medium text-muted">{name}</span>
      <span className="flex-1 truncate text-faint">{gist?.slice(0, 300).replace(/[*#`]/g, '')}</span>
    </>
  );
}

function Remark({ icon, text }: { icon: ReactNode; text: string }): ReactNode {
  return (
    <p className="wrap-anywhere flex gap-2 py-1 text-muted text-xs *:first:mt-0.5">
      {icon}
      <span className="line-clamp-6 whitespace-pre-wrap">{text}</span>
    </p>
  );
}
