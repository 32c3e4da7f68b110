import { Background, ReactFlow, ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useMemo, useRef } from 'react';
import { useSize } from '@/components/ui/measure';
import type { Routine } from '@/lib/routine/model';
import { edgesOf, edgesToDraw, MAX_EDGES, nodeFrame, type StepFlowNode } from './elements';
import { READ_ONLY_FLOW_PROPS } from './flow-props';
import { ACROSS } from './geometry';
import { type Layout, layOut } from './layout';
import { type Overlay, OverlayContext } from './overlay';
import { StepEdge } from './step-edge';
import { StepNode } from './step-node';
import { useFraming } from './use-framing';
import { ViewControls } from './view-controls';
import '@xyflow/react/base.css';
import './graph.css';

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { dependency: StepEdge };

/** Further out, a large routine would put thousands of nodes on screen at once. */
const MIN_ZOOM = 0.25;
const MARGIN = { x: 20, y: 20 };
const FRAME = nodeFrame(ACROSS);

interface RoutineGraphProps extends Overlay {
  routine: Routine;
  onSelect: (step: string | undefined) => void;
}

export function RoutineGraph({ routine, selected, states, runId, onSelect }: RoutineGraphProps): ReactNode {
  const overlay = useMemo(() => ({ selected, states, runId }), [selected, states, runId]);
  return (
    <ReactFlowProvider>
      <OverlayContext value={overlay}>
        <Canvas routine={routine} selected={selected} onSelect={onSelect} />
      </OverlayContext>
    </ReactFlowProvider>
  );
}

function Canvas({ routine, selected, onSelect }: Omit<RoutineGraphProps, 'states'>): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const { positions, lanes } = useMemo(() => layOut(routine.steps, ACROSS), [routine]);
  const nodes = useMemo(() => nodesOf(routine, positions), [routine, positions]);
  const edges = useMemo(() => edgesOf(routine.steps, lanes), [routine, lanes]);
  const drawnEdges = useMemo(() => edgesToDraw(edges, selected), [edges, selected]);
  const pane = useSize(frame);
  const framing = useFraming({
    positions,
    geometry: ACROSS,
    followed: selected,
    pane,
    minZoom: MIN_ZOOM,
    margin: MARGIN,
  });

  return (
    <section ref={frame} aria-label="Graph" className="relative size-full">
      <ReactFlow
        {...READ_ONLY_FLOW_PROPS}
        nodes={nodes}
        edges={drawnEdges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        minZoom={MIN_ZOOM}
        onNodeClick={(_, node) => onSelect(node.id)}
        onPaneClick={() => onSelect(undefined)}
        onMove={(event) => event && framing.keepView()}
      >
        <Background gap={18} />
      </ReactFlow>
      <ViewControls framing={framing} />
      {edges.length > MAX_EDGES && (
        <p className="absolute top-2 left-2 rounded-md border bg-raised px-2 py-1 text-muted text-xs">
          Only the selected step's connections are drawn.
        </p>
      )}
    </section>
  );
}

/** They hold no status or selection, so they keep their identity for a whole run. */
function nodesOf({ steps, agents }: Routine, positions: Layout['positions']): StepFlowNode[] {
  return steps.map(({ id, agent, forEach, repeat, cacheSeconds, artifacts }) => ({
    ...FRAME,
    id,
    position: positions.get(id) ?? { x: 0, y: 0 },
    data: {
      agent,
      kind: agents[agent]?.kind,
      shape: forEach ? 'fan-out' : repeat && 'repeat',
      hasCache: cacheSeconds !== undefined,
      produces: artifacts?.outputs.join(', '),
    },
  }));
}
