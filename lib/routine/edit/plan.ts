import type { JsonObject } from '@/lib/json';
import { mapOf, nodeOf } from '@/lib/yaml/edit/change';
import { rewrite } from '@/lib/yaml/edit/rewrite';
import { parseFile } from '@/lib/yaml/parse';
import { isNull, type YamlMap } from '@/lib/yaml/tree';
import type { YamlDocument } from '@/lib/yaml/written';
import { connect, disconnect } from './edges';
import { refuseInexact, removeField, renameKey, setField } from './fields';
import type { EditPlan, Intent } from './intent';
import { membersIn, Refusal, requireOwner, stepIds, withMembers } from './outline';
import { duplicateSteps, pasteSteps } from './paste';
import { refuseAgentName, renameAgent, renameArtifact, renameInput, renameStep } from './rename';
import { addStep, deleteSteps, insertStep } from './steps';

/** Applies an intent to the routine's tree, and finds the smallest edits that make the text say the same. */
export function planEdit(text: string, intent: Intent): EditPlan {
  const { document, findings } = parseFile(text);
  if (!document) {
    const fault = findings.find(({ code }) => code === 'yaml' || code === 'limit');
    return { refusal: `Mend line ${fault?.line} in the text first. ${fault?.message}` };
  }
  const { node } = document.root;
  if (node.kind !== 'map' && !isNull(node)) {
    return { refusal: 'This is not a routine. A routine has "workflow:" and, under it, a list of steps.' };
  }
  try {
    let root = node.kind === 'map' ? node : mapOf([]);
    let added: string[] = [];
    for (const single of flatten(intent)) {
      const before = root;
      root = apply(document, before, single);
      if (single.type.endsWith('-step') || single.type.endsWith('-steps'))
        added = trackAdded(added, single, before, root);
    }
    const result = rewrite(document, root);
    return result.refusal === undefined ? { ...result, added } : result;
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

type Single = Exclude<Intent, { type: 'batch' }>;

function flatten(intent: Intent): Single[] {
  return intent.type === 'batch' ? intent.intents.flatMap(flatten) : [intent];
}

function trackAdded(added: string[], intent: Single, before: YamlMap, after: YamlMap): string[] {
  if (intent.type === 'rename-step') return added.map((id) => (id === intent.from ? intent.to : id));
  const old = new Set(stepIds(before));
  return stepIds(after).filter((id) => !old.has(id) || added.includes(id));
}

function apply(document: YamlDocument, root: YamlMap, intent: Single): YamlMap {
  switch (intent.type) {
    case 'set':
      return setField(root, intent.owner, intent.path, intent.value);
    case 'remove':
      return removeField(root, intent.owner, intent.path);
    case 'rename-key':
      return renameKey(root, intent.owner, intent.path, intent.to);
    case 'add-step':
      return addStep(root, intent.step, intent.dependsOn ?? []);
    case 'insert-step':
      return insertStep(root, intent.step, intent.from, intent.to);
    case 'connect':
      return connect(root, intent.from, intent.to);
    case 'disconnect':
      return disconnect(root, intent.from, intent.to);
    case 'delete-steps':
      return deleteSteps(root, intent.ids);
    case 'duplicate-steps':
      return duplicateSteps(document, root, intent.ids);
    case 'paste-steps':
      return pasteSteps(root, intent.yaml);
    case 'rename-step':
      return renameStep(root, intent.from, intent.to);
    case 'rename-input':
      return renameInput(root, intent.from, intent.to);
    case 'rename-agent':
      return renameAgent(root, intent.from, intent.to);
    case 'rename-artifact':
      return renameArtifact(root, intent.from, intent.to);
    case 'add-agent':
      return addAgent(root, intent.agent);
    case 'delete-agent':
      return deleteAgent(root, intent.name);
  }
}

function addAgent(root: YamlMap, agent: JsonObject): YamlMap {
  refuseAgentName(root, typeof agent.name === 'string' ? agent.name : '');
  refuseInexact(agent);
  return withMembers(root, 'agents', [...membersIn(root, 'agents'), nodeOf(agent)]);
}

/** Steps that call it stay: an agent of the project may have the same name. */
function deleteAgent(root: YamlMap, name: string): YamlMap {
  return removeField(root, 'routine', [
    'agents',
    membersIn(root, 'agents').indexOf(requireOwner(root, { agent: name })),
  ]);
}
