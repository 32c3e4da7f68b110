import type { Range } from '@/lib/finding';
import { AGENT_TOOL } from '@/lib/permissions/rules';
import type { Report } from '@/lib/report';
import type { AgentDraft, RoutineDraft, StepDraft } from '@/lib/routine/draft';
import type { AgentDefinition, ModelAgent } from '@/lib/routine/model';
import { asSubagentOf, impliedSubagents, listedSubagents } from '@/lib/routine/subagents';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { sizeProblem, TEAM_AGENT } from '@/lib/team/contract';
import { hasTemplate } from '@/lib/template/syntax';
import { needsTrust } from '@/lib/trust/definition';
import { stringsIn, type YamlScalar } from '@/lib/yaml/tree';
import type { KnownAgents } from './agent-names';

// The agents that a run reaches through others: a team's lead and members, and subagents.

/** Where a `team` step names its lead and its members. */
export function teamNamesOf({ agentName, inputs }: StepDraft): YamlScalar[] {
  if (agentName?.text !== TEAM_AGENT.name) return [];
  const nodes = ['lead', 'members'].flatMap((key) => inputs?.entries.get(key)?.value ?? []);
  return nodes.flatMap((node) => [...stringsIn(node)]);
}

export function subagentNamesOf({ map }: AgentDraft): YamlScalar[] {
  const node = map.entries.get('subagents')?.value;
  return node ? [...stringsIn(node)] : [];
}

/** Sets each step's `team`, and the routine's `delegates`. */
export function resolveDelegates(report: Report, routine: RoutineDraft, known: KnownAgents): void {
  const names = new Names(report, routine, known);
  for (const agent of routine.agents) checkSubagents(report, agent, names);
  for (const step of routine.steps) {
    report.step = step.id?.text;
    step.team = teamOf(report, step, names);
  }

  const callers = new Map<ModelAgent, StepDraft>();
  for (const step of routine.steps) {
    for (const agent of [step.agent, step.repairer, ...(step.specialists ?? []), ...(step.team ?? [])]) {
      if (agent?.kind === 'model' && !callers.has(agent)) callers.set(agent, step);
    }
  }
  routine.delegates = [];
  for (const [parent, step] of callers) {
    if (!parent.tools.includes(AGENT_TOOL)) continue;
    report.step = step.id?.text;
    const subagents = names.subagentsOf(parent, step.agentName?.range ?? step.range);
    routine.delegates.push({ ...parent, subagents: subagents.map(({ name }) => name) });
    for (const agent of subagents) if (!callers.has(agent)) routine.delegates.push({ ...agent, isOnlySubagent: true });
  }
  report.step = undefined;
}

function teamOf(report: Report, step: StepDraft, names: Names): ModelAgent[] | undefined {
  const written = teamNamesOf(step);
  if (written.length === 0) return undefined;
  const [members, size] = ['members', 'max_size'].map((key) => step.inputs?.entries.get(key)?.value);
  if (members?.kind === 'list' && size?.kind === 'scalar' && typeof size.value === 'number' && size.value >= 1) {
    const problem = sizeProblem(members.items.length, size.value);
    if (problem) report.error('invalid-value', size.range, problem);
  }
  return written.flatMap(({ text, range }) => {
    if (!hasTemplate(text)) return names.modelAgent(text, range, 'in a team') ?? [];
    const message = "A team's agents are pinned when the run starts, so write their names, with no template.";
    report.error('invalid-value', range, message);
    return [];
  });
}

function checkSubagents(report: Report, draft: AgentDraft, names: Names): void {
  const parent = draft.definition;
  if (parent.kind !== 'model') return;
  for (const { text, range } of subagentNamesOf(draft)) {
    const agent = names.modelAgent(text, range, 'a subagent');
    if (!agent) continue;
    const kept = asSubagentOf(parent, agent).tools;
    const lost = agent.tools.filter((tool) => !kept.includes(tool) && tool !== AGENT_TOOL && tool !== 'mcp__*');
    // An agent from elsewhere often has every tool, and is meant to do with fewer.
    if (lost.length > 0 && (agent.source === parent.source || kept.length === 0)) {
      const message = `A subagent has only the tools that its parent has too, so "${text}" goes without ${lost.join(', ')}. Add ${lost.length > 1 ? 'them' : 'it'} to the "tools" of "${parent.name}".`;
      report.warning('no-effect', range, message);
    }
    if (agent !== parent && agent.subagents?.length) {
      report.warning('no-effect', range, `Subagents go one level deep, so here "${text}" cannot call its own.`);
    }
  }
}

class Names {
  readonly #all: Map<string, AgentDefinition>;

  constructor(
    private readonly report: Report,
    private readonly routine: RoutineDraft,
    private readonly known: KnownAgents,
  ) {
    const own = routine.agents.map(({ definition }) => [definition.name, definition] as const);
    this.#all = new Map([...known.agents, ...own.toReversed()]);
  }

  /** `use` completes "cannot be". */
  modelAgent(word: string, range: Range, use: string, opening = ''): ModelAgent | undefined {
    const { report } = this;
    const agent = this.#all.get(word);
    if (agent?.kind === 'model') return agent;
    const brokenFile = this.known.brokenAgents?.get(word);
    if (agent) {
      report.error(
        'invalid-value',
        range,
        `${opening}"${word}" is a ${agent.kind} agent. Only a model agent can be ${use}.`,
      );
    } else if (brokenFile) {
      report.error(
        'unknown-agent',
        range,
        `${opening}"${word}" cannot be ${use} until the errors in ${brokenFile} are mended.`,
      );
    } else if (this.routine.hasAllAgents && !report.isFull) {
      const otherwise = 'Declare it under "agents" or in the agents/ folder.';
      const message = `${opening}There is no model agent "${word}".`;
      // A fix would replace what stands at `range`, which is the name only in this file.
      if (opening) report.error('unknown-agent', range, `${message} ${otherwise}`);
      else
        reportUnknown(report, 'unknown-agent', message, { word, range, candidates: [...this.#all.keys()], otherwise });
    }
    return undefined;
  }

  /** Faults in another file are marked at `call`. One that was written for Claude Code only goes without. */
  subagentsOf(parent: ModelAgent, call: Range): ModelAgent[] {
    const listed = listedSubagents(parent);
    const isMarked = this.routine.agents.some((it) => it.definition === parent && subagentNamesOf(it).length > 0);
    const found = (listed ?? impliedSubagents(parent, this.#all.values())).flatMap((name) => {
      const agent = this.#all.get(name) ?? (parent.subagents ? undefined : this.#all.get(name.toLowerCase()));
      if (agent?.kind === 'model') return agent;
      if (!listed || isMarked) return [];
      const opening = `${parent.source} lists the subagent "${name}". `;
      if (!needsTrust(parent) || parent.subagents) this.modelAgent(name, call, 'a subagent', opening);
      else this.report.warning('unknown-agent', call, `${opening}There is no such model agent, so it goes without.`);
      return [];
    });
    return [...new Set(found)];
  }
}
