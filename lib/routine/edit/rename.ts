import { artifactSites } from '@/lib/artifacts/assemble';
import { isReservedName } from '@/lib/routine/built-ins';
import type { RoutineDraft, StepDraft } from '@/lib/routine/draft';
import { subagentNamesOf, teamNamesOf } from '@/lib/routine/rules/delegates';
import { type Site, sitesIn, sitesOfAgent, sitesOfLaunch } from '@/lib/routine/sites';
import { mapMembers, scalarOf } from '@/lib/yaml/edit/change';
import { stringsIn, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { analyse } from './edges';
import { renameKey } from './fields';
import { nameProblem, stepIdProblem } from './ids';
import { membersIn, nameOf, Refusal, requireOwner, stepIds } from './outline';
import { nodeAt } from './read';
import { type NameReader, readArtifact, readInput, readStep, renameIn } from './references';

/** New texts for scalars. */
type Texts = Map<YamlNode, string>;

const DEPENDENCIES = ['workflow.*.depends_on', 'workflow.*.requires', 'artifacts.*.requires', 'artifacts.*.depends_on'];
const DELEGATES = ['agents.*.subagents', 'workflow.*.inputs.lead', 'workflow.*.inputs.members'];

/** Where each kind of text stands; `*` is any key or element. An alias elsewhere of the same scalar keeps its meaning. */
const PLACES = {
  stepIds: ['workflow.*.step', 'workflow.*.name', ...DEPENDENCIES],
  artifactNames: ['artifacts.*.name', 'workflow.*.outputs', ...DEPENDENCIES],
  agentNames: ['workflow.*.agent', 'workflow.*.for_each', 'workflow.*.heal.repair', 'agents.*.name', ...DELEGATES],
  agentRules: ['agents.*.permissions', 'agents.*.tools'],
  templates: [
    'workflow.*.inputs',
    'workflow.*.agent',
    'workflow.*.for_each',
    'workflow.*.repeat',
    'workflow.*.if',
    'workflow.*.check',
    'outputs',
    'artifacts',
    'agents.*.env',
    'concurrency.key',
    'workspace.ref',
  ],
};

export function renameStep(root: YamlMap, from: string, to: string): YamlMap {
  requireOwner(root, { step: from });
  if (from === to) return root;
  refuse(stepIdProblem(to, stepIds(root)));
  return renameSteps(root, new Map([[from, to]]));
}

/** Changes all the ids at once. Of two steps with one id, only the first is renamed. */
export function renameSteps(root: YamlMap, names: ReadonlyMap<string, string>): YamlMap {
  const analysis = analyse(root);
  const { draft, graph } = analysis;
  const ids = [...names.keys()].map((id) => graph.byId.get(id)?.draft.id);
  const texts = renamed([...ids, ...dependenciesIn(draft)], names);
  return withTexts(renameInTemplates(root, analysis, readStep, names), texts, PLACES.stepIds);
}

export function renameArtifact(root: YamlMap, from: string, to: string): YamlMap {
  const analysis = analyse(root);
  const { draft, graph } = analysis;
  const artifact = graph.artifacts.get(from);
  if (!artifact) throw new Refusal(`The routine has no artifact "${from}".`);
  if (from === to) return root;
  refuse(nameProblem('artifact', to, graph.artifacts.keys()));
  if (graph.byId.has(to)) throw new Refusal(`A step is named "${to}". Choose another name.`);
  const names = new Map([[from, to]]);
  // A dependency on a name that a step has too stays with the step.
  const dependencies = graph.byId.has(from) ? [] : dependenciesIn(draft);
  const outputs = draft.steps.flatMap((step) => step.outputs);
  const texts = renamed([artifact.draft.name, ...outputs, ...dependencies], names);
  return withTexts(renameInTemplates(root, analysis, readArtifact, names), texts, PLACES.artifactNames);
}

export function renameInput(root: YamlMap, from: string, to: string): YamlMap {
  const inputs = nodeAt(root, 'routine', ['inputs']);
  if (inputs?.kind !== 'map' || !inputs.entries.has(from)) throw new Refusal(`The routine has no input "${from}".`);
  if (from === to) return root;
  refuse(nameProblem('input', to, inputs.entries.keys()));
  const triggers = nodeAt(root, 'routine', ['triggers']);
  const ofTriggers = triggers?.kind === 'list' ? triggers.items.map((_, index) => ['triggers', index]) : [];
  // The schedule and the triggers give inputs by name.
  return [[], ['schedule'], ...ofTriggers]
    .map((owner) => [...owner, 'inputs', from])
    .filter((path) => nodeAt(root, 'routine', path))
    .reduce(
      (changed, path) => renameKey(changed, 'routine', path, to),
      renameInTemplates(root, analyse(root), readInput, new Map([[from, to]])),
    );
}

export function renameAgent(root: YamlMap, from: string, to: string): YamlMap {
  const name = requireOwner(root, { agent: from }).entries.get('name')?.value;
  if (from === to) return root;
  refuseAgentName(root, to);
  const { steps, agents } = analyse(root).draft;
  const calls = [
    ...steps.flatMap((step) => [step.agentName, step.repairerName, ...teamNamesOf(step), ...listedAgentsOf(step)]),
    ...agents.flatMap(subagentNamesOf),
  ];
  if (calls.some((call) => call?.text === to)) {
    throw new Refusal(`A step already calls another agent named "${to}". Choose another name.`);
  }
  const texts = renamed([name?.kind === 'scalar' ? name : undefined, ...calls], new Map([[from, to]]));
  // A rule that kept the old name would no longer deny anything.
  const lists = agents.flatMap(({ map }) =>
    ['permissions', 'tools'].flatMap((key) => map.entries.get(key)?.value ?? []),
  );
  const spellings = new Map(['Agent', 'Task'].map((tool) => [`${tool}(${from})`, `${tool}(${to})`]));
  for (const [node, text] of renamed(
    lists.flatMap((list) => [...stringsIn(list)]),
    spellings,
  ))
    texts.set(node, text);
  return withTexts(root, texts, [...PLACES.agentNames, ...PLACES.agentRules]);
}

export function refuseAgentName(root: YamlMap, name: string): void {
  refuse(
    nameProblem(
      'agent',
      name,
      membersIn(root, 'agents').flatMap((agent) => nameOf(agent) ?? []),
    ),
  );
  if (isReservedName(name)) {
    throw new Refusal(`"${name}" is the name of a built-in agent. Choose another.`);
  }
}

export function refuse(problem: string | undefined): void {
  if (problem !== undefined) throw new Refusal(problem);
}

/** The elements of a written list, where each is the agent to call. */
function listedAgentsOf({ agentName, forEach }: StepDraft): YamlScalar[] {
  const isItem = /^\{\{\s*item\s*\}\}$/.test(agentName?.text ?? '');
  return isItem && forEach?.list?.kind === 'list' ? [...stringsIn(forEach.list)] : [];
}

function dependenciesIn({ steps, artifacts }: RoutineDraft): YamlScalar[] {
  return [...steps.flatMap(({ dependsOn }) => dependsOn), ...artifacts.flatMap(({ requires }) => requires)];
}

function renamed(nodes: (YamlScalar | undefined)[], names: ReadonlyMap<string, string>): Texts {
  const texts: Texts = new Map();
  for (const node of nodes) {
    const name = node && names.get(node.text);
    if (node && name !== undefined) texts.set(node, name);
  }
  return texts;
}

function renameInTemplates(
  root: YamlMap,
  { report, draft, graph }: ReturnType<typeof analyse>,
  read: NameReader,
  names: ReadonlyMap<string, string>,
): YamlMap {
  const sites: Site[] = [
    ...graph.nodes.flatMap((node) => node.sites),
    ...sitesIn(report, draft.outputs, 'template', 'plain'),
    ...sitesOfLaunch(report, draft),
    ...artifactSites(graph),
    ...draft.agents.flatMap((agent) => sitesOfAgent(report, agent)),
  ];
  const texts: Texts = new Map();
  for (const site of sites) {
    const text = renameIn(site, read, names);
    if (text !== undefined) texts.set(site.node, text);
  }
  return withTexts(root, texts, PLACES.templates);
}

/** Keys of the author's own follow too, so that an anchor there changes and its aliases can stay. */
function withTexts(root: YamlMap, texts: Texts, places: string[]): YamlMap {
  const replace = (node: YamlNode): YamlNode => {
    const text = texts.get(node);
    return text === undefined ? mapMembers(node, replace) : scalarOf(text, node.range);
  };
  const search = (node: YamlNode, prefix: string): YamlNode =>
    mapMembers(node, (member, key = '*') => {
      const path = prefix + (key === 'steps' ? 'workflow' : key);
      if (key.startsWith('x-') || places.includes(path)) return replace(member);
      return places.some((place) => place.startsWith(`${path}.`)) ? search(member, `${path}.`) : member;
    });
  return search(root, '') as YamlMap;
}
