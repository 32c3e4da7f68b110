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
  const loop = calls.has(caller) && pathBetween(calls, name, caller);
  if (loop) {
    const message = `Routines cannot call each other in a circle: ${[caller, ...loop].join(' → ')}. To do something again, use "repeat".`;
    report.error('cycle', range, message);
  } else if (!agent) {
    report.error('unknown-agent', range, `The routine "${name}" cannot be called until its own errors are mended.`);
  } else if (agent.depth > LIMITS.childDepth) {
    const message = `Calling "${name}" makes child runs ${agent.depth} deep, past the limit of ${LIMITS.childDepth}. Fold one of the routines into its caller.`;
    report.error('limit', range, message);
  }
}

/** The shortest chain of calls, with both of its ends. */
function pathBetween(calls: RoutineCalls, from: string, to: string): string[] | undefined {
  const paths = new Map([[from, [from]]]);
  // A map's iterator also visits what is added on the way.
  for (const [name, path] of paths) {
    if (name === to) return path;
    for (const next of calls.get(name) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return undefined;
}
