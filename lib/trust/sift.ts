import { compileMatcher, type Hook } from '@/lib/hooks/hook';
import { namesServer } from '@/lib/providers/mcp-server';
import { serversNamedBy } from '@/lib/providers/secrets';
import type { ModelAgent, ModelSetup } from '@/lib/routine/model';
import { bringsForeignHooks, type Definition } from './definition';

export type Offered = Pick<ModelSetup, 'hooks' | 'mcpServers'>;

export interface Sifted extends Offered, Pick<ModelSetup, 'notices'> {
  /** Those given, in order, without their own untrusted hooks. */
  agents: ModelAgent[];
  /** Why the run must not start, if it must not. */
  refusal?: string;
}

const WAY_OUT = 'An admin can look at what would run, and trust it, with "routinely trust" or in Settings.';

/**
 * Leaves out what nobody has trusted. A run that would lose a guard by that, or a server that an agent names,
 * is refused instead: it would do more, or less, than its author meant.
 */
export function siftByTrust(offered: Offered, agents: ModelAgent[], isTrusted: (it: Definition) => boolean): Sifted {
  const leftOut = new Set<Hook>();
  const keep = (hooks: Hook[]) => hooks.filter((hook) => isTrusted({ hook }) || !leftOut.add(hook));
  const hooks = keep(offered.hooks);
  const kept = agents.map((agent) =>
    agent.hooks && bringsForeignHooks(agent) ? { ...agent, hooks: keep(agent.hooks) } : agent,
  );
  const named = serversNamedBy(
    agents.flatMap(({ tools }) => tools),
    offered.mcpServers,
  );
  const untrusted = named.filter(([name, server]) => !isTrusted({ name, server })).map(([name]) => name);

  const refusals = agents.flatMap((agent) => {
    const guard = [...offered.hooks, ...(agent.hooks ?? [])].find((hook) => leftOut.has(hook) && guards(hook, agent));
    if (guard)
      return `The agent "${agent.name}" is guarded by a ${guard.event} hook that nobody has trusted yet, and does not run without it.`;
    const server = untrusted.find((name) =>
      agent.tools.some((entry) => entry !== 'mcp__*' && namesServer(entry, name)),
    );
    return server === undefined
      ? []
      : `The agent "${agent.name}" needs the MCP server "${server}", which nobody has trusted yet.`;
  });
  const missing = [
    ...(leftOut.size > 0 ? [leftOut.size === 1 ? '1 hook' : `${leftOut.size} hooks`] : []),
    ...untrusted.map((name) => `the MCP server "${name}"`),
  ];
  return {
    hooks,
    mcpServers: Object.fromEntries(named.filter(([name]) => !untrusted.includes(name))),
    agents: kept,
    notices: missing.length > 0 ? [`Left out until someone trusts them: ${missing.join(', ')}. ${WAY_OUT}`] : [],
    refusal: refusals[0] && `${refusals[0]} ${WAY_OUT}`,
  };
}

/** Whether the hook could stop one of the agent's tool calls. Which tools a server has is not known before it starts. */
function guards({ event, matcher = '', async: isUnheeded }: Hook, { tools }: ModelAgent): boolean {
  if (event !== 'PreToolUse' || isUnheeded) return false;
  const matches = compileMatcher(matcher);
  const mayMatchServer = /mcp|\.[*+]/.test(matcher);
  return tools.some((tool) => matches(tool) || (tool.startsWith('mcp__') && mayMatchServer));
}
