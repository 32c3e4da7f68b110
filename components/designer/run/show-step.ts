import { toast } from 'sonner';
import { fileStepId } from '@/lib/run/elements';
import type { RoutineDocument } from '../document/state';

/** Selects a step that a result names, in whichever view is open. */
export function showStep(document: RoutineDocument, named: string): void {
  const id = fileStepId(named);
  if (document.getState().good?.analysis.graph.byId.has(id)) document.select({ steps: [id], from: 'elsewhere' });
  else toast(`The routine has no step "${id}" now.`, { id: 'refusal' });
}
