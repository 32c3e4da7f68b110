import { retiredWith } from './element-changes';
import { fileStepId, parseElementId } from './elements';
import { withDescendants } from './graph';
import { type RunState, stepOf } from './state';

/** The steps that start afresh with `roots`: for an element the steps above it, and for all their descendants. */
export function reopenedFrom(state: RunState, roots: string[]): string[] {
  const tops = [...new Set(roots.map(fileStepId))];
  const descendants = withDescendants(
    state.graph,
    tops.flatMap((id) => state.graph.get(id) ?? []),
  );
  // A step that starts over makes its elements anew, so naming one of them adds nothing.
  const whole = new Set([...roots, ...descendants]);
  const reopened = new Set<string>();
  for (const root of roots) {
    const above = ancestorsOf(root);
    if (!above.some((id) => whole.has(id))) for (const id of [...above, root]) reopened.add(id);
  }
  for (const { definition } of retiredWith(state, [...reopened])) reopened.delete(definition.id);
  return [...new Set([...reopened, ...descendants])];
}

/** Those of `ids` whose work still holds: they lack only their stored artifacts, and nothing before them runs again. */
export function finishedAmong(state: RunState, ids: string[]): string[] {
  return ids.filter((id) => {
    const { isUnstored, definition } = stepOf(state, id);
    return isUnstored && !definition.dependencies.some(({ step }) => ids.includes(step));
  });
}

/** `ids`, and the elements that are given up with them. */
export function touchedBy(state: RunState, ids: string[]): string[] {
  return [...ids, ...retiredWith(state, ids).map(({ definition }) => definition.id)];
}

/** From the top down, so that a parent's status follows from its elements once they are reopened too. */
function ancestorsOf(id: string): string[] {
  const parent = parseElementId(id)?.parent;
  return parent === undefined ? [] : [...ancestorsOf(parent), parent];
}
