import type { Report } from '@/lib/report';
import type { AgentDefinition, Routine, Step } from '@/lib/routine/model';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { fileStepId, isParent, parseElementId } from '@/lib/run/elements';
import type { YamlScalar } from '@/lib/yaml/tree';
import type { Subject } from './model';

// A path names a step from the tested routine down: `build`, `fetch[2]`, `release/build`.

export interface FoundStep {
  step: Step;
  routine: Routine;
  /** Absent where `agent` is a template. */
  agent?: AgentDefinition;
}

const stepsById = new WeakMap<Routine, Map<string, Step>>();

function stepsOf(routine: Routine): Map<string, Step> {
  const steps = stepsById.get(routine) ?? new Map(routine.steps.map((step) => [step.id, step]));
  stepsById.set(routine, steps);
  return steps;
}

/** Reports why a path names no step. With `isExact`, it must lead through one element of each `for_each`. */
export function findStep(report: Report, subject: Subject, key: YamlScalar, isExact = false): FoundStep | undefined {
  const refuse = (message: string): undefined => void report.error('unknown-step', key.range, message);
  let routines = subject.routine ? [subject.routine] : [];
  let found: FoundStep | undefined;
  const parts = key.text.split('/');
  for (const [depth, part] of parts.entries()) {
    const id = fileStepId(part);
    const routine = routines.find((each) => stepsOf(each).has(id)) ?? routines[0];
    if (!routine) return found && refuse(`"${found.step.id}" calls no routine, so it has no step "${id}".`);
    const step = stepsOf(routine).get(id);
    if (!step) {
      const repaired = routine.steps.find(({ heal }) => (heal || undefined)?.repair === id);
      if (repaired)
        return refuse(
          `"${id}" is no step. It repairs "${repaired.id}", so give that step's failure "repair: { output: … }".`,
        );
      const meant = routine.steps.find(({ agent }) => agent === id)?.id;
      const name = { word: id, range: key.range, candidates: stepsOf(routine).keys(), meant };
      return void reportUnknown(report, 'unknown-step', `"${routine.name}" has no step "${id}".`, name);
    }
    const indexes = part.slice(id.length);
    if (!/^(\[(0|[1-9]\d*)\])*$/.test(indexes)) return refuse(`Write an element as ${id}[0], counting from 0.`);
    const [given, levels] = [indexes.split('[').length - 1, [step.forEach, step.repeat].filter(Boolean).length];
    if (given > levels) {
      const kept = parseElementId(part)?.parent;
      return refuse(`"${kept}" has no ${isParent(step) ? 'further ' : ''}elements or rounds. Write "${kept}".`);
    }
    if (isExact && given < levels && depth < parts.length - 1)
      return refuse(`"${id}" calls its routine more than once. Say which call, as in ${part}[0]/${parts[depth + 1]}.`);
    const agents = (step.forEach?.agents ?? [{ name: step.agent }]).map(({ name }) => routine.agents[name]);
    found = { step, routine, agent: step.forEach?.agents ? undefined : agents[0] };
    routines = agents.flatMap((agent) => (agent?.kind === 'routine' && subject.findRoutine(agent.name)) || []);
  }
  return found;
}

/** The keys that can stand for a path, the most exact first: `a[1]/b[2]`, `a[1]/b`, `a/b[2]`, `a/b`. */
export function keysFor(path: string): string[] {
  const widened = (id: string): string[] => {
    const parent = parseElementId(id)?.parent;
    return parent === undefined ? [id] : [id, ...widened(parent)];
  };
  return path
    .split('/')
    .map(widened)
    .reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => `${head}/${tail}`)));
}

/** What the paths of its run start with, and its id in that run. */
export function splitPath(path: string): [prefix: string, id: string] {
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut), path.slice(cut)];
}
