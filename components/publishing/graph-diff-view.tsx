import {
  Background,
  type Edge,
  type EdgeProps,
  Handle,
  type NodeProps,
  Position,
  ReactFlow,
  ReactFlowProvider,
} from '@xyflow/react';
import { type LucideIcon, Minus, Pencil, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useRef } from 'react';
import { edgePath } from '@/components/graph/edge-path';
import { MAX_EDGES, nodeFrame, type StepFace, type StepFlowNode } from '@/components/graph/elements';
import { READ_ONLY_FLOW_PROPS } from '@/components/graph/flow-props';
import { ACROSS, edgeId, type Point } from '@/components/graph/geometry';
import { layOut } from '@/components/graph/layout';
import { describeEdge } from '@/components/graph/step-edge';
import { Mark } from '@/components/graph/step-marks';
import { StepCard } from '@/components/graph/step-node';
import { useFraming } from '@/components/graph/use-framing';
import { ViewControls } from '@/components/graph/view-controls';
import { useSize } from '@/components/ui/measure';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { ownValue } from '@/lib/json';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { type Change, diffGraphs, type EdgeChange, type GraphDiff } from '@/lib/routine/graph-diff';
import '@xyflow/react/base.css';
import '@/components/graph/graph.css';

type DiffNode = StepFlowNode<StepFace & { change: Change }>;
type DiffEdge = Edge<{ edge: EdgeChange; lanes: Point[] }>;

/** Each has a sign and a word as well as a colour. */
const LOOKS: Record<Change, { tone: Tone; icon?: LucideIcon; card: string }> = {
  added: { tone: 'good', icon: Plus, card: 'border-good ring-4 ring-good/15' },
  removed: { tone: 'bad', icon: Minus, card: 'border-bad border-dashed text-muted line-through shadow-none' },
  changed: { tone: 'warn', icon: Pencil, card: 'border-warn ring-4 ring-warn/15' },
  same: { tone: 'neutral', card: 'text-muted shadow-none' },
};

const NODE_TYPES = { step: ChangedStep };
const EDGE_TYPES = { default: ChangedEdge };
const FRAME = nodeFrame(ACROSS);
const MIN_ZOOM = 0.25;
const MARGIN = { x: 20, y: 24 };

/** Both versions of a routine in one graph, and the same in words. */
export function GraphDiffView({ before, after }: { before: string | undefined; after: string | undefined }): ReactNode {
  const diff = useMemo(() => diffGraphs(before, after), [before, after]);
  if (!diff) return <p className="px-3 py-2 text-muted">The YAML cannot be read, so there is no graph to compare.</p>;
  return (
    <>
      {diff.steps.length > 0 && (
        <ReactFlowProvider>
          <Drawing diff={diff} />
        </ReactFlowProvider>
      )}
      <InWords diff={diff} />
    </>
  );
}

function Drawing({ diff }: { diff: GraphDiff }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const { nodes, edges, positions } = useMemo(() => elementsOf(diff), [diff]);
  const followed = diff.steps.find(({ change }) => change !== 'same')?.id;
  const pane = useSize(frame);
  const framing = useFraming({ positions, geometry: ACROSS, followed, pane, minZoom: MIN_ZOOM, margin: MARGIN });
  return (
    <div ref={frame} className="relative h-56 border-b">
      <ReactFlow
        {...READ_ONLY_FLOW_PROPS}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        minZoom={MIN_ZOOM}
        // It sits in a page that scrolls.
        preventScrolling={false}
        zoomOnScroll={false}
        onMove={(event) => event && framing.keepView()}
      >
        <Background gap={18} />
      </ReactFlow>
      <ViewControls framing={framing} />
    </div>
  );
}

function elementsOf(diff: GraphDiff) {
  const steps = new Map(diff.steps.map(({ id }) => [id, { id, dependencies: [] as { step: string }[] }]));
  for (const { from, to } of diff.edges) steps.get(to)?.dependencies.push({ step: from });
  const { positions, lanes } = layOut([...steps.values()], ACROSS);
  const nodes = diff.steps.map(
    ({ id, agent, change }): DiffNode => ({
      ...FRAME,
      id,
      position: positions.get(id) ?? { x: 0, y: 0 },
      data: { agent, kind: ownValue(BUILT_IN_AGENTS, agent)?.kind, change },
    }),
  );
  const drawn = diff.edges.length > MAX_EDGES ? diff.edges.filter(({ change }) => change !== 'same') : diff.edges;
  const edges = drawn.slice(0, MAX_EDGES).map((edge): DiffEdge => {
    const id = edgeId(edge.from, edge.to);
    return { id, source: edge.from, target: edge.to, data: { edge, lanes: lanes.get(id) ?? [] } };
  });
  return { nodes, edges, positions };
}

function ChangedStep({ id, data }: NodeProps<DiffNode>): ReactNode {
  const { tone, icon, card } = LOOKS[data.change];
  const mark = icon && (
    <Mark icon={icon} tone={tone} title={`${id} is ${data.change}`}>
      {data.change}
    </Mark>
  );
  return (
    <>
      <Handle type="target" position={Position.Left} className="invisible" />
      <StepCard
        {...{ id, data }}
        state={undefined}
        heals={0}
        selected={false}
        tabIndex={-1}
        marks={mark}
        className={card}
      />
      <Handle type="source" position={Position.Right} className="invisible" />
    </>
  );
}

function ChangedEdge({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<DiffEdge>): ReactNode {
  if (!data) return null;
  const { change } = data.edge;
  const path = edgePath(ACROSS, { x: sourceX, y: sourceY }, data.lanes, { x: targetX, y: targetY });
  return (
    <g
      fill="none"
      stroke="currentColor"
      strokeWidth={change === 'same' ? 1.25 : 2}
      strokeLinecap="round"
      strokeLinejoin="round"
      className={TONE_TEXT[LOOKS[change].tone]}
    >
      <path d={path.line} strokeDasharray={change === 'removed' ? '4 5' : undefined} />
      <path d={path.arrow} />
    </g>
  );
}

function InWords({ diff: { steps, edges, keys } }: { diff: GraphDiff }): ReactNode {
  const lines = [
    ...steps.map(({ id, change, keys }) => ({
      change,
      text: `step ${id}${keys.length > 0 ? `: ${keys.join(', ')}` : ''}`,
    })),
    ...edges.map(({ from, to, fields, change }) => ({ change, text: `connection: ${describeEdge(from, to, fields)}` })),
    ...(keys.length > 0 ? [{ change: 'changed' as const, text: `in the routine: ${keys.join(', ')}` }] : []),
  ].filter(({ change }) => change !== 'same');
  if (lines.length === 0)
    return <p className="px-3 py-2 text-muted text-xs">The steps and connections are the same.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <ul aria-label="Changes to the graph" tabIndex={0} className="max-h-40 space-y-1 overflow-auto px-3 py-2 text-xs">
      {lines.map(({ change, text }) => (
        <li key={text} className="wrap-anywhere">
          <span className={`font-medium capitalize ${TONE_TEXT[LOOKS[change].tone]}`}>{change}</span> {text}
        </li>
      ))}
    </ul>
  );
}
