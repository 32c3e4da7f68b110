import {
  Background,
  MiniMap,
  type OnConnectEnd,
  type OnNodesChange,
  ReactFlow,
  SelectionMode,
  useReactFlow,
} from '@xyflow/react';
import { type DragEvent, type MouseEvent, type ReactNode, use, useMemo } from 'react';
import { edgesOf, edgesToDraw, nodeFrame } from '@/components/graph/elements';
import { FLOW_PROPS } from '@/components/graph/flow-props';
import { DOWNWARD, type Point } from '@/components/graph/geometry';
import { useSteadyCallback } from '@/components/ui/steady-callback';
import { useDocument } from '../document/context';
import { CanvasEdge } from './canvas-edge';
import { type CanvasFlowNode, CanvasNode } from './canvas-node';
import { AskContext, attempt, type Destination, type Link } from './gestures';
import { hitAt } from './hit';
import { AGENT_DRAG } from './questions';
import type { CanvasStep } from './steps';
import type { Placement } from './use-placement';
import { useReconciled } from './use-steps';

export const MIN_ZOOM = 0.1;

const NODE_TYPES = { step: CanvasNode };
const EDGE_TYPES = { dependency: CanvasEdge };
const FRAME = nodeFrame(DOWNWARD);
const MULTI_SELECTION_KEYS = ['Shift', 'Meta', 'Control'];
// An edge's selection is the canvas's own, so that a box drawn around steps does not take their edges too.
const EDGE_OPTIONS = { selectable: false };

interface FlowProps {
  steps: CanvasStep[];
  placement: Placement;
  selected: string[];
  link: Link | undefined;
  isReadOnly: boolean;
  onPoint(steps: string[], link?: Link): void;
  onAdd(agent: string, destination: Destination): void;
  /** A person has moved the view or a step. */
  onMove(): void;
  children: ReactNode;
}

/** Fewer fit the view, where a map would only cover them. */
const STEPS_FOR_MINIMAP = 10;

