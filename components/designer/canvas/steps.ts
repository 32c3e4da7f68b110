import type { StepFace } from '@/components/graph/elements';
import { routineAgentPath } from '@/components/routines/routine-path';
import type { Finding } from '@/lib/finding';
import type { StepNode } from '@/lib/routine/graph';
import type { Dependency } from '@/lib/routine/model';
import type { Analysis } from '../document/state';

export type CanvasFace = StepFace & {
  isConditional: boolean;
  maxRounds?: number;
  /** The page of the routine that it calls. */
  opens?: string;
  problems: Pick<Finding, 'severity' | 'message'>[];
};

export interface CanvasStep {
  id: string;
  face: CanvasFace;
  dependencies: Dependency[];
}

const MAX_GIST = 80;

/** A step with no id of its own is still drawn, under its number. No real id has a `#`. */
function standInId(index: number): string {
  return `#${index + 1}`;
}

export function stepsOf({ graph }: Analysis, findings: Finding[]): CanvasStep[] {
  const ids = new Map(
    graph.nodes.map((node, index) => {
      const id = node.draft.id?.text;
      return [node, id && graph.byId.get(id) === node ? id : standInId(index)];
    }),
  );
  const problems = problemsByStep(graph.nodes, findings);
  return [...ids].map(([node, id]) => {
    const { draft, edges } = node;
    return {
      id,
      face: {
        title: draft.id?.text || 'No id',
        agent: draft.agentName?.text ?? 'No agent',
        kind: draft.agent?.kind,
        gist: gistOf(node),
        shape: draft.forEach ? 'fan-out' : draft.repeat && 'repeat',
        maxRounds: draft.repeat?.max,
        hasCache: draft.map.entries.has('cache'),
        produces: draft.outputs.map(({ text }) => text).join(', ') || undefined,
        opens: draft.agent?.kind === 'routine' ? routineAgentPath(draft.agent) : undefined,
        isConditional: draft.condition !== undefined,
        problems: problems.get(node) ?? [],
      },
      dependencies: [...edges].map(([source, { fields }]) => ({ step: ids.get(source) ?? '', fields: [...fields] })),
    };
  });
}

function problemsByStep(nodes: StepNode[], findings: Finding[]): Map<StepNode, CanvasFace['problems']> {
  const problems = new Map<StepNode, CanvasFace['problems']>();
  for (const { range, step, severity, message } of findings) {
    // By place first, as two steps can share an id. A fault inside an anchor lies outside its step.
    const node =
      nodes.find(({ draft }) => draft.range.start <= range.start && range.start < draft.range.end) ??
      (step === undefined ? undefined : nodes.find(({ draft }) => draft.id?.text === step));
    if (node) problems.set(node, [...(problems.get(node) ?? []), { severity, message }]);
  }
  return problems;
}

function gistOf({ draft }: StepNode): string | undefined {
  const inputs = draft.inputs?.entries ?? new Map();
  const keys = draft.agent?.name === 'approval' ? ['title'] : ['command', 'url', 'where'];
  const telling = [draft.map.entries.get('description'), ...keys.map((key) => inputs.get(key))];
  const text = telling.map((entry) => (entry?.value.kind === 'scalar' ? entry.value.text.trim() : '')).find(Boolean);
  return (text ?? [...inputs.keys()].join(', ')).slice(0, MAX_GIST).replace(/\s+/g, ' ') || undefined;
}

/** Old id to new, wherever a step's place in the file is taken by a new id. Who renamed it makes no difference. */
export function renamesBetween(before: CanvasStep[], after: CanvasStep[]): Map<string, string> {
  const renames = new Map<string, string>();
  if (before.length !== after.length) return renames;
  const [oldIds, newIds] = [new Set(before.map(({ id }) => id)), new Set(after.map(({ id }) => id))];
  before.forEach(({ id: from }, index) => {
    const to = after[index]?.id ?? from;
    if (!newIds.has(from) && !oldIds.has(to)) renames.set(from, to);
  });
  return renames;
}
