import { type ArtifactNode, artifactNodes, mentionsOf, outputsOf } from '@/lib/artifacts/links';
import type { Range } from '@/lib/finding';
import type { Report } from '@/lib/report';
import { formatPath, type Reference } from '@/lib/template/syntax';
import type { RoutineDraft, StepDraft } from './draft';
import { locate, type Site, sitesOfStep } from './sites';

export interface StepNode {
  draft: StepDraft;
  sites: Site[];
  /** To each step that it waits for. */
  edges: Map<StepNode, Edge>;
}

interface Edge {
  /** What is read, such as `output.json.n`. */
  fields: Set<string>;
  /** The first mention. It is found on demand, as only a cycle needs it. */
  locate(): Range;
}

export interface Graph {
  /** In the order of the file. */
  nodes: StepNode[];
  /** The first step with each id. */
  byId: Map<string, StepNode>;
  /** The first artifact with each name. */
  artifacts: Map<string, ArtifactNode>;
}

/** The id of the step that a reference reads. */
export function stepReadBy({ segments: [root, id] }: Reference): string | undefined {
  return (root.key === 'workflow' || root.key === 'steps') && id?.key !== undefined ? String(id.key) : undefined;
}

export function buildGraph(report: Report, { steps, artifacts: declared }: RoutineDraft): Graph {
  const byId = new Map<string, StepNode>();
  const nodes = steps.map((draft) => {
    report.step = draft.id?.text;
    const node: StepNode = { draft, sites: sitesOfStep(report, draft), edges: new Map() };
    if (draft.id && !byId.has(draft.id.text)) byId.set(draft.id.text, node);
    return node;
  });
  report.step = undefined;

  const artifacts = artifactNodes(report, declared, nodes);

  for (const node of nodes) {
    const { draft, sites, edges } = node;
    const produced = outputsOf(node, artifacts);
    const connect = (id: string | undefined, where: () => Range): Edge | undefined => {
      const target = id === undefined ? undefined : byId.get(id);
      if (target && !edges.has(target)) edges.set(target, { fields: new Set(), locate: where });
      return target && edges.get(target);
    };
    for (const { text, range } of [...draft.dependsOn, ...produced.flatMap((each) => each.draft.requires)]) {
      // A step may share its name with an artifact that it reads.
      if (text !== draft.id?.text || !artifacts.has(text)) connect(text, () => range);
    }
    for (const { name, locate: where } of artifacts.size > 0 ? mentionsOf(report, node, artifacts) : []) {
      connect(artifacts.get(name)?.producer?.draft.id?.text, where)?.fields.add(`artifact ${name}`);
    }
    for (const site of [...sites, ...produced.flatMap((each) => each.sites)]) {
      const isAfterStep = produced.some(({ valueSites }) => valueSites.includes(site));
      for (const reference of site.template.references) {
        if (isAfterStep && stepReadBy(reference) === draft.id?.text) continue;
        const edge = connect(stepReadBy(reference), () => locate(report, site, reference.range));
        const path = reference.segments.slice(2);
        for (const field of path.length > 0 ? [formatPath(path)] : ['output', 'status', 'error'])
          edge?.fields.add(field);
      }
    }
  }
  return { nodes, byId, artifacts };
}

/** A step and all that wait for it, directly or not. It cannot read any of them. */
export function downstreamOf({ nodes }: Graph, start: StepNode): Set<StepNode> {
  const waiting = new Map(nodes.map((node) => [node, [] as StepNode[]]));
  for (const node of nodes) for (const target of node.edges.keys()) waiting.get(target)?.push(node);
  const found = new Set([start]);
  for (const node of found) for (const next of waiting.get(node) ?? []) found.add(next);
  return found;
}

/** Orders steps so that each follows what it waits for, and finds cycles. No recursion: a chain can be 5,000 long. */
export function sortSteps({ nodes }: Graph): { order: StepNode[]; cycles: StepNode[][] } {
  const order: StepNode[] = [];
  const cycles: StepNode[][] = [];
  const done = new Set<StepNode>();
  const depths = new Map<StepNode, number>();
  const path: { node: StepNode; rest: Iterator<StepNode> }[] = [];
  // One wrong edge can close many loops, so a loop that shares a step with a reported one is left out.
  let reportedDepth = -1;
  const enter = (node: StepNode): void => {
    depths.set(node, path.length);
    path.push({ node, rest: node.edges.keys() });
  };
  for (const start of nodes) {
    if (!done.has(start)) enter(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.next();
      if (next.done) {
        path.pop();
        reportedDepth = Math.min(reportedDepth, path.length - 1);
        done.add(top.node);
        order.push(top.node);
      } else if (!done.has(next.value)) {
        const depth = depths.get(next.value);
        if (depth === undefined) enter(next.value);
        else if (depth > reportedDepth) {
          cycles.push(path.slice(depth).map(({ node }) => node));
          reportedDepth = path.length - 1;
        }
      }
    }
  }
  return { order, cycles };
}
