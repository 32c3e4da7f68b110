import { isAlias, isCollection, isMap, isScalar, isSeq, type Node, type Pair, parseDocument } from 'yaml';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { Intent, NewStep, Owner, Path } from '@/lib/routine/edit/intent';
import { maskTemplates, unmask } from '@/lib/yaml/mask';

// What each intent means, said a second time on plain values. It shares no code with the edits: the library resolves
// aliases and merges, and references are found by patterns.

export const documentOf = (text: string) => parseDocument(maskTemplates(text.replace(/^\ufeff/, '')), { merge: true });

export function plainOf(text: string): JsonObject {
  const document = documentOf(text);
  if (document.errors[0]) throw document.errors[0];
  return unmasked(document.toJS({ maxAliasCount: -1 }) ?? {});
}

const unmasked = (value: unknown) => JSON.parse(JSON.stringify(value).replace(/[\ufdd0-\ufdd6]/g, unmask));

const objectsIn = (list: Json | undefined): JsonObject[] => (Array.isArray(list) ? list.filter(isJsonObject) : []);
export const stepsOf = (routine: JsonObject): JsonObject[] => objectsIn(routine.workflow ?? routine.steps);
export const agentsOf = (routine: JsonObject): JsonObject[] => objectsIn(routine.agents);
export const idOf = (step: JsonObject): string => String(step.step ?? step.name);
export const listedBy = (step: JsonObject): string[] => [step.depends_on ?? step.requires ?? []].flat().map(String);

const WORD = String.raw`[\p{L}\p{N}_-]`;
const STEP_READ = new RegExp(String.raw`(?<![.'"]|${WORD})((?:workflow|steps)(?:\.|\[["']))(${WORD}+)`, 'gu');
const ARTIFACT_READ = new RegExp(String.raw`artifacts\.(${WORD}+)(?!${WORD}|\.previous)`, 'gu');
const INPUT_READ = new RegExp(String.raw`((?<![.'"]|${WORD})inputs(?:\.|\[["'])|\{\{ *(?!inputs\b))(${WORD}+)`, 'gu');

function mapCode(value: Json, change: (code: string) => string, isCode = false): Json {
  if (typeof value === 'string') {
    if (isCode) return change(value);
    return value.replace(/\{% raw %\}.*?\{% endraw %\}|\{\{.*?\}\}|\{%.*?%\}/gs, (code) =>
      code.startsWith('{% raw') ? code : change(code),
    );
  }
  if (Array.isArray(value)) return value.map((item) => mapCode(item, change, isCode));
  return isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapCode(item, change)]))
    : value;
}

function changeCode(holder: JsonObject, change: (code: string) => string): void {
  for (const key of ['inputs', 'if', 'check', 'outputs', 'env', 'for_each', 'agent']) {
    const value = holder[key];
    if (value !== undefined) holder[key] = mapCode(value, change, key === 'if' || key === 'check');
  }
  const { inputs, repeat } = holder;
  if (isJsonObject(repeat) && typeof repeat.until === 'string') repeat.until = change(repeat.until);
  if (
    (holder.agent === 'filter' || holder.agent === 'wait') &&
    isJsonObject(inputs) &&
    typeof inputs.where === 'string' &&
    !inputs.where.includes('{{')
  ) {
    inputs.where = change(inputs.where);
  }
}

export function readBy(step: JsonObject): string[] {
  const ids: string[] = [];
  changeCode({ ...structuredClone(step) }, (code) => {
    ids.push(...Array.from(code.matchAll(STEP_READ), (match) => match[2] as string));
    return code;
  });
  return ids;
}

