import type { BuiltInName } from '@/lib/routine/model';
import type { Agent, AgentLookup } from '@/server/engine/agent';
import { approvalAgent } from './built-in/approval';
import { emitAgent } from './built-in/emit';
import { filterAgent } from './built-in/filter';
import { httpAgent } from './built-in/http';
import { setAgent } from './built-in/set';
import { shellAgent } from './built-in/shell';
import { waitAgent } from './built-in/wait';
import { modelAgent } from './model/agent';
import { teamAgent } from './model/team/agent';
import { programAgent } from './program';
import { routineAgent } from './routine';

const AGENTS: Record<BuiltInName | 'program' | 'model' | 'routine', Agent> = {
  set: setAgent,
  filter: filterAgent,
  shell: shellAgent,
  http: httpAgent,
  approval: approvalAgent,
  team: teamAgent,
  wait: waitAgent,
  emit: emitAgent,
  program: programAgent,
  model: modelAgent,
  routine: routineAgent,
};

export const findAgent: AgentLookup = (definition) =>
  AGENTS[definition.kind === 'built-in' ? definition.name : definition.kind];
