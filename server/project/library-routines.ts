import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { checkRoutineText, type RoutineFile } from './routine-text';

// The routines that every project can call. An agent or a routine of the same name takes the place of one.

const SOURCES = {
  'filter-python': `description: Keeps the repositories whose language is Python.
inputs:
  repos:
    type: array
    description: Repositories, as GitHub's API lists them.
    items: { type: object }
workflow:
  - step: keep
    agent: filter
    inputs:
      items: "{{ inputs.repos }}"
      where: item.language == "Python"
outputs: "{{ workflow.keep.output }}"
`,
};

let checked: Map<string, RoutineFile> | undefined;

export function libraryRoutines(): ReadonlyMap<string, RoutineFile> {
  checked ??= new Map(
    Object.entries(SOURCES).map(([name, source]) => {
      const file = checkRoutineText({ context: { agents: new Map() } }, `${name}.yaml`, source);
      const asAgent = file.asAgent && { ...file.asAgent, source: LIBRARY_SOURCE };
      return [name, { ...file, file: LIBRARY_SOURCE, asAgent }];
    }),
  );
  return checked;
}
