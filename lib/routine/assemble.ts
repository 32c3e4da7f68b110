import {
  artifactSites,
  artifactsOfStep,
  assembleArtifacts,
  defaultCredentials,
  storesOutput,
} from '@/lib/artifacts/assemble';
import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { parseTemplate } from '@/lib/template/parse';
import { type Expression, type Reference, referencesIn, type Segment, SyntaxProblem } from '@/lib/template/syntax';
import { triggersOf } from '@/lib/triggers/read';
import { toJson, type YamlMap } from '@/lib/yaml/tree';
import { assembleElements } from './assemble-elements';
import type { RoutineDraft, StepDraft } from './draft';
import { type Graph, type StepNode, stepReadBy } from './graph';
import type { AgentDefinition, Check, Dependency, Routine, Step } from './model';
import type { Site } from './sites';
import { inputReadBy } from './step-inputs';

const objectOf = (map: YamlMap | undefined): JsonObject => (map ? (toJson(map) as JsonObject) : {});
const agentsOf = ({ agent, repairer, specialists = [], team = [] }: StepDraft) => [
  agent,
  repairer,
  ...specialists,
  ...team,
];
const referencesOf = (sites: Site[]): Reference[] => sites.flatMap(({ template }) => template.references);

/** Turns a draft that has no errors into plain data. */
export function assembleRoutine(
  report: Report,
  name: string,
  draft: RoutineDraft,
  graph: Graph,
  outputSites: Site[],
): Routine {
  const called = [...draft.steps.flatMap(agentsOf), ...(draft.delegates ?? [])];
  const agents = new Map(called.flatMap((agent) => (agent ? [[agent.name, agent] as const] : [])));
  const references = referencesOf([
    ...graph.nodes.flatMap(({ sites }) => sites),
    ...outputSites,
    ...artifactSites(graph),
  ]);
  const reads = findReads(graph, references);
  return {
    name,
    description: draft.description,
    inputs: Object.fromEntries(draft.inputs ?? []),
    constraints: draft.constraints,
    steps: graph.nodes.map((node) => assembleStep(report, node, draft, graph, reads)),
    outputs: objectOf(draft.outputs),
    ...(draft.hasBareOutput && { hasBareOutput: true }),
    agents: Object.fromEntries(agents),
    ...(draft.schedule && { schedule: draft.schedule }),
    artifacts: assembleArtifacts(report, draft, graph, outputSites),
    ...(draft.concurrency && { concurrency: { ...draft.concurrency, key: draft.concurrency.key?.text } }),
    ...(draft.workspace && { workspace: { ref: draft.workspace.ref.text } }),
    ...(draft.runsOn.length > 0 && { runsOn: draft.runsOn }),
    ...(draft.environment && { environment: draft.environment }),
    ...(draft.triggers.length > 0 && { triggers: triggersOf(draft.triggers) }),
    ...(draft.hooks && { hooks: draft.hooks }),
    ...findSecrets([...references, ...[...agents.values()].flatMap(envReferences)], graph, outputSites),
  };
}

function secretsIn(references: Reference[]): string[] {
  return references.flatMap(({ segments: [root, name] }) => (root.key === 'secrets' ? String(name?.key) : []));
}

const neededSecretsIn = (references: Reference[]): string[] =>
  secretsIn(references.filter(({ isOptional }) => !isOptional));

/** Nil differs from everything else, so `x != empty` holds for an absent `x` and is no test of it. */
function testedBy(expression: Expression, source: string): Reference[] {
  if (expression.kind !== 'operation') return referencesIn(expression);
  const { operator, operands } = expression;
  const namesNil = operands.some(({ range }) => /^(nil|null|blank)$/.test(source.slice(range.start, range.end)));
  return operator === '!=' && !namesNil ? [] : operands.flatMap((operand) => testedBy(operand, source));
}

/** A step whose own `if` tests a secret has provided for its absence. */
function secretsNeededBy({ draft, sites }: StepNode): string[] {
  const condition = sites.find(({ node }) => node === draft.condition);
  const expression = condition?.template.whole?.hole.expression;
  const tested = expression ? secretsIn(testedBy(expression, condition.node.text)) : [];
  const ofAgents = agentsOf(draft).flatMap((agent) => (agent ? envReferences(agent) : []));
  const references = [...referencesOf(sites), ...ofAgents];
  return neededSecretsIn(references).filter((name) => !tested.includes(name));
}

