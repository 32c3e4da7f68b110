import { Handle, type NodeProps, Position } from '@xyflow/react';
import { Paperclip } from 'lucide-react';
import { memo, type ReactNode, use } from 'react';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { countHealsWithin, describeTally, TallyBar } from '@/components/status/tally';
import { cn } from '@/components/ui/cn';
import { TONE_TEXT } from '@/components/ui/tone';
import { formatDuration } from '@/lib/duration';
import type { StepState } from '@/lib/run/state';
import type { StepStatus } from '@/lib/run/status';
import { AgentIcon } from './agent-icon';
import { ChildLink } from './child-link';
import type { StepFace, StepFlowNode } from './elements';
import { OverlayContext } from './overlay';
import { Backdrop, CacheMark, HealMark, Mark } from './step-marks';

export function StepNode({ id, data }: NodeProps<StepFlowNode>): ReactNode {
  const { selected, states, runId } = use(OverlayContext);
  const state = states?.get(id);
  return (
    <>
      <Handle type="target" position={Position.Left} className="invisible" />
      <StepCard id={id} data={data} state={state} heals={countHealsWithin(states, id)} selected={selected === id} />
      {data.kind === 'routine' && runId && state && <ChildLink runId={runId} step={state} />}
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}

const FRAMES: Record<StepStatus, string> = {
  pending: 'text-muted shadow-none',
  running: 'border-accent ring-4 ring-accent/15',
  waiting: 'border-warn/70',
  needs_review: 'border-warn ring-4 ring-warn/15',
  succeeded: '',
  failed: 'border-bad/70 ring-4 ring-bad/15',
  cancelled: 'border-dashed text-muted shadow-none',
  skipped: 'border-dashed text-faint shadow-none',
  blocked: 'border-dashed text-faint shadow-none',
};

interface StepCardProps {
  id: string;
  data: StepFace;
  state: StepState | undefined;
  heals: number;
  selected: boolean;
  tabIndex?: number;
  className?: string;
  /** More marks for its upper right edge. */
  marks?: ReactNode;
}

export const StepCard = memo(function StepCard(props: StepCardProps): ReactNode {
  const { id, data, state, heals, selected, tabIndex, className, marks } = props;
  const status = state && STATUSES[state.status];
  const progress = state?.elements && describeTally(state, state.elements);
  return (
    <>
      <Backdrop shape={data.shape} />
      <button
        type="button"
        tabIndex={tabIndex}
        title={[`${id} (${data.agent})`, data.gist].join('\n').trim()}
        aria-label={status ? [`${id}: ${status.label}`, progress].filter(Boolean).join(', ') : id}
        aria-pressed={selected}
        className={cn(
          'relative flex size-full items-center gap-2 rounded-lg border border-line-strong bg-raised px-2.5 text-left shadow-xs transition-shadow hover:shadow-md',
          data.kind === 'routine' && 'border-x-4 border-double px-1.5',
          className,
          state && FRAMES[state.status],
          selected && 'outline-2 outline-accent -outline-offset-1',
        )}
      >
        <span
          className={cn(
            'grid size-7 shrink-0 place-items-center rounded-md bg-current/10',
            TONE_TEXT[status?.tone ?? 'neutral'],
          )}
        >
          <AgentIcon name={data.agent} kind={data.kind} />
        </span>
        <span className="min-w-0 flex-1">
          <span className={cn('block truncate font-medium leading-4.5', data.kind === 'routine' && 'pr-5')}>
            {data.title ?? id}
          </span>
          <span className="flex items-center gap-1 text-2xs text-faint tabular-nums">
            {state && <StatusIcon status={state.status} className="size-3" />}
            <span className="truncate">
              {state ? (progress ?? captionOf(state)) : [data.agent, data.gist].filter(Boolean).join(' · ')}
            </span>
          </span>
          {state?.elements?.kind === 'for_each' && <TallyBar elements={state.elements} className="mt-0.5 h-0.75" />}
        </span>
      </button>
      <span className="absolute -top-2.5 right-2 flex gap-1">
        {marks}
        {data.produces && <Mark icon={Paperclip} title={`Produces ${data.produces}`} />}
        {data.hasCache && <CacheMark isHit={state?.attempts.at(-1)?.cached !== undefined} />}
        {heals > 0 && <HealMark count={heals} />}
      </span>
    </>
  );
});

function captionOf({ status, startedAt, endedAt, attempts }: StepState): string {
  if (status !== 'succeeded' || startedAt === undefined || endedAt === undefined) return STATUSES[status].label;
  if (attempts.at(-1)?.cached) return 'From a past run';
  return `Done in ${formatDuration(endedAt - startedAt)}`;
}
