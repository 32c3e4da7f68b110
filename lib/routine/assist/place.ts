import { TEXT_KEYS } from '@/lib/artifacts/artifact';
import { ownValue } from '@/lib/json';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import type { Analysis, CheckContext } from '@/lib/routine/check';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { StepNode } from '@/lib/routine/graph';
import { ROUTINE_SCHEMA } from '@/lib/routine/json-schema';
import { type KeyTable, ROUTINE_KEYS, STEP_KEYS } from '@/lib/routine/keys';
import type { AgentDefinition } from '@/lib/routine/model';
import { propertiesOf } from '@/lib/routine/schema';
import { Scopes } from '@/lib/routine/scope-shape';
import { type Shape, shapeOfSchema, UNKNOWN } from '@/lib/routine/shape';
import type { Site } from '@/lib/routine/sites';
import { inputSyntax } from '@/lib/routine/step-inputs';
import { entryOf, type Part } from './outline';

export interface Source {
  /** As it stands, whether it parses or not. */
  text: string;
  context: CheckContext;
  /** Of the last text that parsed. It gives names and types; every offset comes from `text`. */
  analysis?: Analysis;
}

/** What the language expects at a part of the text. */
export interface Place {
  /** In the first spelling, with `*` for a list's item. */
  path: string[];
  shape: Shape;
  description?: string;
  /** Where keys have two spellings. */
  table?: KeyTable;
  step?: { part: Part; agent?: AgentDefinition; node?: StepNode };
  /** The agent whose declaration it is in. */
  declared?: AgentDefinition;
}

export const stepsOf = (root: Part): Part[] => entryOf(root, 'workflow', 'steps')?.children ?? [];
export const idOf = (step: Part) => entryOf(step, 'step', 'name')?.value;

export function agentsOf({ context, analysis }: Source): Map<string, AgentDefinition> {
  const own = analysis?.draft.agents.map(({ definition }) => definition) ?? [];
  const all = [...context.agents.values(), ...Object.values(BUILT_IN_AGENTS), ...own];
  return new Map(all.map((agent) => [agent.name, agent]));
}

export function placeOf(part: Part, source: Source): Place {
  if (!part.parent) return { path: [], shape: shapeOfSchema(ROUTINE_SCHEMA), table: ROUTINE_KEYS };
  const outer = placeOf(part.parent, source);
  if (part.key) return { ...fieldOf(outer, part.key.text), declared: outer.declared };
  if (part.kind === 'word') return outer;
  const place = { path: [...outer.path, '*'], shape: outer.shape.element ?? UNKNOWN, step: outer.step };
  if (isAt(place, 'agents.*'))
    return { ...place, declared: agentsOf(source).get(entryOf(part, 'name')?.value?.text ?? '') };
  if (!isAt(place, 'workflow.*')) return place;
  const agent = agentsOf(source).get(entryOf(part, 'agent')?.value?.text ?? '');
  const node = source.analysis?.graph.byId.get(idOf(part)?.text ?? '');
  return { ...place, table: STEP_KEYS, step: { part, agent, node } };
}

export function fieldOf({ path, shape, table = {}, step }: Place, word: string): Place {
  const key = Object.keys(table).find((first) => table[first]?.alias === word) ?? word;
  const own = shape.fields?.get(key) ?? shapeOfSchema(shape.schema?.additionalProperties, ROUTINE_SCHEMA);
  // A shape that is reached through a `$ref` has its target's description, not the key's.
  const note = ownValue(Object.fromEntries(propertiesOf(shape.schema)), key)?.description;
  const place = { path: [...path, key], shape: own, step };
  return {
    ...place,
    description: typeof note === 'string' ? note : own.description,
    shape: isAt(place, 'workflow.*.inputs') ? inputsOf(step?.agent) : own,
  };
}

function inputsOf(agent: AgentDefinition | undefined): Shape {
  const own = shapeOfSchema(agent?.inputSchema);
  const engine = Object.entries(ENGINE_INPUTS).map(([name, schema]) => [name, shapeOfSchema(schema)] as const);
  return { ...own, types: ['object'], fields: new Map([...(own.fields ?? []), ...engine]) };
}

function isAt({ path }: Pick<Place, 'path'>, ...patterns: string[]): boolean {
  return patterns.includes(path.join('.'));
}

export const isAgentName = (place: Place): boolean =>
  isAt(place, 'workflow.*.agent', 'workflow.*.heal.repair', 'agents.*.subagents.*') ||
  (place.step?.agent?.name === 'team' && isAt(place, 'workflow.*.inputs.lead', 'workflow.*.inputs.members.*'));
export const isArtifactName = (place: Place): boolean =>
  ['workflow.*.outputs', 'workflow.*.depends_on', 'artifacts.*.requires'].some((path) =>
    isAt(place, path, `${path}.*`),
  );
export const isDependency = (place: Place): boolean => isAt(place, 'workflow.*.depends_on', 'workflow.*.depends_on.*');

/** How the text at a place is read, and the checker's scope there. Nothing where templates are not rendered. */
export function siteAt(place: Place, source: Source): { isCondition: boolean; scope: Shape } | undefined {
  const [section, , key, input = ''] = place.path;
  const site = (where: Site['place'], isCondition = false) => {
    const scopes = source.analysis?.scopes ?? new Scopes(undefined, [], source.context.config);
    return {
      isCondition,
      scope: place.declared ? scopes.inAgent(place.declared) : scopes.at(where, place.step?.node?.draft),
    };
  };
  if (isAt(place, 'concurrency.key', 'workspace.ref')) return site('launch');
  if (section === 'outputs') return site('plain');
  if (section === 'artifacts' && key === 'value' && source.analysis) {
    return { isCondition: false, scope: source.analysis.scopes.inArtifact(undefined) };
  }
  if (section === 'artifacts' && TEXT_KEYS.some((each) => each === key)) return site('plain');
  if (section === 'agents' && key === 'env') return site('env');
  if (section === 'triggers' && (key === 'if' || key === 'inputs')) return site('trigger', key === 'if');
  if (section !== 'workflow') return undefined;
  if (key === 'for_each') return site('list');
  if (key === 'if' || key === 'agent') return site('start', key === 'if');
  if (key === 'repeat') return input === 'until' ? site('check', true) : undefined;
  if (key === 'check') return site('check', isAt(place, 'workflow.*.check', 'workflow.*.check.*'));
  if (key !== 'inputs') return undefined;
  return inputSyntax(place.step?.agent, input) === 'condition' ? site('where', true) : site('plain');
}
