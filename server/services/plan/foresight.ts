import type { ArtifactDefinition } from '@/lib/artifacts/artifact';
import { isJsonObject, type Json, type JsonObject, textOf } from '@/lib/json';
import { judge, withKnownParts } from '@/lib/plan/templates';
import { joinCauses, secretCause, type Unknowns } from '@/lib/plan/unknowns';
import { joinPath } from '@/lib/routine/contract';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { Step } from '@/lib/routine/model';
import { prepareCall } from '@/lib/routine/step-inputs';
import { renderOptional, renderValue } from '@/lib/template/render';
import { scopeOfStep } from '@/server/engine/elements';
import { type Foresight, scopeWith } from '@/server/engine/run-context';
import type { Knowledge } from './knowledge';

/** Gives a run marks for all that a plan cannot know, and the means to go on past them. */
export function lendForesight(
  knowledge: Knowledge,
  setSecrets: ReadonlySet<string>,
  countElements: (count: number) => void,
): void {
  const { run, unknowns } = knowledge;
  const { routine } = knowledge.snapshot;
  // A required secret that is missing is reported once, and not by each step that reads it.
  const secrets = routine.secrets.filter((name) => setSecrets.has(name) || !routine.optionalSecrets?.includes(name));
  const ofTheRun = unknowns.mark(['the run']);
  Object.assign(run.scope.names, {
    secrets: Object.fromEntries(secrets.map((name) => [name, unknowns.mark([secretCause(name)])])),
    run: { id: ofTheRun, url: ofTheRun, started_at: ofTheRun },
    artifacts: Object.fromEntries([
      ...(routine.artifacts?.pins ?? []).map((pin) => [pin, unknowns.mark(['an earlier run'])]),
      ...(routine.artifacts?.definitions ?? []).map((each) => [each.name, viewOfArtifact(knowledge, each)]),
    ]),
  });
  run.scope.foresight = {
    knownParts: (template, scope) => withKnownParts(template, knowledge.readerOf(scope), unknowns),
    mayHold: (condition, scope) => judge(condition, knowledge.readerOf(scope), scope) !== false,
  };
  run.foresight = {
    prepareCall: leniently(unknowns),
    sampleElements(step) {
      const list = step.forEach && renderOptional(step.forEach.list, run.scope);
      countElements(Array.isArray(list) ? list.length : 1);
      return samplesFor(knowledge, step, list);
    },
  };
}

/** Its address can be known, once the steps that it reads have ended. Its content cannot. */
function viewOfArtifact({ run, unknowns, prefix }: Knowledge, definition: ArtifactDefinition): object {
  const { name, type, templates, producer } = definition;
  const content = unknowns.mark([producer === undefined ? `the artifact ${name}` : prefix + producer]);
  const at = (template: string | undefined) => template && textOf(renderValue(template, run.scope) ?? '');
  return {
    ...{ name, type, value: content, sha256: content, size: content, mime_type: content },
    previous: unknowns.mark(['an earlier run']),
    get path() {
      return at(templates.path) ?? (type === 'memory' ? undefined : content);
    },
    get bucket() {
      return at(templates.bucket);
    },
    get key() {
      return at(templates.key);
    },
    get url() {
      return templates.bucket && `s3://${at(templates.bucket)}/${at(templates.key)}`;
    },
  };
}

/** The contract holds for what is known. Nothing is delayed, since nothing is called. */
function leniently(unknowns: Unknowns): Foresight['prepareCall'] {
  return (agent, inputs) => {
    const prepared = prepareCall(agent, inputs);
    const atOnce = { ok: true as const, delaySeconds: 0, jitterSeconds: 0 };
    if (prepared.ok) return { ...atOnce, value: prepared.value };
    if (unknowns.causesIn(inputs).length === 0) return prepared;
    const known = new Set(knownPaths(inputs, '', unknowns));
    const certain = prepared.problems?.filter(({ path }) => known.has(path));
    if (certain?.length) return { ok: false, message: certain.map(({ message }) => message).join(' ') };
    const own = Object.entries(inputs).filter(([name]) => !Object.hasOwn(ENGINE_INPUTS, name));
    return { ...atOnce, value: Object.fromEntries(own) };
  };
}

function knownPaths(value: Json, path: string, unknowns: Unknowns): string[] {
  const parts = Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  const below = parts.flatMap(([key, part]) => knownPaths(part, joinPath(path, key), unknowns));
  return unknowns.causesIn(value).length > 0 ? below : [path, ...below];
}

/** One element stands for all, or one for each agent that an element may name. */
function samplesFor(
  knowledge: Knowledge,
  { id, agent, forEach }: Step,
  list: Json | undefined,
): ReturnType<Foresight['sampleElements']> {
  const { run, unknowns } = knowledge;
  const nameOf = (item: Json, index: number) => renderOptional(agent, scopeWith(run.scope, { item, index }));
  const causes = unknowns.isMark(list)
    ? unknowns.causesIn(list)
    : joinCauses(unknowns.causesIn(forEach?.agents && Array.isArray(list) && list.map(nameOf)));
  if (causes.length === 0) return undefined;
  const item = unknowns.distinctMark(causes);
  knowledge.unknownLists.set(id, causes);
  knowledge.sampleItems.add(item);
  const agents = forEach?.agents?.map(({ name }) => name);
  return { items: agents?.map(() => item) ?? [item], agents };
}

/** What a `filter` gives depends on these. */
export function causesOfFilter(knowledge: Knowledge, { items, where }: JsonObject, step: string): string[] {
  const scope = scopeWith(scopeOfStep(knowledge.run, step), { item: null, index: 0 });
  return joinCauses([...knowledge.unknowns.causesIn(items), ...knowledge.causesOf(String(where), scope)]);
}