function findSecrets(
  references: Reference[],
  graph: Graph,
  outputSites: Site[],
): Pick<Routine, 'secrets' | 'optionalSecrets'> {
  const secrets = [...new Set([...secretsIn(references), ...defaultCredentials(graph)])];
  const required = new Set([
    ...graph.nodes.flatMap(secretsNeededBy),
    ...neededSecretsIn(referencesOf([...outputSites, ...artifactSites(graph)])),
  ]);
  const optionalSecrets = secrets.filter((name) => !required.has(name));
  return optionalSecrets.length > 0 ? { secrets, optionalSecrets } : { secrets };
}

function dependenciesOf({ edges }: StepNode): Dependency[] {
  return Array.from(edges, ([{ draft }, { fields }]) => ({ step: draft.id?.text ?? '', fields: [...fields] }));
}

function assembleStep(report: Report, node: StepNode, routine: RoutineDraft, graph: Graph, reads: Reads): Step {
  const { draft } = node;
  const id = draft.id?.text ?? '';
  const read = storesOutput(node, graph) ? 'all' : (reads.get(id) ?? new Set());
  const urls = node.sites.filter(({ syntax }) => syntax === 'url');
  const lists = urls.length > 0 ? node.sites.filter(({ place }) => place === 'list') : [];
  const urlDefaults = referencesOf([...urls, ...lists]).flatMap((reference) => {
    const name = inputReadBy(reference) ?? '';
    const fallback = routine.inputs?.get(name)?.default;
    return fallback === undefined ? [] : [[name, fallback] as const];
  });
  return {
    id,
    agent: draft.agentName?.text ?? '',
    line: report.position(draft.range.start).line,
    inputs: objectOf(draft.inputs),
    dependencies: dependenciesOf(node),
    if: draft.condition?.text,
    checks: draft.checks.map(({ kind, node: { text } }) => ({ [kind]: text }) as Check),
    timeoutSeconds: draft.timeoutSeconds,
    ...(draft.cacheSeconds !== undefined && { cacheSeconds: draft.cacheSeconds }),
    idempotent: draft.idempotent ?? draft.agent?.idempotent ?? false,
    secretFields: draft.secretFields.map(({ text }) => text),
    readFields: read === 'all' ? read : [...read],
    heal: draft.heal,
    urlDefaults: urlDefaults.length > 0 ? Object.fromEntries(urlDefaults) : undefined,
    artifacts: artifactsOfStep(report, node, graph),
    continueOnError: draft.continueOnError,
    always: draft.always,
    ...assembleElements(node),
  };
}

/** A routine reads its secrets from its caller, as if by these templates. */
function templatesOf(agent: AgentDefinition): string[] {
  if (agent.kind !== 'routine') return agent.kind === 'program' ? Object.values(agent.env) : [];
  const fallback = (name: string): string => (agent.optionalSecrets?.includes(name) ? '| default: nil' : '');
  return agent.secrets.map((name) => `{{ secrets[${JSON.stringify(name)}] ${fallback(name)} }}`);
}

export function envReferences(agent: AgentDefinition): Reference[] {
  const templates = templatesOf(agent).map((text) => parseTemplate(text));
  return templates.flatMap((template) => (template instanceof SyntaxProblem ? [] : template.references));
}

type Reads = Map<string, Set<string> | 'all'>;

function findReads(graph: Graph, references: Reference[]): Reads {
  const reads: Reads = new Map();
  const note = (id: string | undefined, [part, field]: Segment[]): void => {
    if (id === undefined || (part?.key !== undefined && part.key !== 'output')) return;
    const read = reads.get(id) ?? new Set();
    const key = part?.key && field?.key;
    const isNamed = typeof key === 'string' && !['size', 'first', 'last'].includes(key);
    reads.set(id, isNamed && read !== 'all' ? read.add(key) : 'all');
  };
  for (const reference of references) note(stepReadBy(reference), reference.segments.slice(2));
  for (const { draft, sites } of graph.nodes) {
    for (const { segments } of referencesOf(sites.filter(({ place }) => place === 'check')))
      note(draft.id?.text, segments);
    if (draft.repeat && draft.id) reads.set(draft.id.text, 'all');
  }
  return reads;
}
