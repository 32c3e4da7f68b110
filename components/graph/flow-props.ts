import type { ReactFlowProps } from '@xyflow/react';

/** What every graph of steps shares. Keys and focus are the page's own, so React Flow's are off. */
export const FLOW_PROPS = {
  maxZoom: 1.5,
  onlyRenderVisibleElements: true,
  nodesFocusable: false,
  edgesFocusable: false,
  deleteKeyCode: null,
  panActivationKeyCode: null,
} satisfies ReactFlowProps;

export const READ_ONLY_FLOW_PROPS = {
  ...FLOW_PROPS,
  nodesDraggable: false,
  nodesConnectable: false,
  elementsSelectable: false,
} satisfies ReactFlowProps;
