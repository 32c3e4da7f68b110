import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { keysFor } from '@/lib/routine-tests/paths';
import { sampleStandIn } from '@/lib/routine-tests/stand-in-output';
import { isParent } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';
import { type Detail, type Family, type Take, takesOf } from './recording';

/** A field that nothing reads is kept up to this length, since it tells a reader what happened. */
const MAX_UNREAD_LENGTH = 200;
const USUAL: JsonObject = { exit_code: 0, stdout: '', stderr: '', comment: '', values: {} };
const STOPPED = { error: { type: 'human.cancelled', message: 'The run went no further.' } };

/** A test's `steps`: what each call of a run gave. */
export function standInsOf(family: Family, detail: Detail): JsonObject {
  const groups = new Map<string, [path: string, standIn: Json][]>();
  for (const [prefix, state] of family) {
    for (const [id, step] of state.steps) {
      const path = prefix + id;
      const turns = family.has(`${path}/`) ? [] : turnsOf(state, step, detail);
      if (turns.length === 0) continue;
      const key = keysFor(path).at(-1) as string;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push([path, turns.length === 1 ? (turns[0] as Json) : turns]);
    }
  }
  // Elements that all gave the same share one stand-in.
  const entries = [...groups].flatMap(([key, members]): [string, Json][] => {
    const [, first = null] = members[0] ?? [];
    const text = JSON.stringify(first);
    const isShared = !Array.isArray(first) && members.every(([, each]) => JSON.stringify(each) === text);
    return isShared ? [[key, first]] : members;
  });
  return Object.fromEntries(entries);
}

function turnsOf(state: RunState, step: StepState, detail: Detail): JsonObject[] {
  const { agent, always, dependencies } = step.definition;
  if (agent === 'set' || agent === 'filter' || step.elements) return [];
  if (['succeeded', 'failed', 'skipped', 'blocked', 'needs_review'].includes(step.status))
    return takesOf(step, detail).map((take) => turnOf(state, step, take));
  const isReached = always || dependencies.every((each) => state.steps.get(each.step)?.status === 'succeeded');
  return isReached && !isParent(step.definition) ? [STOPPED] : [];
}

function turnOf({ routine }: RunState, step: StepState, take: Take): JsonObject {
  const { agent } = step.definition;
  const { decided, failedCheck, misfit, errorType } = take;
  if (decided) return decided === 'skip' ? { skip: true } : { supply: take.output ?? null };
  if (take.failure?.type === 'human.rejected') return { approve: false };

  const failure = misfit ?? take.failure;
  const output = misfit ? undefined : trimmed(step, take);
  // A test works the error out of a command's exit code or an answer's status, as a run does.
  const isTold =
    isJsonObject(output) && (agent === 'shell' ? output.exit_code : agent === 'http' && Number(output.status) >= 400);
  const type = failure?.type ?? errorType;
  const repairer = take.repairer === undefined ? undefined : routine.agents[take.repairer];
  return {
    ...(agent === 'approval' && !failure && { approve: true }),
    ...(output !== undefined && { output }),
    ...(failure && (failure.type || !isTold) && { error: { ...(type && { type }), message: failure.message } }),
    ...(failedCheck && { check: false }),
    ...(repairer && { repair: sampleStandIn(repairer, {}) }),
  };
}

/** Without a built-in's usual values, and without the bulk that nothing reads. */
function trimmed({ definition: { agent, readFields } }: StepState, { output, failure }: Take): Json | undefined {
  if (!['shell', 'http', 'approval'].includes(agent) || !isJsonObject(output)) return output;
  const kept = Object.entries(output).filter(([key, value]) => {
    const text = JSON.stringify(value);
    if (text === JSON.stringify(USUAL[key])) return false;
    if (readFields === 'all' || readFields.includes(key) || key === 'json' || agent === 'approval') return true;
    return key !== 'headers' && (failure !== undefined || text.length <= MAX_UNREAD_LENGTH);
  });
  return Object.fromEntries(kept);
}
