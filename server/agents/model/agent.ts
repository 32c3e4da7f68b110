import type { ModelAgent } from '@/lib/routine/model';
import type { Agent } from '@/server/engine/agent';
import { nextModel } from './rungs';

export const modelAgent: Agent<ModelAgent> = {
  // A call that was cut off goes on from its stored turns, and a tool that is unsafe to repeat guards itself.
  safety: () => 'repeatable',
  nextModel,
  async call({ agent, inputs }, context) {
    // The SDK and the tools are slow to load, and most runs need neither.
    const { converse } = await import('./converse');
    return converse(agent, inputs, context);
  },
};
