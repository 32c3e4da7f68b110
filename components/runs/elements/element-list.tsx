import type { ReactNode } from 'react';
import { countHeals, HealCount, STATUSES, StatusIcon } from '@/components/status/status';
import { describeTally, TallyBar } from '@/components/status/tally';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatNumber } from '@/components/ui/format';
import { setSearchParams } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { VirtualRows } from '@/components/ui/virtual-rows';
import { formatDuration } from '@/lib/duration';
import { isJsonObject, type Json, textOf } from '@/lib/json';
import { type Elements, parseElementId } from '@/lib/run/elements';
import { blobReferenceIn } from '@/lib/run/references';
import { outputOf, type StepState } from '@/lib/run/state';
import { type Selection, select } from '../selection';
import type { Run } from '../use-run';
import { elementToward, listedElements } from './listed';
import { useItems } from './use-items';

const ROW_HEIGHT = 28;
/** The half row shows that there are more. */
const MAX_ROWS = 7.5;
const MAX_GIST = 120;
const FILTERS = [
  'failed',
  'needs_review',
  'running',
  'waiting',
  'succeeded',
  'cancelled',
  'blocked',
  'skipped',
  'pending',
] as const;

interface ElementListProps {
  run: Run;
  parent: StepState;
  selection: Selection;
}

/** The elements of a fan-out, or the rounds of a repeat. It stays in place while one after another is inspected. */
export function ElementList({ run, parent, selection }: ElementListProps): ReactNode {
  const { elements } = parent;
  const { elementStatus } = selection;
  const items = useItems(run.origin.id, elements);
  const listed = listedElements(run.state, parent, elementStatus);
  if (!elements || elements.count === 0) return null;

  const isFanOut = elements.kind === 'for_each';
  const title = isFanOut ? 'Elements' : 'Rounds';
  const current = elementToward(run.state, parent, selection.step?.definition.id ?? '');
  const selected = current ? listed.indexOf(current) : -1;
  return (
    <div className="flex min-h-0 flex-col border-b bg-sunken">
      <div className="shrink-0 space-y-2 border-b px-4 py-2 text-xs">
        <div className="flex justify-between gap-3">
          <h3 className="font-medium">{title}</h3>
          <span className="truncate text-faint tabular-nums">{describeTally(parent, elements)}</span>
        </div>
        {isFanOut && <TallyBar elements={elements} className="h-1.5" />}
        {isFanOut && <StatusFilter elements={elements} value={elementStatus} />}
      </div>
      <div
        key={elementStatus}
        className="flex min-h-0 flex-col"
        style={{ height: Math.min(elements.count, MAX_ROWS) * ROW_HEIGHT }}
      >
        {listed.length === 0 ? (
          <p className="m-auto text-faint text-xs">No element has this status now.</p>
        ) : (
          <VirtualRows
            label={title}
            count={listed.length}
            rowHeight={ROW_HEIGHT}
            reveal={selected < 0 ? undefined : selected}
          >
            {({ first, end }) =>
              listed
                .slice(first, end)
                .map((element, row) => (
                  <ElementRow
                    key={element.definition.id}
                    element={element}
                    parent={parent}
                    items={items}
                    isSelected={first + row === selected}
                  />
                ))
            }
          </VirtualRows>
        )}
      </div>
    </div>
  );
}

function StatusFilter({ elements, value }: { elements: Elements; value: string | undefined }): ReactNode {
  const { tally, count } = elements;
  const options = FILTERS.filter((status) => tally[status] > 0 || status === value).map((status) => ({
    value: status,
    label: (
      <>
        <StatusIcon status={status} className="size-3" />
        {STATUSES[status].label} {formatNumber(tally[status])}
      </>
    ),
  }));
  return (
    <Segmented<string>
      label="Status of elements"
      value={value ?? ''}
      options={[{ value: '', label: `All ${formatNumber(count)}` }, ...options]}
      onChange={(status) => setSearchParams({ elements: status || undefined })}
      className="-mx-2 flex-wrap tabular-nums"
    />
  );
}

interface ElementRowProps {
  element: StepState;
  parent: StepState;
  items: Json[] | undefined;
  isSelected: boolean;
}

function ElementRow({ element, parent, items, isSelected }: ElementRowProps): ReactNode {
  const { definition, status, startedAt, endedAt, error } = element;
  const index = parseElementId(definition.id)?.index ?? 0;
  const isRound = parent.elements?.kind === 'repeat';
  return (
    <button
      type="button"
      aria-pressed={isSelected}
      title={error?.message}
      onClick={() => select(definition.id)}
      className="flex h-7 w-full items-center gap-2 px-4 text-left text-xs hover:bg-hover focus-visible:-outline-offset-2 aria-pressed:bg-accent/10"
    >
      <StatusIcon status={status} className="size-3" />
      <span className={cn('shrink-0 tabular-nums', isRound ? 'font-medium' : 'font-mono text-faint')}>
        {isRound ? `Round ${index + 1}` : `[${index}]`}
      </span>{' '}
      <span className="sr-only">{STATUSES[status].label}</span>{' '}
      <span className={cn('flex-1 truncate', isRound && 'text-faint')}>
        {gistOf(isRound ? outputOf(element) : items?.[index])}
      </span>{' '}
      {definition.agent !== parent.definition.agent && (
        <span className="max-w-1/3 truncate text-faint">{definition.agent}</span>
      )}
      {element.attempts.at(-1)?.cached && <Badge tone="accent">cached</Badge>}
      <HealCount count={countHeals(element)} />
      <span className="shrink-0 text-faint tabular-nums">
        {startedAt !== undefined && endedAt !== undefined && formatDuration(endedAt - startedAt)}
      </span>
    </button>
  );
}

/** An object reads as its fields, without the punctuation that would fill the row. */
function gistOf(value: Json | undefined): string {
  if (value === undefined || blobReferenceIn(value)) return '';
  if (!isJsonObject(value)) return textOf(value).slice(0, MAX_GIST);
  const fields = Object.entries(value).slice(0, 5);
  return fields.map(([key, field]) => `${key}: ${textOf(field).slice(0, MAX_GIST)}`).join(', ');
}
