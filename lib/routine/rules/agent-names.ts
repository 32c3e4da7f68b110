import { ownValue } from '@/lib/json';
import type { Report } from '@/lib/report';
import { BUILT_IN_AGENTS, UNSUPPORTED_BUILT_INS } from '@/lib/routine/built-ins';
import type { RoutineDraft, StepDraft } from '@/lib/routine/draft';
import { nameOfFile } from '@/lib/routine/file-name';
import type { AgentDefinition } from '@/lib/routine/model';
import { reportUnknown, reportUnsupported } from '@/lib/routine/unknown-name';
import { hasTemplate } from '@/lib/template/syntax';
import type { YamlScalar } from '@/lib/yaml/tree';
import type { AgentResolver } from './elements';
import { checkRoutineCall, type RoutineCalls } from './routine-calls';

export interface KnownAgents {
  agents: ReadonlyMap<string, AgentDefinition>;
  /** Name to file, for the agents whose files have errors. */
  brokenAgents?: ReadonlyMap<string, string>;
  routineNames?: ReadonlySet<string>;
  routineCalls?: RoutineCalls;
}

/** Gives each step its agent and its repair agent: a built-in, the routine's own, or else the project's. */
export function resolveAgents(
  report: Report,
  routine: RoutineDraft,
  known: KnownAgents & { file?: string },
): AgentResolver {
  const own = new Map<string, AgentDefinition>();
  for (const { name, definition } of routine.agents) {
    if (own.has(name.text))
      report.error('duplicate-agent', name.range, `Two agents are named "${name.text}". Rename one.`);
    else own.set(name.text, definition);
  }
  const resolve = (step: StepDraft, { text: word, range }: YamlScalar): AgentDefinition | undefined => {
    const agent = own.get(word) ?? ownValue(BUILT_IN_AGENTS, word) ?? known.agents.get(word);
    if (agent ? agent.kind === 'routine' : routine.hasAllAgents && known.routineCalls?.has(word)) {
      report.step = step.id?.text;
      routine.calledRoutines.add(word);
      const callee = agent?.kind === 'routine' ? agent : undefined;
      checkRoutineCall(
        report,
        nameOfFile(known.file ?? ''),
        { text: word, range },
        callee,
        known.routineCalls ?? new Map(),
      );
      return agent;
    }
    if (agent || !routine.hasAllAgents || report.isFull) return agent;
    report.step = step.id?.text;
    const brokenFile = known.brokenAgents?.get(word);
    if (brokenFile) {
      report.error(
        'unknown-agent',
        range,
        `Agent "${word}" cannot be called until the errors in ${brokenFile} are mended.`,
      );
    } else if (UNSUPPORTED_BUILT_INS.has(word)) {
      reportUnsupported(report, range, `The built-in agent "${word}"`);
    } else {
      const candidates = new Set([...own.keys(), ...known.agents.keys(), ...Object.keys(BUILT_IN_AGENTS)]);
      const otherwise =
        'Declare it under "agents" or in the agents/ folder; "routinely list-agents" shows those that exist.';
      reportUnknown(report, 'unknown-agent', `There is no agent "${word}".`, { word, range, candidates, otherwise });
    }
    return undefined;
  };
  for (const step of routine.steps) {
    if (step.agentName && !hasTemplate(step.agentName.text)) step.agent = resolve(step, step.agentName);
    step.repairer = step.repairerName && resolve(step, step.repairerName);
  }
  report.step = undefined;
  return resolve;
}
