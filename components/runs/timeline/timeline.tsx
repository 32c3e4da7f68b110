import { type ReactNode, useMemo, useState } from 'react';
import { cn } from '@/components/ui/cn';
import { KeyHint } from '@/components/ui/key-hint';
import { useNow } from '@/components/ui/time';
import { VirtualRows } from '@/components/ui/virtual-rows';
import { formatDuration } from '@/lib/duration';
import type { RunState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import type { Selection } from '../selection';
import { type Row, rowsOf, workSpans } from './rows';
import { type TimeScale, timeScale } from './scale';
import { TIMELINE_COLUMNS, TimelineRow } from './timeline-row';

export function Timeline({ state, selection }: { state: RunState; selection: Selection }): ReactNode {
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const selectedId = selection.step?.definition.id;
  const rows = useMemo(() => rowsOf(state, opened, selectedId), [state, opened, selectedId]);

  const ended = hasEnded(state.status);
  const clock = useNow(ended ? undefined : tickMs(state));
  // The browser's clock may be behind the server's.
  const now = ended ? (state.endedAt ?? state.lastEventAt) : Math.max(clock, state.lastEventAt);
  const start = state.startedAt ?? now;
  const work = useMemo(() => workSpans(state), [state]);
  const scale = useMemo(() => {
    const soFar = work.map(({ from, to }) => ({ from, to: Math.min(to, now) }));
    return timeScale({ from: start, to: now }, soFar);
  }, [work, start, now]);

  const selectedRow = useMemo(() => indexOfSelection(rows, selection), [rows, selection]);

  return (
    <div className="relative flex h-full flex-col overflow-hidden">
      <div className="flex h-8 shrink-0 items-center gap-1 border-b pl-4 text-faint text-xs">
        <h2 className="mr-1 font-medium text-ink max-md:sr-only">Timeline</h2>
        <span title="Next and previous step" className="flex gap-1">
          <KeyHint shortcut="nextStep" />
          <KeyHint shortcut="previousStep" />
        </span>
      </div>
      <Axis scale={scale} start={start} />
      <VirtualRows
        label="Timeline"
        count={rows.length}
        rowHeight={28}
        reveal={selectedRow}
        // The lengths of the gaps stand under the rows.
        className={cn('relative [scrollbar-gutter:stable]', scale.gaps.length > 0 && 'mb-6')}
      >
        {({ first, end }) =>
          rows
            .slice(first, end)
            .map((row, index) => (
              <TimelineRow
                key={row.key}
                row={row}
                scale={scale}
                now={now}
                selected={first + index === selectedRow}
                onOpen={(isOpen) => setOpened(new Map(opened).set(row.step.definition.id, isOpen))}
              />
            ))
        }
      </VirtualRows>
    </div>
  );
}

/** Bars grow quickly at first. Later a second is about a pixel, and drawing more often would only use power. */
function tickMs({ startedAt }: RunState): number {
  return startedAt !== undefined && Date.now() - startedAt < 20_000 ? 100 : 1000;
}

function indexOfSelection(rows: Row[], { step, attempt }: Selection): number | undefined {
  const ofStep = rows.findIndex((row) => row.step === step);
  if (ofStep === -1) return undefined;
  return Math.max(
    ofStep,
    rows.findIndex((row) => row.step === step && row.kind === 'attempt' && row.attempt.number === attempt),
  );
}

/** Lies behind the rows, with the same columns and the same room for a scroll bar. */
function Axis({ scale, start }: { scale: TimeScale; start: number }): ReactNode {
  const percent = (at: number): string => `${scale.place(at) * 100}%`;
  return (
    <div
      aria-hidden
      className={cn(TIMELINE_COLUMNS, 'pointer-events-none absolute inset-0 overflow-hidden [scrollbar-gutter:stable]')}
    >
      <div className="@container relative col-start-2 h-full whitespace-nowrap text-2xs text-faint tabular-nums">
        {scale.ticks.map((ms) => (
          <div
            key={ms}
            className="absolute top-8 bottom-0 border-line/70 border-l @max-xs:even:hidden"
            style={{ left: percent(start + ms) }}
          >
            <span className="absolute -top-6 -translate-x-1/2">{ms === 0 ? '0' : formatDuration(ms)}</span>
          </div>
        ))}
        {scale.gaps.map(({ from, to }) => (
          <div
            key={from}
            className="absolute top-8 bottom-0 flex items-end justify-center border-line-strong border-x border-dashed bg-hover pb-1"
            style={{ left: percent(from), width: `calc(${percent(to)} - ${percent(from)})` }}
          >
            <span className="rounded-sm border bg-surface px-1">{formatDuration(to - from)} idle</span>
          </div>
        ))}
      </div>
    </div>
  );
}
