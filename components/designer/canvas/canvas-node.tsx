import { Handle, type NodeProps, Position } from '@xyflow/react';
import { CircleAlert, Layers, Repeat, Split, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode, use } from 'react';
import type { StepFlowNode } from '@/components/graph/elements';
import { OverlayContext } from '@/components/graph/overlay';
import { Mark, OpenLink } from '@/components/graph/step-marks';
import { StepCard } from '@/components/graph/step-node';
import { countHealsWithin } from '@/components/status/tally';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import type { CanvasFace } from './steps';

export type CanvasFlowNode = StepFlowNode<CanvasFace>;

export const CanvasNode = memo(function CanvasNode({
  id,
  data,
  selected,
  isConnectable,
}: NodeProps<CanvasFlowNode>): ReactNode {
  const { states } = use(OverlayContext);
  const hasError = data.problems.some(({ severity }) => severity === 'error');
  return (
    <>
      <Handle type="target" position={Position.Top} />
      {/* The canvas is one stop for Tab, and the arrow keys move within it. */}
      <StepCard
        id={id}
        data={data}
        state={states?.get(id)}
        heals={countHealsWithin(states, id)}
        selected={selected}
        tabIndex={-1}
        marks={data.shape && <ShapeMarks data={data} />}
        className={cn(data.problems.length > 0 && (hasError ? 'border-bad/70' : 'border-warn/70'))}
      />
      {data.opens && <OpenLink href={data.opens} label={`Open the routine ${data.agent}`} tabIndex={-1} />}
      <span className="absolute -top-2.5 left-2 flex gap-1">
        {data.problems.length > 0 && <ProblemMark problems={data.problems} hasError={hasError} />}
        {data.isConditional && (
          <Mark icon={Split} title="It runs only if its condition holds">
            if
          </Mark>
        )}
      </span>
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={isConnectable}
        title="Drag to connect, or click to add the next step"
      />
    </>
  );
});

function ShapeMarks({ data }: { data: CanvasFace }): ReactNode {
  return (
    <>
      {data.shape === 'fan-out' && (
        <Mark icon={Layers} title="One call for each element of a list">
          each
        </Mark>
      )}
      {data.maxRounds !== undefined && (
        <Mark icon={Repeat} title={`It repeats, for at most ${formatCount(data.maxRounds, 'round')}`}>
          ≤ {data.maxRounds}
        </Mark>
      )}
    </>
  );
}

function ProblemMark({ problems, hasError }: { problems: CanvasFace['problems']; hasError: boolean }): ReactNode {
  return (
    <Mark
      icon={hasError ? CircleAlert : TriangleAlert}
      tone={hasError ? 'bad' : 'warn'}
      label={formatCount(problems.length, 'problem')}
      title={problems.map(({ message }) => message).join('\n')}
    >
      {problems.length}
    </Mark>
  );
}