/** The steps that produce an artifact which this one lists or reads, and those that its own artifacts read. */
export function linkedByArtifacts(routine: JsonObject, step: JsonObject): string[] {
  const own = objectsIn(routine.artifacts).filter(({ name }) => [step.outputs].flat().includes(name));
  const reads = Array.from(JSON.stringify([step, own]).matchAll(ARTIFACT_READ), (match) => match[1] as string);
  const names = [...listedBy(step), ...reads];
  const produces = ({ outputs = [] }: JsonObject) => [outputs].flat().some((name) => names.includes(String(name)));
  const producers = stepsOf(routine).filter(produces).map(idOf);
  return [...producers, ...readBy({ outputs: own })].filter((id) => id !== idOf(step));
}

export function waitsFor(routine: JsonObject, id: string, other: string, seen = new Set<string>()): boolean {
  const step = stepsOf(routine).find((candidate) => idOf(candidate) === id);
  if (id === other || !step || seen.has(id)) return id === other;
  seen.add(id);
  return [...listedBy(step), ...readBy(step), ...linkedByArtifacts(routine, step)].some((next) =>
    waitsFor(routine, next, other, seen),
  );
}

function renameReads(holders: JsonObject[], pattern: RegExp, names: Map<string, string>): void {
  const change = (code: string) => code.replace(pattern, (_, before, name) => before + (names.get(name) ?? name));
  for (const holder of holders) changeCode(holder, change);
}

function renameEverywhere(routine: JsonObject, pattern: RegExp, names: Map<string, string>): void {
  renameReads([...stepsOf(routine), ...agentsOf(routine)], pattern, names);
  for (const key of ['outputs', 'artifacts', 'concurrency', 'workspace']) {
    const holder = { outputs: routine[key] ?? null };
    renameReads([holder], pattern, names);
    if (routine[key]) routine[key] = holder.outputs;
  }
}

function renameIds(steps: JsonObject[], names: Map<string, string>): void {
  const rename = (id: Json): Json => (Array.isArray(id) ? id.map(rename) : (names.get(String(id)) ?? id));
  for (const step of steps)
    for (const key of ['step', 'name', 'depends_on', 'requires'])
      if (key in step) step[key] = rename(step[key] as Json);
}

function renameValues(holder: Json | undefined, keys: string[], { from, to }: { from: string; to: string }): void {
  const rename = (name: Json): Json => (Array.isArray(name) ? name.map(rename) : name === from ? to : name);
  if (isJsonObject(holder)) for (const key of keys) if (key in holder) holder[key] = rename(holder[key] as Json);
}

function spellings(routine: JsonObject): { id: string; list: string } {
  const steps = stepsOf(routine);
  const id = (steps[0] ? 'name' in steps[0] : 'steps' in routine) ? 'name' : 'step';
  const used = steps.flatMap((step) => ['depends_on', 'requires'].filter((key) => key in step));
  return { id, list: used[0] ?? (id === 'name' ? 'requires' : 'depends_on') };
}

function setListed(routine: JsonObject, step: JsonObject, ids: string[]): void {
  const key = ['depends_on', 'requires'].find((word) => word in step) ?? spellings(routine).list;
  if (ids.length === 0) delete step[key];
  else step[key] = typeof step[key] === 'string' && ids.length === 1 ? (ids[0] as string) : ids;
}

function unlist(routine: JsonObject, step: JsonObject, isDropped: (id: string) => boolean): void {
  const left = listedBy(step).filter((id) => !isDropped(id));
  if (left.length < listedBy(step).length) setListed(routine, step, left);
}

function ownerIn(routine: JsonObject, owner: Owner): JsonObject {
  if (owner === 'routine') return routine;
  const found =
    'step' in owner
      ? stepsOf(routine).find((step) => idOf(step) === owner.step)
      : agentsOf(routine).find(({ name }) => name === owner.agent);
  return found as JsonObject;
}

function pathFromRoot(routine: JsonObject, owner: Owner, path: Path): Path {
  const list = ['workflow', 'steps', 'agents'].find((key) => objectsIn(routine[key]).includes(ownerIn(routine, owner)));
  return list ? [list, objectsIn(routine[list]).indexOf(ownerIn(routine, owner)), ...path] : path;
}

