import { mapValues } from '@/lib/collections';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import { sha256 } from '@/server/platform/hash';
import type { App } from '../app';
import { liveProject } from '../publishing/live';

/** A project's `CheckContext`, as JSON. */
export interface SharedContext {
  /** Keeps apart the drafts of projects that are served, in turn, at one address. */
  projectId: string;
  agents: AgentDefinition[];
  brokenAgents: [name: string, file: string][];
  routineNames: string[];
  routineCalls: [name: string, called: readonly string[]][];
  config: JsonObject;
  hasBrokenSettings: boolean;
  providers?: string[];
}

/** The checker needs names and types. The values of `config` and of a program's call, which may be secret, stay here. */
export async function describeContext(app: App): Promise<SharedContext> {
  const { dir, context } = await liveProject(app);
  return {
    projectId: sha256(dir).slice(0, 12),
    agents: [...context.agents.values()].map(withoutValues),
    brokenAgents: [...(context.brokenAgents ?? [])],
    routineNames: [...(context.routineNames ?? [])],
    routineCalls: [...(context.routineCalls ?? [])],
    config: mapValues(context.config ?? {}, placeholderFor),
    hasBrokenSettings: context.hasBrokenSettings ?? false,
    providers: context.providers,
  };
}

function withoutValues(whole: AgentDefinition): AgentDefinition {
  const agent = whole.config ? { ...whole, config: mapValues(whole.config, placeholderFor) } : whole;
  // A team can have a hundred agents, each with pages of prompt.
  if (agent.kind === 'model') return { ...agent, systemPrompt: undefined, task: undefined, mcpServers: undefined };
  if (agent.kind !== 'program') return agent;
  // The checker lists the secrets that a routine needs from these templates.
  const env = mapValues(agent.env, (text) => text.match(/{{\s*secrets\.[\w-]+\s*}}/g)?.join('') ?? '');
  return { ...agent, command: agent.command.slice(0, 1), env };
}

function placeholderFor(value: Json): Json {
  if (isJsonObject(value)) return mapValues(value, placeholderFor);
  if (Array.isArray(value)) return value.map(placeholderFor);
  if (typeof value === 'number') return Number.isInteger(value) ? 0 : 0.5;
  return typeof value === 'string' ? '' : value;
}
