import { ChevronRight, HeartPulse, Sparkles, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { OUTCOMES } from '@/components/reviews/words';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { describeTally } from '@/components/status/tally';
import { cn } from '@/components/ui/cn';
import { formatCost } from '@/components/ui/format';
import { TONE_TEXT } from '@/components/ui/tone';
import { formatDuration } from '@/lib/duration';
import { isElementId } from '@/lib/run/elements';
import { turnId } from '../conversation/transcript';
import { select, selectTurn } from '../selection';
import { attemptStatus, barsOf, type Row } from './rows';
import type { TimeScale } from './scale';

export const TIMELINE_COLUMNS =
  'grid grid-cols-[minmax(11rem,36%)_minmax(0,1fr)_5.25rem] md:grid-cols-[36%_minmax(0,1fr)_6rem] items-center';

/** Of an element under its step, in pixels. */
const INDENT = 20;

interface TimelineRowProps {
  row: Row;
  scale: TimeScale;
  now: number;
  selected: boolean;
  onOpen: (isOpen: boolean) => void;
}

export function TimelineRow({ row, scale, now, selected, onOpen }: TimelineRowProps): ReactNode {
  const { id } = row.step.definition;
  const bars = barsOf(row);
  const indent = (id.split('[').length - 1) * INDENT;
  return (
    <div className="relative">
      <button
        type="button"
        aria-pressed={selected}
        onClick={() =>
          row.kind === 'turn'
            ? selectTurn(id, row.attempt.number, turnId(row.attempt.number, row.name))
            : select(id, row.attempt?.number)
        }
        className={cn(
          TIMELINE_COLUMNS,
          'h-7 w-full text-left hover:bg-hover focus-visible:-outline-offset-2 aria-pressed:bg-accent/10',
        )}
      >
        <span
          style={{ marginLeft: indent + (row.kind === 'step' ? 0 : 34) }}
          className={cn(
            'flex h-full min-w-0 items-center gap-2 pr-3',
            row.kind === 'step' ? 'pl-7' : 'border-l pl-3.5 text-muted text-xs',
          )}
        >
          <Label row={row} />
        </span>
        <span className="relative flex h-full items-center">
          {bars.map(({ from, to = now, tone, waiting }, index) => (
            <span
              key={index}
              style={{ left: `${scale.place(from) * 100}%`, width: `${(scale.place(to) - scale.place(from)) * 100}%` }}
              className={cn(
                'absolute min-w-0.75 rounded-xs',
                TONE_TEXT[tone],
                row.kind === 'step' ? 'h-3' : 'h-2',
                waiting ? 'hatched bg-current/10 opacity-60' : 'z-1 bg-current opacity-85',
              )}
            />
          ))}
          {row.kind === 'turn' && <span className="truncate pl-2 text-2xs text-faint">{row.gist}</span>}
        </span>
        <span className="truncate pr-4 text-right text-faint text-xs tabular-nums">{figureOf(row, now)}</span>
      </button>
      {row.kind === 'step' && row.expandable && (
        <button
          type="button"
          aria-label={`Details of ${id}`}
          aria-expanded={row.isOpen}
          onClick={() => onOpen(!row.isOpen)}
          style={{ marginLeft: indent }}
          className="absolute top-0.5 left-0.5 grid size-6 place-items-center rounded-sm text-faint hover:text-ink"
        >
          <ChevronRight className={cn('size-3 transition-transform', row.isOpen && 'rotate-90')} />
        </button>
      )}
    </div>
  );
}

function Label({ row }: { row: Row }): ReactNode {
  switch (row.kind) {
    case 'step': {
      const { definition, status, elements } = row.step;
      return (
        <>
          <StatusIcon status={status} />
          {/* An element's name is cut at its start, since only its end tells it from the others. */}
          <span
            title={definition.id}
            className={cn('max-w-full truncate', isElementId(definition.id) ? '[direction:rtl]' : 'font-medium')}
          >
            <bdi dir="ltr">{definition.id}</bdi>
          </span>
          <span className="sr-only">{STATUSES[status].label}</span>
          <span className="flex-1 truncate text-faint text-xs tabular-nums">
            {elements ? describeTally(row.step, elements) : definition.agent}
            {row.step.attempts.at(-1)?.cached && ' · cached'}
          </span>
        </>
      );
    }
    case 'attempt':
      return (
        <>
          <StatusIcon status={attemptStatus(row.step, row.attempt)} className="size-3" />
          <span className="shrink-0">Attempt {row.attempt.number}</span>
          <span className="truncate text-faint">{row.attempt.heal?.errorType}</span>
        </>
      );
    case 'heal':
      return (
        <>
          <HeartPulse aria-label="Heal" className="size-3 shrink-0 text-heal" />
          <span className="truncate text-heal">
            {'remedy' in row.heal && `${row.heal.remedy.action} ${row.heal.remedy.detail}`}
          </span>
        </>
      );
    case 'ruling':
      return (
        <>
          <User className="size-3 shrink-0 text-faint" />
          <span className="truncate">
            {OUTCOMES[row.ruling.action]} by {row.ruling.by}
          </span>
        </>
      );
    case 'turn':
      return (
        <>
          <Sparkles className="size-3 shrink-0 text-faint" />
          <span className="truncate first-letter:uppercase">{row.label}</span>
        </>
      );
  }
}

function figureOf(row: Row, now: number): string {
  if (row.kind === 'turn')
    return row.usage?.costUsd === null ? 'no price' : row.usage ? formatCost(row.usage.costUsd) : '';
  const { startedAt, endedAt, status } = row.step;
  if (row.kind === 'step')
    return startedAt === undefined ? STATUSES[status].label : formatDuration((endedAt ?? now) - startedAt);
  const bars = barsOf(row);
  return bars[0] ? formatDuration((bars.at(-1)?.to ?? now) - bars[0].from) : '';
}