/** The merged value that the key at a path overrides, if it overrides one. */
export function overriddenAt(text: string, owner: Owner, path: Path): Json | undefined {
  const document = documentOf(text);
  const resolve = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  // All that a collection has for a key, the one that counts first.
  const valuesOf = (holder: unknown, key: string | number): unknown[] => {
    const node = resolve(holder);
    if (!isMap(node)) return isSeq(node) ? [node.items[Number(key)]] : [];
    return [...under(node.items, key), ...mergedInto(node.items, key)];
  };
  const under = (pairs: Pair[], key: string | number): unknown[] =>
    pairs.flatMap((pair) => (isScalar(pair.key) && pair.key.source === String(key) ? [resolve(pair.value)] : []));
  const mergedInto = (pairs: Pair[], key: string | number): unknown[] =>
    under(pairs, '<<').flatMap((node) => (isSeq(node) ? node.items : [node]).flatMap((map) => valuesOf(map, key)));

  const keys = pathFromRoot(plainOf(text), owner, path);
  const last = keys.at(-1) ?? '';
  const holder = resolve(keys.slice(0, -1).reduce((node: unknown, key) => valuesOf(node, key)[0], document.contents));
  if (!isMap(holder) || under(holder.items, last).length === 0) return undefined;
  const [merged] = mergedInto(holder.items, last) as Node[];
  return merged && unmasked(merged.toJS(document, { maxAliasCount: -1 }));
}

/** Whether an anchor, an alias or a merge key has a part in the value at a path. */
export function isShared(text: string, owner: Owner, path: Path): boolean {
  const routine = plainOf(text);
  let value = routine as JsonObject | undefined;
  let node: unknown = documentOf(text).contents;
  for (const key of pathFromRoot(routine, owner, path)) {
    if (!isCollection(node) || node.anchor) return true;
    if (isMap(node) && !node.has(key)) return value?.[key] !== undefined;
    [node, value] = [node.get(key, true), value?.[key] as JsonObject | undefined];
  }
  return false;
}

/** The maps and lists along a path, made where they are missing. */
function holdersOf(start: JsonObject, path: Path): JsonObject[] {
  const holders = [start];
  for (const [index, key] of path.slice(0, -1).entries()) {
    const holder = holders[index] as JsonObject;
    if (typeof holder[key] !== 'object' || holder[key] === null)
      holder[key] = typeof path[index + 1] === 'number' ? [] : {};
    holders.push(holder[key] as JsonObject);
  }
  return holders;
}

function insertSteps(routine: JsonObject, added: JsonObject[], after?: string): void {
  const steps = stepsOf(routine);
  const index = after === undefined ? steps.length : steps.findIndex((step) => idOf(step) === after) + 1;
  routine['steps' in routine ? 'steps' : 'workflow'] = steps.toSpliced(index, 0, ...added);
}

function newStep(routine: JsonObject, { id, agent, inputs }: NewStep, listed: string[]): JsonObject {
  const words = spellings(routine);
  return { [words.id]: id, agent, ...(inputs && { inputs }), ...(listed.length > 0 && { [words.list]: listed }) };
}

