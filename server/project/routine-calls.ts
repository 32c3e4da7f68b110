import { isDeepStrictEqual } from 'node:util';
import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { nameOfFile } from '@/lib/routine/file-name';
import type { AgentDefinition } from '@/lib/routine/model';
import { settleNames } from './routine-names';
import { checkRoutineFile, type ProjectContext, type RoutineFile } from './routine-text';
import type { SourceFile } from './source-file';
import type { Sources } from './source-reader';

/**
 * Checks a project's routines, each after those that it calls, and gives the context in which they are agents.
 * `earlier` has the results that still hold, unless a routine that they call has changed. Those in `published` are final.
 */
export function checkRoutines(
  shared: ProjectContext,
  sources: Sources,
  earlier: (file: string) => RoutineFile | undefined,
  published?: ReadonlyMap<string, RoutineFile>,
): { context: ProjectContext; checked: Map<string, RoutineFile> } {
  const agents = new Map(shared.agents);
  const routineCalls = new Map<string, string[]>();
  const routineNames = new Set([...sources.keys()].map(nameOfFile));
  for (const name of routineNames) {
    if (shared.brokenAgents?.has(name) || !yieldsToRoutine(agents.get(name))) continue;
    agents.delete(name);
    routineCalls.set(name, []);
  }
  const context = { ...shared, agents, routineNames, routineCalls };
  const check = (file: string): RoutineFile =>
    published?.get(file) ?? checkRoutineFile(context, file, sources.get(file) as SourceFile);

  // No routine is an agent yet, so this finds who calls whom. It is final for those that call none.
  const checked = new Map([...sources.keys()].map((file) => [file, earlier(file) ?? check(file)]));
  const callable = new Map<string, string>();
  for (const { name, file, findings, calledRoutines = [] } of settleNames([...checked.values()]).listed) {
    if (!routineCalls.has(name)) continue;
    // Of two files with one name, neither can be called.
    if (!findings.some(({ code }) => code === 'duplicate-routine')) callable.set(name, file);
    routineCalls.set(name, calledRoutines);
  }

  const seen = new Set<string>();
  function settle(file: string | undefined): void {
    const first = file === undefined ? undefined : checked.get(file);
    if (!first || seen.has(first.file)) return;
    seen.add(first.file);
    const { calledRoutines = [], routine } = first;
    for (const name of calledRoutines) settle(callable.get(name));
    const isCurrent = calledRoutines.every(
      (name) => routine && isDeepStrictEqual(routine.agents[name], agents.get(name)),
    );
    const final = isCurrent ? first : check(first.file);
    checked.set(final.file, final);
    if (final.asAgent && callable.get(final.name) === final.file) agents.set(final.name, final.asAgent);
  }
  for (const file of sources.keys()) settle(file);
  return { context, checked };
}

/** A routine is often named after the agent that it calls, so an agent keeps its name. */
function yieldsToRoutine(agent: AgentDefinition | undefined): boolean {
  return !agent || (agent.kind === 'routine' && agent.source === LIBRARY_SOURCE);
}
