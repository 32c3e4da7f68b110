import { sortedJson } from '@/lib/json';
import { toJson, type YamlMap } from '@/lib/yaml/tree';
import { checkRoutine } from './check';
import { AGENT_KEYS, type KeyTable, ROUTINE_KEYS, STEP_KEYS } from './keys';

export type Change = 'added' | 'removed' | 'changed' | 'same';

export interface StepChange {
  id: string;
  agent: string;
  change: Change;
  /** Of a changed step: its keys that differ, and `agent NAME` if the routine's own agent that it calls does. */
  keys: string[];
}

export interface EdgeChange {
  from: string;
  to: string;
  /** `changed` means that other fields are read. */
  change: Change;
  fields: string[];
}

export interface GraphDiff {
  /** Those of the new text in its order, then the removed ones. */
  steps: StepChange[];
  edges: EdgeChange[];
  /** The routine's keys that differ, apart from its steps. */
  keys: string[];
}

/** By each key's first spelling, a text that is equal for equal values. */
type Values = Map<string, string>;

interface Outline {
  keys: Values;
  steps: Map<string, { agent: string; keys: Values }>;
  agents: Map<string, Values>;
  edges: Map<string, Omit<EdgeChange, 'change'>>;
}

/**
 * Compares what two texts of a routine say, so comments, layout, spelling and the order of steps make no difference.
 * A text that is absent has no steps. There is no answer if one cannot be read; other errors do not matter.
 */
export function diffGraphs(beforeText: string | undefined, afterText: string | undefined): GraphDiff | undefined {
  const [before, after] = [outlineOf(beforeText), outlineOf(afterText)];
  if (!before || !after) return undefined;
  const steps = pairs(before.steps, after.steps).map(({ key: id, old, now, latest: { agent } }): StepChange => {
    if (!old || !now) return { id, agent, change: now ? 'added' : 'removed', keys: [] };
    const keys = differing(old.keys, now.keys);
    if (old.agent === agent && differing(before.agents.get(agent), after.agents.get(agent)).length > 0)
      keys.push(`agent ${agent}`);
    return { id, agent, change: keys.length > 0 ? 'changed' : 'same', keys };
  });
  const edges = pairs(before.edges, after.edges).map(({ old, now, latest }): EdgeChange => {
    if (!old || !now) return { ...latest, change: now ? 'added' : 'removed' };
    return { ...latest, change: sortedJson(old.fields) === sortedJson(now.fields) ? 'same' : 'changed' };
  });
  return { steps, edges, keys: differing(before.keys, after.keys).filter((key) => key !== 'workflow') };
}

function outlineOf(text: string | undefined): Outline | undefined {
  const outline: Outline = { keys: new Map(), steps: new Map(), agents: new Map(), edges: new Map() };
  if (text === undefined) return outline;
  const { analysis } = checkRoutine(text, { file: 'routine.yaml', agents: new Map() });
  if (!analysis) return undefined;
  outline.keys = valuesOf(analysis.draft.map, ROUTINE_KEYS);
  for (const { name, map } of analysis.draft.agents) outline.agents.set(name.text, valuesOf(map, AGENT_KEYS));
  for (const [to, { draft, edges }] of analysis.graph.byId) {
    outline.steps.set(to, { agent: draft.agentName?.text ?? '', keys: valuesOf(draft.map, STEP_KEYS) });
    for (const [source, { fields }] of edges) {
      const from = source.draft.id?.text ?? '';
      outline.edges.set(JSON.stringify([from, to]), { from, to, fields: [...fields].sort() });
    }
  }
  return outline;
}

function valuesOf({ entries }: YamlMap, table: KeyTable): Values {
  const firstSpelling = (word: string): string => Object.keys(table).find((key) => table[key]?.alias === word) ?? word;
  return new Map([...entries].map(([word, { value }]) => [firstSpelling(word), sortedJson(toJson(value))]));
}

function differing(before: Values = new Map(), after: Values = new Map()): string[] {
  return pairs(before, after).flatMap(({ key, old, now }) => (old === now ? [] : [key]));
}

function pairs<Item>(before: Map<string, Item>, after: Map<string, Item>) {
  const all = [...after, ...[...before].filter(([key]) => !after.has(key))];
  return all.map(([key, latest]) => ({ key, latest, old: before.get(key), now: after.get(key) }));
}
