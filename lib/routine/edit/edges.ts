import { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import { buildGraph, type Graph, type StepNode, stepReadBy } from '@/lib/routine/graph';
import { STEP_KEYS } from '@/lib/routine/keys';
import { readRoutine } from '@/lib/routine/read/routine';
import { resolveAgents } from '@/lib/routine/rules/agent-names';
import { listOf, scalarOf, withoutEntry } from '@/lib/yaml/edit/change';
import { isNull, stringsIn, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { changeOwner, fieldOf, keyIn, Refusal, requireOwner, stepSpelling, withField } from './outline';

const MAX_SPELLED = 20;

/** The routine as the checker reads it, so that an edit and the canvas agree on what is a reference. */
export function analyse(root: YamlMap): { report: Report; draft: RoutineDraft; graph: Graph } {
  const report = new Report('');
  const draft = readRoutine(report, root, '');
  if (!draft) throw new Refusal('This routine has more steps than the limit. Split it in the text first.');
  // Only the built-in agents decide how an input is read.
  resolveAgents(report, { ...draft, hasAllAgents: false }, { agents: new Map() });
  return { report, draft, graph: buildGraph(report, draft) };
}

export function dependenciesOf(step: YamlNode): YamlNode[] {
  const node = fieldOf(step, STEP_KEYS, 'depends_on');
  return node?.kind === 'list' ? node.items : !node || isNull(node) ? [] : [node];
}

export const namesStep = (node: YamlNode, id: string): boolean => node.kind === 'scalar' && node.text === id;

export function withDependencies(root: YamlMap, step: YamlMap, items: YamlNode[]): YamlMap {
  const old = fieldOf(step, STEP_KEYS, 'depends_on');
  if (items.length === 0) return withoutEntry(step, keyIn(step, STEP_KEYS, 'depends_on') ?? '');
  const [only] = items;
  const value = only && items.length === 1 && old?.kind === 'scalar' && !isNull(old) ? only : listOf(items, old?.range);
  return withField(step, STEP_KEYS, 'depends_on', value, old ? undefined : stepSpelling(root, 'depends_on'));
}

export function withoutDependencies(root: YamlMap, step: YamlNode, isDropped: (id: string) => boolean): YamlNode {
  const all = dependenciesOf(step);
  const left = all.filter((node) => node.kind !== 'scalar' || !isDropped(node.text));
  return step.kind === 'map' && left.length < all.length ? withDependencies(root, step, left) : step;
}

export function connect(root: YamlMap, from: string, to: string): YamlMap {
  requireOwner(root, { step: from });
  const listed = dependenciesOf(requireOwner(root, { step: to }));
  if (listed.some((node) => namesStep(node, from))) return root;
  refuseCycle(root, from, to);
  return changeOwner(root, { step: to }, (step) => withDependencies(root, step, [...listed, scalarOf(from)]));
}

/** Refuses to let `to` wait for `from` if `from` already waits for `to`, and names the shortest such loop. */
export function refuseCycle(root: YamlMap, from: string, to: string): void {
  if (from === to) throw new Refusal(`Step "${to}" cannot wait for itself.`);
  const { byId } = analyse(root).graph;
  const [start, goal] = [byId.get(from), byId.get(to)];
  // Each step that `from` waits for, and the step through which it does. A map's iterator also visits what is added.
  const followers = new Map<StepNode | undefined, StepNode | undefined>([[start, undefined]]);
  for (const node of followers.keys()) {
    for (const earlier of node?.edges.keys() ?? []) if (!followers.has(earlier)) followers.set(earlier, node);
  }
  if (!followers.has(goal)) return;
  const ids: (string | undefined)[] = [];
  for (let node = goal; node; node = followers.get(node)) ids.push(node.draft.id?.text);
  const spelled = ids.length > MAX_SPELLED ? [...ids.slice(0, MAX_SPELLED - 1), '…', from] : ids;
  throw new Refusal(`These steps would wait for each other: ${[...spelled, to].join(' → ')}.`);
}

export function disconnect(root: YamlMap, from: string, to: string): YamlMap {
  const step = requireOwner(root, { step: to });
  const { byId } = analyse(root).graph;
  const [source, target] = [byId.get(from), byId.get(to)];
  const fields = source && target?.edges.get(source)?.fields;
  const artifact = [...(fields ?? [])].find((field) => field.startsWith('artifact '));
  if (artifact)
    throw new Refusal(`Step "${to}" needs the ${artifact}, which "${from}" produces, so it has to wait for it.`);
  if (target && fields?.size) {
    const sites = target.sites.filter(({ template }) => template.references.some((read) => stepReadBy(read) === from));
    const places = placesIn(step, new Set(sites.map(({ node }) => node)));
    const list = (words: Iterable<string>): string => new Intl.ListFormat('en-GB').format(words);
    throw new Refusal(
      `Step "${to}" reads ${list(fields)} of "${from}", so it has to wait for it. To part them, change ${list(places)} in "${to}".`,
    );
  }
  return changeOwner(root, { step: to }, () => withoutDependencies(root, step, (id) => id === from) as YamlMap);
}

/** The keys of a step that hold any of these texts, as the user would name them. */
function placesIn(step: YamlMap, texts: Set<YamlNode>): string[] {
  const holds = (node: YamlNode): boolean => stringsIn(node).some((text) => texts.has(text));
  return [...step.entries].flatMap(([key, { value }]) => {
    if (key !== 'inputs' || value.kind !== 'map') return holds(value) ? [`"${key}"`] : [];
    return [...value.entries].flatMap(([name, input]) => (holds(input.value) ? [`the input "${name}"`] : []));
  });
}
