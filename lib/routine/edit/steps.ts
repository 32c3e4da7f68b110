import { LIMITS } from '@/lib/limits';
import { formatNumber } from '@/lib/words';
import { nodeOf, scalarOf } from '@/lib/yaml/edit/change';
import type { YamlMap, YamlNode } from '@/lib/yaml/tree';
import { dependenciesOf, namesStep, refuseCycle, withDependencies, withoutDependencies } from './edges';
import { refuseInexact } from './fields';
import { stepIdProblem } from './ids';
import type { NewStep } from './intent';
import { changeOwner, idOf, membersIn, Refusal, requireOwner, stepIds, stepSpelling, withMembers } from './outline';
import { refuse } from './rename';

/** Puts steps after the step `after`, or last. */
export function withSteps(root: YamlMap, added: YamlNode[], after?: string): YamlMap {
  const steps = membersIn(root, 'workflow');
  if (steps.length + added.length > LIMITS.steps) {
    throw new Refusal(`This would pass the limit of ${formatNumber(LIMITS.steps)} steps. Split the routine.`);
  }
  const index = after === undefined ? steps.length : steps.indexOf(requireOwner(root, { step: after })) + 1;
  return withMembers(root, 'workflow', steps.toSpliced(index, 0, ...added));
}

export function addStep(
  root: YamlMap,
  { id, agent, inputs = {} }: NewStep,
  dependsOn: string[],
  after?: string,
): YamlMap {
  refuse(stepIdProblem(id, stepIds(root)));
  refuseInexact(inputs);
  for (const step of dependsOn) requireOwner(root, { step });
  const step = nodeOf({
    [stepSpelling(root, 'step')]: id,
    agent,
    ...(dependsOn.length > 0 && { [stepSpelling(root, 'depends_on')]: [...new Set(dependsOn)] }),
    ...(Object.keys(inputs).length > 0 && { inputs }),
  });
  return withSteps(root, [step], after);
}

/** The new step takes the place of `from` in what `to` lists. What `to` reads of `from` stays. */
export function insertStep(root: YamlMap, step: NewStep, from: string, to: string): YamlMap {
  const listed = dependenciesOf(requireOwner(root, { step: to }));
  const index = listed.findIndex((node) => namesStep(node, from));
  const grown = addStep(root, step, [from], from);
  if (index < 0) refuseCycle(root, from, to);
  const items = listed.toSpliced(index < 0 ? listed.length : index, 1, scalarOf(step.id, listed[index]?.range));
  return changeOwner(grown, { step: to }, (old) => withDependencies(root, old, items));
}

/** Templates that read a deleted step stay, for the checker to point at: only their author knows what should go there. */
export function deleteSteps(root: YamlMap, ids: string[]): YamlMap {
  const deleted = new Set<YamlNode>(stepsNamed(root, ids));
  if (deleted.size === 0) return root;
  const left = membersIn(root, 'workflow').filter((step) => !deleted.has(step));
  const gone = new Set(ids);
  for (const step of left) gone.delete(idOf(step) ?? '');
  const cleaned = left.map((step) => withoutDependencies(root, step, (id) => gone.has(id)));
  return withMembers(root, 'workflow', cleaned);
}

/** In the order of the file. */
export function stepsNamed(root: YamlMap, ids: string[]): YamlNode[] {
  const missing = new Set<string | undefined>(ids);
  const steps = membersIn(root, 'workflow').filter((step) => missing.delete(idOf(step)));
  for (const id of missing) throw new Refusal(`There is no step "${id}".`);
  return steps;
}