/** Draws the steps, and turns what a pointer does to them into gestures. */
export function Flow(props: FlowProps): ReactNode {
  const { steps, placement, selected, link, isReadOnly, onPoint, onAdd, onMove } = props;
  const document = useDocument();
  const ask = use(AskContext);
  const flow = useReactFlow();
  const { nodes, edges } = useElements(props);

  /** The corner of a step whose middle is at this point of the window. */
  function cornerAt(x: number, y: number): Point {
    const middle = flow.screenToFlowPosition({ x, y });
    return { x: Math.round(middle.x - DOWNWARD.width / 2), y: Math.round(middle.y - DOWNWARD.height / 2) };
  }

  const onNodesChange: OnNodesChange<CanvasFlowNode> = (changes) => {
    const moves = changes.getByType('position');
    const places = moves.flatMap(({ id, position }): [string, Point][] => (position ? [[id, position]] : []));
    if (places.length > 0) {
      onMove();
      (moves.some(({ dragging }) => dragging) ? placement.preview : placement.pin)(places);
    }
    const choices = changes.getByType('select');
    if (choices.length === 0) return;
    const chosen = new Set(document.getState().selection.steps);
    for (const { id, selected } of choices) chosen[selected ? 'add' : 'delete'](id);
    onPoint([...chosen]);
  };

  /** A connection may end anywhere on a step. On the blank canvas it asks for a new one. */
  const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
    if (!fromNode || !pointer) return;
    const from = fromNode.id;
    const { step: to, isBlank } = hitAt(pointer.clientX, pointer.clientY);
    if (to !== undefined && to !== from) attempt(document, { type: 'connect', from, to });
    const at = placement.isManual ? cornerAt(pointer.clientX, pointer.clientY) : undefined;
    if (isBlank) ask({ type: 'add', destination: { after: [from], at } });
  };

  function onDrop(event: DragEvent): void {
    const agent = event.dataTransfer.getData(AGENT_DRAG);
    if (!agent) return;
    event.preventDefault();
    const { step, link: on } = hitAt(event.clientX, event.clientY);
    if (step !== undefined) onAdd(agent, { after: [step] });
    // The first step has nothing to be placed against, and need not end the automatic layout.
    else onAdd(agent, on || steps.length === 0 ? { on } : { at: cornerAt(event.clientX, event.clientY) });
  }

  // Each node and edge is handed these, and would render again for a new one.
  const onNodeClick = useSteadyCallback((event: MouseEvent, { id }: { id: string }) => {
    const { graph } = document.getState().good?.analysis ?? {};
    const unnamed = graph?.byId.has(id) ? undefined : graph?.nodes[steps.findIndex((step) => step.id === id)];
    // A step without an id of its own cannot be selected, only mended in the text.
    if (unnamed) document.reveal((unnamed.draft.id ?? unnamed.draft).range);
    else if (!isReadOnly && event.target instanceof Element && event.target.matches('.source'))
      ask({ type: 'add', destination: { after: [id] } });
    else if (selected.length > 1 && !(event.shiftKey || event.metaKey || event.ctrlKey)) onPoint([id]);
  });
  const onNodeDoubleClick = useSteadyCallback((_: MouseEvent, { id }: { id: string }) => {
    if (!isReadOnly) ask({ type: 'rename', step: id });
  });
  const onEdgeClick = useSteadyCallback((event: MouseEvent, { source, target }: { source: string; target: string }) => {
    if (!(event.target instanceof Element && event.target.closest('button'))) onPoint([], { from: source, to: target });
  });

  return (
    <ReactFlow
      {...FLOW_PROPS}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      defaultEdgeOptions={EDGE_OPTIONS}
      minZoom={MIN_ZOOM}
      nodesDraggable={!isReadOnly}
      nodesConnectable={!isReadOnly}
      disableKeyboardA11y
      multiSelectionKeyCode={MULTI_SELECTION_KEYS}
      selectionMode={SelectionMode.Partial}
      nodeDragThreshold={4}
      connectOnClick={false}
      panOnScroll
      zoomOnDoubleClick={false}
      onNodesChange={onNodesChange}
      onNodeClick={onNodeClick}
      onNodeDoubleClick={onNodeDoubleClick}
      onEdgeClick={onEdgeClick}
      onConnectEnd={onConnectEnd}
      onPaneClick={() => (link || selected.length === 0) && onPoint([])}
      onMove={(event) => event && onMove()}
      onDragOver={(event) => event.dataTransfer.types.includes(AGENT_DRAG) && event.preventDefault()}
      onDrop={onDrop}
    >
      <Background gap={18} />
      {steps.length >= STEPS_FOR_MINIMAP && (
        <MiniMap
          pannable
          width={120}
          height={80}
          className="m-2! mb-5! max-md:hidden overflow-hidden rounded-md border"
        />
      )}
      {props.children}
    </ReactFlow>
  );
}

function useElements({ steps, placement: { positions, lanes }, selected, link }: FlowProps) {
  const nodes = useMemo(() => {
    const chosen = new Set(selected);
    return steps.flatMap(({ id, face }): CanvasFlowNode[] => {
      const position = positions.get(id);
      return position ? [{ ...FRAME, id, position, data: face, selected: chosen.has(id) }] : [];
    });
  }, [steps, positions, selected]);
  const isPlaced = positions.size > 0;
  const all = useMemo(() => (isPlaced ? edgesOf(steps, lanes) : []), [isPlaced, steps, lanes]);
  const edges = useMemo(
    () =>
      edgesToDraw(all, selected[0] ?? link?.to).map((edge) =>
        edge.source === link?.from && edge.target === link.to ? { ...edge, selected: true } : edge,
      ),
    [all, selected, link],
  );
  return { nodes: useReconciled(nodes), edges: useReconciled(edges) };
}
