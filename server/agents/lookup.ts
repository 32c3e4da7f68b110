import type { BuiltInName } from '@/lib/routine/model';
import type { Agent, AgentLookup } from '@/server/engine/agent';
import { approvalAgent } from './built-in/approval';
import { filterAgent } from './built-in/filter';
import { httpAgent } from './built-in/http';
import { setAgent } from './built-in/set';
import { shellAgent } from './built-in/shell';
import { modelAgent } from './model/agent';
import { programAgent } from './program';
import { routineAgent } from './routine';

const AGENTS: Record<BuiltInName | 'program' | 'model' | 'routine', Agent> = {
  set: setAgent,
  filter: filterAgent,
  shell: shellAgent,
  http: httpAgent,
  approval: approvalAgent,
  program: programAgent,
  model: modelAgent,
  routine: routineAgent,
};

export const findAgent: AgentLookup = (definition) =>
  AGENTS[definition.kind === 'built-in' ? definition.name : definition.kind];
