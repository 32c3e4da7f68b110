import { LIMITS } from '@/lib/limits';
import type { Report } from '@/lib/report';
import type { RoutineAgent } from '@/lib/routine/model';
import type { YamlScalar } from '@/lib/yaml/tree';

/** For each routine that can be called by its name, the routines that it calls. Those with errors are here too. */
export type RoutineCalls = ReadonlyMap<string, readonly string[]>;

/** Reports what keeps the routine `caller` from calling another. `agent` is absent when that one has errors. */
export function checkRoutineCall(
  report: Report,
  caller: string,
  { text: name, range }: Pick<YamlScalar, 'text' | 'range'>,
  agent: RoutineAgent | undefined,
  calls: RoutineCalls,
): void {
  const loop = calls.has(caller) && pathsFrom(calls, name).get(caller);
  if (loop) {
    const message = `Routines cannot call each other in a circle: ${[caller, ...loop].join(' → ')}. To do something again, use "repeat".`;
    report.error('cycle', range, message);
  } else if (!agent && [...pathsFrom(calls, name).values()].some((path) => path.length > LIMITS.childDepth)) {
    report.error('limit', range, tooDeep(name, `over ${LIMITS.childDepth}`));
  } else if (!agent) {
    report.error('unknown-agent', range, `The routine "${name}" cannot be called until its own errors are mended.`);
  } else if (agent.depth > LIMITS.childDepth) {
    report.error('limit', range, tooDeep(name, String(agent.depth)));
  }
}

function tooDeep(name: string, depth: string): string {
  return `Calling "${name}" makes child runs ${depth} deep, past the limit of ${LIMITS.childDepth}. Fold one of the routines into its caller.`;
}

/** The shortest chain of calls to each routine that is reached, with both of its ends. */
function pathsFrom(calls: RoutineCalls, from: string): Map<string, string[]> {
  const paths = new Map([[from, [from]]]);
  // A map's iterator also visits what is added on the way.
  for (const [name, path] of paths) {
    for (const next of calls.get(name) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return paths;
}
