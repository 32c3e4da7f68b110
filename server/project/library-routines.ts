import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { LIBRARY_ROUTINES } from '@/lib/routine/library-routines';
import { checkRoutineText, type RoutineFile } from './routine-text';

let checked: Map<string, RoutineFile> | undefined;

export function libraryRoutines(): ReadonlyMap<string, RoutineFile> {
  checked ??= new Map(
    Object.entries(LIBRARY_ROUTINES).map(([name, source]) => {
      const file = checkRoutineText({ context: { agents: new Map() } }, `${name}.yaml`, source);
      const asAgent = file.asAgent && { ...file.asAgent, source: LIBRARY_SOURCE };
      return [name, { ...file, file: LIBRARY_SOURCE, asAgent }];
    }),
  );
  return checked;
}
