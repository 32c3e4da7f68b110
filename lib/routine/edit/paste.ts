import { ROUTINE_KEYS, STEP_KEYS } from '@/lib/routine/keys';
import { copiesOf, mapOf, scalarOf, withKeyRenamed } from '@/lib/yaml/edit/change';
import { parseFragment } from '@/lib/yaml/parse';
import type { YamlMap, YamlNode } from '@/lib/yaml/tree';
import type { YamlDocument } from '@/lib/yaml/written';
import { copiesOfSteps } from './copy';
import { analyse, withoutDependencies } from './edges';
import { freeId } from './ids';
import { fieldOf, idOf, keyIn, membersIn, Refusal, stepIds, stepSpelling, withField, withMembers } from './outline';
import { renameSteps } from './rename';
import { stepsNamed, withSteps } from './steps';

const EXPECTED = 'Paste steps as YAML, each with "step" and "agent".';

/** The copies go after the last of their originals. */
export function duplicateSteps(document: YamlDocument, root: YamlMap, ids: string[]): YamlMap {
  const last = stepsNamed(root, ids).at(-1);
  return last ? withSteps(root, withFreeIds(root, copiesOfSteps(document, root, ids)), idOf(last)) : root;
}

export function pasteSteps(root: YamlMap, yaml: string): YamlMap {
  const steps = withFreeIds(root, readSteps(yaml));
  const known = new Set([...stepIds(root), ...steps.map(idOf), ...analyse(root).graph.artifacts.keys()]);
  // A step that stayed behind in another routine cannot be waited for.
  const fitted = steps.map((step) =>
    respell(
      root,
      withoutDependencies(root, step, (id) => !known.has(id)),
    ),
  );
  return withSteps(root, fitted);
}

/** Reads a list of steps, one step without its dash, or a whole routine. */
function readSteps(yaml: string): YamlNode[] {
  const { document, findings } = parseFragment(yaml);
  if (!document) {
    const aligned = withFirstLineIndented(yaml);
    if (aligned !== yaml && parseFragment(aligned).document) return readSteps(aligned);
    const fault = findings.findLast(({ code }) => code === 'yaml' || code === 'limit');
    throw new Refusal(`What was pasted cannot be read at line ${fault?.line}. ${fault?.message}`);
  }
  const { node, form, start } = document.root;
  if (isStep(node)) {
    if (form !== 'block') return [node];
    return readSteps(`${yaml.slice(0, start)}- ${yaml.slice(start).replace(/\n(?=[^\r\n])/g, '\n  ')}`);
  }
  const list = node.kind === 'map' ? fieldOf(node, ROUTINE_KEYS, 'workflow') : node;
  if (list?.kind !== 'list' || list.items.length === 0)
    throw new Refusal(`What was pasted holds no steps. ${EXPECTED}`);
  const stray = list.items.findIndex((item) => !isStep(item));
  if (stray >= 0) throw new Refusal(`Item ${stray + 1} of what was pasted is not a step. ${EXPECTED}`);
  return copiesOf(document, list);
}

/** A selection that starts at a step's dash or first key lacks the indentation of that one line. */
function withFirstLineIndented(yaml: string): string {
  const [, dash = '', indent = ''] = /^(- +)?\S.*\r?\n( +)/.exec(yaml) ?? [];
  return indent.slice(dash.length) + yaml;
}

/** An agent has a `name` too. */
function isStep(node: YamlNode): boolean {
  return node.kind === 'map' && idOf(node) !== undefined && (node.entries.has('step') || node.entries.has('agent'));
}

/** Gives the steps ids that the routine lacks. What they read of each other follows. */
function withFreeIds(root: YamlMap, steps: YamlNode[]): YamlNode[] {
  const existing = new Set(stepIds(root));
  const ids = steps.map((step) => idOf(step) ?? '');
  const taken = new Set([...existing, ...ids]);
  const claim = (id: string): string => {
    const free = freeId(id, taken);
    taken.add(free);
    return free;
  };
  const names = new Map([...new Set(ids)].filter((id) => existing.has(id)).map((id) => [id, claim(id)]));
  const renamed = membersIn(renameSteps(withMembers(mapOf([]), 'workflow', steps), names), 'workflow');
  return renamed.map((step, index) => {
    const id = ids[index] ?? '';
    const isRepeated = ids.indexOf(id) < index;
    return isRepeated && step.kind === 'map' ? withField(step, STEP_KEYS, 'step', scalarOf(claim(id))) : step;
  });
}

function respell(root: YamlMap, step: YamlNode): YamlNode {
  if (step.kind !== 'map') return step;
  return ['step', 'depends_on'].reduce((map, key) => {
    const [word, usual] = [keyIn(map, STEP_KEYS, key), stepSpelling(root, key)];
    return word && !map.entries.has(usual) ? withKeyRenamed(map, word, usual) : map;
  }, step);
}
