import { artifactSites } from '@/lib/artifacts/assemble';
import { isReservedName } from '@/lib/routine/built-ins';
import { subagentNamesOf, teamNamesOf } from '@/lib/routine/rules/delegates';
import { type Site, sitesIn, sitesOfAgent, sitesOfLaunch } from '@/lib/routine/sites';
import { mapMembers, scalarOf } from '@/lib/yaml/edit/change';
import { stringsIn, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { analyse } from './edges';
import { renameKey } from './fields';
import { nameProblem, stepIdProblem } from './ids';
import { membersIn, nameOf, Refusal, requireOwner, stepIds } from './outline';
import { nodeAt } from './read';
import { type NameReader, readInput, readStep, renameIn } from './references';

/** New texts for scalars. */
type Texts = Map<YamlNode, string>;

const DELEGATES = ['agents.*.subagents', 'workflow.*.inputs.lead', 'workflow.*.inputs.members'];

/** Where each kind of text stands; `*` is any key or element. An alias elsewhere of the same scalar keeps its meaning. */
const PLACES = {
  stepIds: [
    'workflow.*.step',
    'workflow.*.name',
    'workflow.*.depends_on',
    'workflow.*.requires',
    'artifacts.*.requires',
    'artifacts.*.depends_on',
  ],
  agentNames: ['workflow.*.agent', 'workflow.*.heal.repair', 'agents.*.name', ...DELEGATES],
  agentRules: ['agents.*.permissions', 'agents.*.tools'],
  templates: [
    'workflow.*.inputs',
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
  const texts = renamed(
    [
      ...ids,
      ...draft.steps.flatMap(({ dependsOn }) => dependsOn),
      ...draft.artifacts.flatMap(({ requires }) => requires),
    ],
    names,
  );
  return withTexts(renameInTemplates(root, analysis, readStep, names), texts, PLACES.stepIds);
}

export function renameInput(root: YamlMap, from: string, to: string): YamlMap {
  const inputs = nodeAt(root, 'routine', ['inputs']);
  if (inputs?.kind !== 'map' || !inputs.entries.has(from)) throw new Refusal(`The routine has no input "${from}".`);
  if (from === to) return root;
  refuse(nameProblem('input', to, inputs.entries.keys()));
  return renameKey(
    renameInTemplates(root, analyse(root), readInput, new Map([[from, to]])),
    'routine',
    ['inputs', from],
    to,
  );
}

export function renameAgent(root: YamlMap, from: string, to: string): YamlMap {
  const name = requireOwner(root, { agent: from }).entries.get('name')?.value;
  if (from === to) return root;
  refuseAgentName(root, to);
  const { steps, agents } = analyse(root).draft;
  const calls = [
    ...steps.flatMap((step) => [step.agentName, step.repairerName, ...teamNamesOf(step)]),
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
