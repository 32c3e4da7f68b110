import { createContext } from 'react';
import { toast } from 'sonner';
import type { Point } from '@/components/graph/geometry';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { freeId } from '@/lib/routine/edit/ids';
import type { Intent } from '@/lib/routine/edit/intent';
import type { AgentDefinition } from '@/lib/routine/model';
import type { DocumentState, RoutineDocument } from '../document/state';

export interface Link {
  from: string;
  to: string;
}

/** Where a new step goes: on an edge, or after some steps, and perhaps at a point of the canvas. */
export interface Destination {
  on?: Link;
  after?: string[];
  at?: Point;
}

/** What the canvas is asking the person. */
export type Question =
  | { type: 'add'; destination: Destination }
  | { type: 'find' }
  | { type: 'connect' | 'disconnect' | 'insert' | 'rename'; step: string };

/** Lets an edge ask. The function keeps its identity, so no edge renders again for it. */
export const AskContext = createContext<(question: Question) => void>(() => undefined);

/** Applies a gesture, or says why not. */
export function attempt(document: RoutineDocument, intent: Intent): boolean {
  const refusal = document.apply(intent);
  if (refusal === undefined) toast.dismiss('refusal');
  else toast.error(refusal, { id: 'refusal' });
  return refusal === undefined;
}

/** Each name once, as a step would resolve it: the routine's own, then the built-ins, then the project's. */
export function agentsOf({ good, context }: Pick<DocumentState, 'good' | 'context'>): AgentDefinition[] {
  const own = good?.analysis.draft.agents.map(({ definition }) => definition) ?? [];
  // A routine cannot call itself.
  const shared = [...context.agents.values()].filter(
    ({ kind, source }) => kind !== 'routine' || source !== context.file,
  );
  const all = [...own, ...Object.values(BUILT_IN_AGENTS), ...shared];
  return all.filter((agent, index) => all.findIndex(({ name }) => name === agent.name) === index);
}

/** An agent that does not exist yet is declared with the step, as a model. Returns the step's id, unless refused. */
export function addStep(document: RoutineDocument, agent: string, { on, after }: Destination): string | undefined {
  const state = document.getState();
  const step = { id: freeId(agent, state.good?.analysis.graph.byId.keys() ?? []), agent };
  const adding: Intent = on ? { type: 'insert-step', step, ...on } : { type: 'add-step', step, dependsOn: after };
  const exists = agentsOf(state).some(({ name }) => name === agent);
  const intents: Intent[] = exists ? [adding] : [{ type: 'add-agent', agent: { name: agent } }, adding];
  return attempt(document, { type: 'batch', intents }) ? step.id : undefined;
}

export function selectSteps(document: RoutineDocument, steps: string[]): void {
  document.select({ steps, from: 'canvas' });
}
