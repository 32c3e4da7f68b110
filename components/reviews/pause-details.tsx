import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { type CallPart, partsOfCall } from '@/lib/review/tool-call';
import { formatBudget, type Pause } from '@/lib/run/pause';

const DIFF_LINES: Record<string, string> = { '-': 'bg-bad/10', '+': 'bg-good/10', ' ': 'text-muted' };

/** What a conversation waits for. A model wrote most of it, so it stays plain text. */
export function PauseDetails({ pause }: { pause: Pause }): ReactNode {
  if (pause.type === 'budget') return <Budget pause={pause} />;
  if (pause.type === 'cut-off') {
    return (
      <>
        <Notice tone="warn" title="It may already have taken effect">
          The call was started, and its end is not on record. Look at what it did, then run it again or go on without
          it. The conversation is kept either way.
        </Notice>
        <Part label="The call" text={pause.what} />
      </>
    );
  }
  return (
    <>
      <Section title={`Why ${pause.tool} needs a person`}>
        <p className="wrap-anywhere whitespace-pre-wrap">{pause.reason}</p>
      </Section>
      {partsOfCall(pause.tool, pause.input).map((part, index) => (
        <Part key={index} {...part} />
      ))}
    </>
  );
}

/** Long lines wrap and nothing scrolls by itself, so that no part of a command is out of sight. */
function Part({ label, text, isDiff }: CallPart): ReactNode {
  return (
    <Section title={label}>
      <pre className="wrap-anywhere overflow-hidden whitespace-pre-wrap rounded-lg border bg-sunken py-2 font-mono text-xs leading-5">
        {(isDiff ? text.split('\n') : [text]).map((line, index) => (
          <span key={index} className={cn('block min-h-5 px-3', isDiff && DIFF_LINES[line.charAt(0)])}>
            {line}
          </span>
        ))}
      </pre>
    </Section>
  );
}

function Budget({ pause: { unit, spent, limit } }: { pause: Extract<Pause, { type: 'budget' }> }): ReactNode {
  return (
    <Section title="Budget">
      <div className="space-y-2 rounded-lg border bg-sunken px-3 py-2.5">
        <p>
          <span className="font-medium tabular-nums">{formatBudget(unit, spent)}</span> spent of{' '}
          <span className="tabular-nums">{formatBudget(unit, limit)}</span>
          {unit === 'max_tokens' && ', on models with no known price'}
        </p>
        <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-ink/10">
          <div className="h-full bg-warn" style={{ width: `${limit > spent ? (spent / limit) * 100 : 100}%` }} />
        </div>
        <p className="text-muted">
          The next turn does not fit. With a higher limit the run goes on from here and repeats nothing. For later runs,
          raise <code className="font-mono text-xs">constraints.{unit}</code> in the routine.
        </p>
      </div>
    </Section>
  );
}
