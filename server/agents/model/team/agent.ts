import { ownValue } from '@/lib/json';
import type { ModelAgent } from '@/lib/routine/model';
import { DEFAULT_TEAM_SIZE, sizeProblem } from '@/lib/team/contract';
import type { Agent } from '@/server/engine/agent';

type Inputs = { goal: string; lead: string; members: string[]; max_size?: number };

export const teamAgent: Agent = {
  // Like a model agent, it goes on from what it has stored.
  safety: () => 'repeatable',
  async call({ inputs }, context) {
    const { goal, lead, members, max_size: maxSize = Math.max(DEFAULT_TEAM_SIZE, members.length) } = inputs as Inputs;
    const find = (name: string) => ownValue(context.agents, name) as ModelAgent;
    // The checker has seen to both, but a person can edit the inputs of a failed step.
    const stranger = [lead, ...members].find((name) => find(name)?.kind !== 'model');
    const message =
      stranger === undefined
        ? sizeProblem(members.length, maxSize)
        : `This run has no model agent "${stranger}". Name it in the routine, and start a new run.`;
    if (message) return { failure: { type: 'contract.input', message, effect: 'none' } };

    const { Team } = await import('./team');
    return new Team({ goal, lead: find(lead), members: members.map(find), maxSize }, context).run();
  },
};
