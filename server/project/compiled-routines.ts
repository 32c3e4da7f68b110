import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { LIBRARY_ROUTINES } from '@/lib/routine/library/routines';
import { checkRoutineText, type RoutineFile } from './routine-text';

/** The build puts the result in the place of this file, so that no command spends its start on checking them. */
export function load(): RoutineFile[] {
  return Object.entries(LIBRARY_ROUTINES).map(([name, source]) => {
    const file = checkRoutineText({ context: { agents: new Map() } }, `${name}.yaml`, source);
    const asAgent = file.asAgent && { ...file.asAgent, source: LIBRARY_SOURCE };
    return { ...file, file: LIBRARY_SOURCE, asAgent };
  });
}
