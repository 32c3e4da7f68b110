import { type Edge, type Node, type NodeHandle, Position } from '@xyflow/react';
import type { AgentDefinition, Dependency } from '@/lib/routine/model';
import { edgeId, type Geometry, type Point } from './geometry';
import type { Layout } from './layout';

/** What a step's card shows. It holds no status, and nothing that moves with the text around it. */
export type StepFace = {
  agent: string;
  /** Absent when the agent is unknown. */
  kind: AgentDefinition['kind'] | undefined;
  /** In place of the step's id. */
  title?: string;
  /** What it does, in a few words. */
  gist?: string;
  /** It makes many calls. With both keys it is a fan-out. */
  shape?: 'fan-out' | 'repeat';
  hasCache?: boolean;
  /** The names of the artifacts that it produces, as one text. */
  produces?: string;
};

export type StepFlowNode<Face extends StepFace = StepFace> = Node<Face, 'step'>;
export type StepFlowEdge = Edge<{ fields: string[]; lanes: Point[] }, 'dependency'>;

/** Beyond this many, edges are a thicket that slows the page, and only the selected step's are drawn. */
export const MAX_EDGES = 1200;
const MAX_SELECTED_EDGES = 100;

/** With sizes and handles fixed, React Flow need not render a node to know where it is. */
export function nodeFrame({ flows, width, height }: Geometry): Omit<StepFlowNode, 'id' | 'position' | 'data'> {
  const point = { width: 0, height: 0 };
  const handles: NodeHandle[] =
    flows === 'right'
      ? [
          { ...point, type: 'target', position: Position.Left, x: 0, y: height / 2 },
          { ...point, type: 'source', position: Position.Right, x: width, y: height / 2 },
        ]
      : [
          { ...point, type: 'target', position: Position.Top, x: width / 2, y: 0 },
          { ...point, type: 'source', position: Position.Bottom, x: width / 2, y: height },
        ];
  return { type: 'step', width, height, measured: { width, height }, handles };
}

export function edgesOf(steps: { id: string; dependencies: Dependency[] }[], lanes: Layout['lanes']): StepFlowEdge[] {
  return steps.flatMap(({ id: target, dependencies }) =>
    dependencies.map(({ step: source, fields }) => {
      const id = edgeId(source, target);
      return { id, type: 'dependency', source, target, data: { fields, lanes: lanes.get(id) ?? [] } };
    }),
  );
}

export function edgesToDraw(edges: StepFlowEdge[], selected: string | undefined): StepFlowEdge[] {
  if (edges.length <= MAX_EDGES) return edges;
  return edges.filter((edge) => edge.source === selected || edge.target === selected).slice(0, MAX_SELECTED_EDGES);
}
