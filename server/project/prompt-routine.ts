import { limitedTo, type PromptTarget, planPrompt, withTask } from '@/lib/claude/prompt';
import { GENERAL_AGENT } from '@/lib/routine/library/agents';
import type { ModelAgent } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import { BUILT_IN_TOOLS, readToolList, rulesOf } from '@/lib/routine/tool-list';
import { trialName } from '@/lib/routine/trial/name';
import { UserError } from '@/server/platform/errors';
import { findAgent } from './agent-catalog';
import { checkRoutineText, type Project, type RoutineFile } from './project';

/** The routine that hands its input `prompt` to one agent. */
export function promptRoutine(project: Project, { agent: name, command, allowedTools }: PromptTarget): RoutineFile {
  const task = command === undefined ? undefined : findCommand(project, command);
  const named = task && name === undefined ? task : findModelAgent(project, name ?? GENERAL_AGENT.name);
  const chosen = task && task !== named ? withTask(named, task) : named;
  const { source, agent } = planPrompt(allowedTools ? withOnly(chosen, allowedTools) : chosen);
  const context = { ...project.context, agents: new Map([...project.context.agents, [agent.name, agent]]) };
  const file = checkRoutineText({ context }, 'prompt.yaml', source);
  return { ...file, routine: file.routine && { ...file.routine, isPrompt: true }, name: trialName(agent.name) };
}

function findModelAgent(project: Project, name: string): ModelAgent {
  const agent = findAgent(project, name, [...project.agents.values()]);
  if (agent.kind === 'model') return agent;
  throw new UserError('invalid', `A prompt needs a model agent, and "${name}" is a ${agent.kind} agent.`);
}

function findCommand({ commands }: Project, name: string): ModelAgent {
  // Claude Code writes the folder of a command before its name.
  const found = commands.get(name) ?? commands.get(name.slice(name.lastIndexOf(':') + 1));
  if (found) return found;
  const advice = didYouMean(name, commands.keys()) || ' They are read from .claude/commands/ and .claude/skills/.';
  throw new UserError('not-found', `There is no command or skill "/${name}".${advice}`);
}

function withOnly(agent: ModelAgent, allowedTools: string[]): ModelAgent {
  const { unknown, ...allowed } = readToolList(allowedTools);
  const [word] = unknown;
  if (word !== undefined) {
    const advice = didYouMean(word, BUILT_IN_TOOLS) || ` The tools are ${BUILT_IN_TOOLS.join(', ')} and mcp__SERVER.`;
    throw new UserError('invalid', `--allowed-tools names "${word}", which is not a tool.${advice}`);
  }
  const lacking = rulesOf(allowed).find((rule) => limitedTo(agent, readToolList([rule])).tools.length === 0);
  if (lacking !== undefined) {
    const own = rulesOf({ tools: agent.tools, only: agent.only ?? [] }).join(', ') || 'no tools';
    throw new UserError(
      'invalid',
      `--allowed-tools names "${lacking}", which "${agent.name}" does not have: it has ${own}. The option only narrows an agent's tools, so leave that out, or choose another --agent.`,
    );
  }
  return limitedTo(agent, allowed);
}
