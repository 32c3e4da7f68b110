import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { copySteps } from '@/lib/routine/edit/copy';
import type { Intent, Owner, Path } from '@/lib/routine/edit/intent';
import { agentsOf, idOf, linkedByArtifacts, listedBy, plainOf, readBy, stepsOf, waitsFor } from './oracle';

export interface Gesture {
  intent: Intent;
  /** What takes it back, byte for byte, given the ids that it added. */
  undo?: (added: string[]) => Intent;
  /** It is not valid, and this is the reason. */
  refusal?: RegExp;
  /** How many maps and lists a removal leaves empty and takes along. */
  emptied?: number;
}

const sizeOf = (value: Json | undefined): number =>
  typeof value === 'object' && value ? Object.keys(value).length : 0;
const deleteAdded = (ids: string[]): Intent => ({ type: 'delete-steps', ids });

function unused(base: string, text: string): string {
  return text.includes(base) ? unused(`${base}x`, text) : base;
}

/** Every edit that applies to a routine, with each of `values` wherever a value is set. */
export function gesturesFor(text: string, values: Json[]): Gesture[] {
  const routine = plainOf(text);
  const fresh = unused('fresh', text);
  const steps = stepsOf(routine);
  const owners: [Owner, JsonObject][] = [
    ['routine', routine],
    ...steps.map((step): [Owner, JsonObject] => [{ step: idOf(step) }, step]),
    ...agentsOf(routine).map((agent): [Owner, JsonObject] => [{ agent: String(agent.name) }, agent]),
  ];
  return [
    ...owners.flatMap(([owner, map]) => fieldGestures(owner, map, [], fresh, values)),
    ...stepGestures(text, routine, fresh, values),
    ...edgeGestures(routine, fresh),
    ...nameGestures(routine, fresh),
  ];
}

const STRUCTURE = ['workflow', 'steps', 'agents', 'step', 'name', 'agent', 'depends_on', 'requires'];

function fieldGestures(owner: Owner, holder: JsonObject | Json[], at: Path, fresh: string, values: Json[]): Gesture[] {
  const isList = Array.isArray(holder);
  const path = [...at, isList ? holder.length : at.length === 0 ? `x-${fresh}` : fresh];
  const undo = sizeOf(holder) > 0 ? (): Intent => ({ type: 'remove', owner, path }) : undefined;
  const gestures: Gesture[] = values.map((value) => ({ intent: { type: 'set', owner, path, value }, undo }));
  for (const [word, member] of Object.entries(holder)) {
    if (at.length === 0 && STRUCTURE.includes(word)) continue;
    const path = [...at, isList ? Number(word) : word];
    gestures.push(...values.map((value): Gesture => ({ intent: { type: 'set', owner, path, value } })));
    if (typeof member === 'string') {
      gestures.push({ intent: { type: 'set', owner, path, value: member.replace(/\S*/, '$& and more') } });
    }
    // Which emptied holders go depends on the language, and has examples of its own.
    if (sizeOf(holder) > 1) gestures.push({ intent: { type: 'remove', owner, path } });
    else if (at.join() === 'inputs' || at.join() === 'outputs')
      gestures.push({ intent: { type: 'remove', owner, path }, emptied: 1 });
    if (!isList && at.length > 0) {
      const back: Intent = { type: 'rename-key', owner, path: [...at, fresh], to: word };
      gestures.push({
        intent: { type: 'rename-key', owner, path, to: fresh },
        undo: /^[a-z_]{4,}$/.test(word) ? () => back : undefined,
      });
    }
    if (typeof member === 'object' && member) gestures.push(...fieldGestures(owner, member, path, fresh, values));
  }
  return gestures;
}

function stepGestures(text: string, routine: JsonObject, fresh: string, values: Json[]): Gesture[] {
  const ids = stepsOf(routine).map(idOf);
  const undo = ids.length > 0 ? deleteAdded : undefined;
  const groups = [...ids.map((id) => [id]), ...(ids.length > 1 ? [ids, ids.slice(1)] : [])];
  return [
    ...values.map(
      (value): Gesture => ({
        intent: { type: 'add-step', step: { id: fresh, agent: 'set', inputs: { value } }, dependsOn: ids.slice(0, 2) },
        undo,
      }),
    ),
    {
      intent: {
        type: 'paste-steps',
        yaml: `# Pasted\n- name: ${fresh}\n  agent: set # beside\n  requires: [${fresh}-not-here]\n`,
      },
      undo,
    },
    ...groups.flatMap((group): Gesture[] => [
      { intent: { type: 'delete-steps', ids: group } },
      { intent: { type: 'duplicate-steps', ids: group }, undo },
      { intent: { type: 'paste-steps', yaml: copySteps(text, group) }, undo },
    ]),
  ];
}

function edgeGestures(routine: JsonObject, fresh: string): Gesture[] {
  const steps = stepsOf(routine);
  return steps.flatMap((step) =>
    steps.map(idOf).flatMap((from): Gesture[] => {
      const to = idOf(step);
      const isRead = [...readBy(step), ...linkedByArtifacts(routine, step)].includes(from);
      if (waitsFor(routine, from, to)) {
        return listedBy(step).includes(from)
          ? []
          : [{ intent: { type: 'connect', from, to }, refusal: /wait for (each other|itself)/ }];
      }
      const disconnect: Intent = { type: 'disconnect', from, to };
      if (isRead || listedBy(step).includes(from)) {
        return [
          { intent: disconnect, refusal: isRead ? /reads .* of |needs the artifact / : undefined },
          { intent: { type: 'insert-step', step: { id: fresh, agent: 'set' }, from, to } },
        ];
      }
      const listed = step.depends_on === undefined ? step.requires : step.depends_on;
      const staysAsItWas = listed === undefined || sizeOf(listed) > 0;
      return [{ intent: { type: 'connect', from, to }, undo: staysAsItWas ? () => disconnect : undefined }];
    }),
  );
}

function nameGestures(routine: JsonObject, fresh: string): Gesture[] {
  const rename =
    (type: 'rename-step' | 'rename-input' | 'rename-agent') =>
    (from: string): Gesture => ({
      intent: { type, from, to: fresh },
      undo: () => ({ type, from: fresh, to: from }),
    });
  const agents = agentsOf(routine).map(({ name }) => String(name));
  const agent = { name: fresh, system_prompt: 'One.\nTwo.\n', output_schema: { type: 'object', required: ['a'] } };
  return [
    ...stepsOf(routine).map(idOf).map(rename('rename-step')),
    ...Object.keys(isJsonObject(routine.inputs) ? routine.inputs : {}).map(rename('rename-input')),
    ...agents.map(rename('rename-agent')),
    ...agents.map((name): Gesture => ({ intent: { type: 'delete-agent', name } })),
    {
      intent: { type: 'add-agent', agent },
      undo: sizeOf(routine) > 0 ? () => ({ type: 'delete-agent', name: fresh }) : undefined,
    },
  ];
}