/** `added` is the ids that the edit chose. `emptied` is how many holders a removal takes along. */
export function intended(before: JsonObject, intent: Intent, added: string[], emptied = 0): JsonObject {
  const routine = structuredClone(before);
  const step = (id: string): JsonObject => ownerIn(routine, { step: id });
  const withNewIds = (copies: JsonObject[]): JsonObject[] => {
    const names = new Map(copies.map((copy, index) => [idOf(copy), added[index] as string]));
    renameIds(copies, names);
    renameReads(copies, STEP_READ, names);
    return copies;
  };
  switch (intent.type) {
    case 'set':
    case 'remove':
    case 'rename-key': {
      const holders = holdersOf(ownerIn(routine, intent.owner), intent.path);
      const depth = intent.path.length - 1 - emptied;
      const [holder, key] = [holders[depth] as JsonObject, intent.path[depth] as string];
      if (intent.type === 'rename-key') holder[intent.to] = holder[key] as Json;
      if (intent.type === 'set') holder[key] = intent.value;
      else if (Array.isArray(holder)) holder.splice(Number(key), 1);
      else delete holder[key];
      break;
    }
    case 'add-step':
      insertSteps(routine, [newStep(routine, intent.step, intent.dependsOn ?? [])]);
      break;
    case 'insert-step': {
      const created = newStep(routine, intent.step, [intent.from]);
      const listed = listedBy(step(intent.to));
      const index = listed.includes(intent.from) ? listed.indexOf(intent.from) : listed.length;
      setListed(routine, step(intent.to), listed.toSpliced(index, 1, intent.step.id));
      insertSteps(routine, [created], intent.from);
      break;
    }
    case 'connect':
      setListed(routine, step(intent.to), [...listedBy(step(intent.to)), intent.from]);
      break;
    case 'disconnect':
      unlist(routine, step(intent.to), (id) => id === intent.from);
      break;
    case 'delete-steps':
      routine['steps' in routine ? 'steps' : 'workflow'] = stepsOf(routine).filter(
        (other) => !intent.ids.includes(idOf(other)),
      );
      for (const other of stepsOf(routine)) unlist(routine, other, (id) => intent.ids.includes(id));
      break;
    case 'duplicate-steps': {
      const originals = stepsOf(routine).filter((other) => intent.ids.includes(idOf(other)));
      insertSteps(routine, withNewIds(structuredClone(originals)), originals.map(idOf).at(-1));
      break;
    }
    case 'paste-steps': {
      const words = spellings(routine);
      const spell = (key: string) =>
        ['step', 'name'].includes(key) ? words.id : ['depends_on', 'requires'].includes(key) ? words.list : key;
      const pasted = objectsIn(plainOf(intent.yaml)).map((copy) =>
        Object.fromEntries(Object.entries(copy).map(([key, value]) => [spell(key), value])),
      );
      insertSteps(routine, withNewIds(pasted));
      const known = stepsOf(routine).map(idOf);
      for (const copy of pasted) unlist(routine, copy, (id) => !known.includes(id));
      break;
    }
    case 'rename-step':
      renameIds(stepsOf(routine), new Map([[intent.from, intent.to]]));
      renameEverywhere(routine, STEP_READ, new Map([[intent.from, intent.to]]));
      break;
    case 'rename-input':
      renameEverywhere(routine, INPUT_READ, new Map([[intent.from, intent.to]]));
      for (const { inputs } of [...objectsIn(routine.triggers), ...objectsIn([routine.schedule ?? null])]) {
        if (!isJsonObject(inputs) || !(intent.from in inputs)) continue;
        inputs[intent.to] = inputs[intent.from] as Json;
        delete inputs[intent.from];
      }
      return intended(
        routine,
        { type: 'rename-key', owner: 'routine', path: ['inputs', intent.from], to: intent.to },
        [],
      );
    case 'rename-agent':
      for (const agent of agentsOf(routine)) renameValues(agent, ['name', 'subagents'], intent);
      for (const caller of stepsOf(routine)) {
        if (caller.agent === 'team') renameValues(caller.inputs, ['lead', 'members'], intent);
        renameValues(caller, caller.agent === '{{ item }}' ? ['for_each'] : ['agent'], intent);
        const heal = caller.heal as { repair?: string } | undefined;
        if (heal?.repair === intent.from) heal.repair = intent.to;
      }
      break;
    case 'add-agent':
      routine.agents = [...agentsOf(routine), intent.agent];
      break;
    case 'delete-agent':
      routine.agents = agentsOf(routine).filter(({ name }) => name !== intent.name);
      if (routine.agents.length === 0) delete routine.agents;
      break;
    case 'batch':
      return intent.intents.reduce((value, single) => intended(value, single, added), routine);
  }
  return routine;
}
