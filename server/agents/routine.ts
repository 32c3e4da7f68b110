import type { Agent } from '@/server/engine/agent';

export const routineAgent: Agent = {
  safety: () => 'repeatable',
  call: () => ({ failure: { type: 'code.internal', message: 'This process runs no child runs.' } }),
};
