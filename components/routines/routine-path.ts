import { agentPath } from '@/components/agents/agent-path';
import { routineOfStepTrial } from '@/lib/replay/step-trial';
import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { triedAgent } from '@/lib/routine/trial/name';

/** A run that tried an agent has no routine, so it leads to the agent. */
export function routinePath(name: string): string {
  const agent = triedAgent(name);
  const routine = routineOfStepTrial(name) ?? name;
  return agent === undefined ? `/routines/${encodeURIComponent(routine)}` : agentPath({ name: agent });
}

/** Where a routine that is called as an agent is shown. A bundled one has no file for the designer to open. */
export function routineAgentPath(agent: { name: string; source: string }): string {
  return agent.source === LIBRARY_SOURCE ? agentPath(agent) : routinePath(agent.name);
}
