import type { RoutineAgent } from '@/lib/routine/model';
import type { Agent } from '@/server/engine/agent';

/** Calling it again finds the same child run, whose own steps know what is safe to repeat. */
export const routineAgent: Agent<RoutineAgent> = {
  safety: () => 'repeatable',
  call: ({ agent, inputs }, context) => context.runChild(agent, inputs),
};
