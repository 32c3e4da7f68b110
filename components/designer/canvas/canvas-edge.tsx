import type { EdgeProps } from '@xyflow/react';
import { Plus, Unlink } from 'lucide-react';
import { memo, type ReactNode, use, useState } from 'react';
import type { StepFlowEdge } from '@/components/graph/elements';
import { DOWNWARD, type Point } from '@/components/graph/geometry';
import { EdgeLine, pathOf } from '@/components/graph/step-edge';
import { IconButton } from '@/components/ui/button';
import { useDocument, useIsLocked } from '../document/context';
import { AskContext, attempt, type Link } from './gestures';

const MAX_LABEL = 18;
const LETTER_WIDTH = 6.3;

export const CanvasEdge = memo(function CanvasEdge(edge: EdgeProps<StepFlowEdge>): ReactNode {
  const [isHovered, setIsHovered] = useState(false);
  const isActive = isHovered || edge.selected;
  const path = pathOf(edge, DOWNWARD);
  const label = labelOf(edge.data?.fields ?? []);
  return (
    <g
      data-from={edge.source}
      data-to={edge.target}
      onPointerEnter={() => setIsHovered(true)}
      onPointerLeave={() => setIsHovered(false)}
    >
      <EdgeLine edge={edge} path={path} isActive={isActive}>
        <path d={path.line} stroke="transparent" strokeWidth={22} className="edge-reach" />
        {label && (
          <text {...path.label} className="edge-label">
            {label}
          </text>
        )}
      </EdgeLine>
      {isActive && <EdgeButtons link={{ from: edge.source, to: edge.target }} at={path.label} label={label} />}
    </g>
  );
});

function labelOf([first = '', ...rest]: string[]): string {
  const name = first.replace(/^output\./, '');
  const short = name.length > MAX_LABEL ? `…${name.slice(1 - MAX_LABEL)}` : name;
  return rest.length > 0 ? `${short} +${rest.length}` : short;
}

/** Beside the label, so that a click meant for the edge presses neither. The way to them counts as the edge. */
function EdgeButtons({ link, at, label }: { link: Link; at: Point; label: string }): ReactNode {
  const document = useDocument();
  const ask = use(AskContext);
  if (useIsLocked()) return null;
  return (
    <foreignObject
      x={at.x}
      y={at.y - 13}
      width={12 + (label.length * LETTER_WIDTH) / 2 + 50}
      height={26}
      className="pointer-events-auto"
    >
      <div className="ml-auto flex w-fit rounded-md border border-line-strong bg-raised">
        <IconButton
          label={`Insert a step between ${link.from} and ${link.to}`}
          icon={Plus}
          className="size-6"
          onClick={() => ask({ type: 'add', destination: { on: link } })}
        />
        <IconButton
          label={`Disconnect ${link.to} from ${link.from}`}
          icon={Unlink}
          className="size-6"
          onClick={() => attempt(document, { type: 'disconnect', ...link })}
        />
      </div>
    </foreignObject>
  );
}
