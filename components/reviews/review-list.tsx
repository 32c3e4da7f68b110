import { type ReactNode, useEffect, useRef } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatNumber } from '@/components/ui/format';
import { TimeAgo } from '@/components/ui/time';
import { TONE_TEXT } from '@/components/ui/tone';
import { closersOf, type ReviewGroup, type ReviewSummary } from '@/lib/review/review';
import { isTickable, type ListSection } from './sections';
import { headlineOf, KINDS, OUTCOMES } from './words';

interface ReviewListProps {
  sections: ListSection[];
  selected: string | undefined;
  ticked: ReadonlySet<string>;
  /** Absent for a person who may not decide. */
  onTick: ((ids: string[]) => void) | undefined;
  onSelect: (id: string) => void;
  onUnfold: (key: string) => void;
}

export function ReviewList(props: ReviewListProps): ReactNode {
  return (
    <ul aria-label="Reviews">
      {props.sections.map(({ key, group, items, folded }) => (
        <li key={key} className="border-b">
          {group && <GroupHeading {...props} group={group} />}
          {items.map((item) => (
            <Row key={item.id} {...props} item={item} isGrouped={group !== undefined} />
          ))}
          {folded > 0 && (
            <button
              type="button"
              onClick={() => props.onUnfold(key)}
              className="h-8 w-full pl-10 text-left text-faint text-xs hover:bg-hover hover:text-ink"
            >
              Show {formatNumber(folded)} more
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

function GroupHeading({ group, ticked, onTick }: ReviewListProps & { group: ReviewGroup }): ReactNode {
  const { routine, step, error_type, ids, count } = group;
  return (
    <div className="flex min-h-9 items-stretch bg-sunken pr-4 text-xs">
      <Tick label={`Select all ${count} of ${routine} › ${step}`} ids={ids} ticked={ticked} onTick={onTick} />
      <div className="flex min-w-0 flex-1 items-center gap-2">
        <h2 className="truncate font-medium">
          {routine} › {step}
        </h2>
        <code className="mr-auto max-w-2/5 shrink-0 truncate text-faint">{error_type}</code>
        <Badge tone="neutral" className="tabular-nums">
          {formatNumber(count)} alike
        </Badge>
      </div>
    </div>
  );
}

function Row(props: ReviewListProps & { item: ReviewSummary; isGrouped: boolean }): ReactNode {
  const { item, ticked, onTick } = props;
  const { icon: Icon, label, tone } = KINDS[item.kind];
  const isSelected = item.id === props.selected;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) button.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <div
      className={cn(
        'flex outline-accent -outline-offset-2 has-[button:focus-visible]:outline-2',
        isSelected ? 'bg-accent/10' : 'hover:bg-hover',
      )}
    >
      <Tick
        label={`Select: ${headlineOf(item)}`}
        ids={[item.id]}
        ticked={ticked}
        onTick={isTickable(item) ? onTick : undefined}
      />
      <button
        ref={button}
        type="button"
        id={rowId(item.id)}
        aria-current={isSelected || undefined}
        onClick={() => props.onSelect(item.id)}
        className="min-w-0 flex-1 py-2 pr-4 text-left outline-none"
      >
        <span className="flex items-center gap-2">
          <Icon className={cn('size-3.5 shrink-0', item.closed ? 'text-faint' : TONE_TEXT[tone])} />
          <span className="truncate font-medium">{headlineOf(item)}</span>
        </span>
        <span className="mt-0.5 flex gap-3 pl-5.5 text-faint text-xs">
          <span className="flex-1 truncate">
            {item.closed ? OUTCOMES[item.closed.outcome] : label}
            {item.closed?.by && ` by ${closersOf(item.closed)}`} · {props.isGrouped ? `run ${item.run}` : item.routine}
          </span>
          {item.assignee && !item.closed && <span className="max-w-36 truncate">Assigned to {item.assignee}</span>}
          <TimeAgo at={item.closed?.at ?? item.created_at} />
        </span>
      </button>
    </div>
  );
}

export function rowId(review: string): string {
  return `review-${review}`;
}

function Tick(props: Pick<ReviewListProps, 'ticked' | 'onTick'> & { label: string; ids: string[] }): ReactNode {
  const { label, ids, ticked, onTick } = props;
  if (!onTick) return <span className="w-10 shrink-0" />;
  const count = ids.filter((id) => ticked.has(id)).length;
  return (
    <label className="flex w-10 shrink-0 cursor-pointer justify-center pt-2.75">
      <input
        ref={(box) => {
          if (box) box.indeterminate = count > 0 && count < ids.length;
        }}
        type="checkbox"
        aria-label={label}
        checked={count === ids.length}
        onChange={() => onTick(ids)}
        className="size-3.5 cursor-pointer accent-accent-solid focus-visible:outline-offset-1"
      />
    </label>
  );
}
