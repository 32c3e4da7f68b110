import { compileMatcher, type Hook } from '@/lib/hooks/hook';
import { namesServer } from '@/lib/providers/mcp-server';
import { serversNamedBy } from '@/lib/providers/secrets';
import type { ModelAgent, ModelSetup } from '@/lib/routine/model';
import { formatCount } from '@/lib/words';
import { type Definition, needsTrust } from './definition';

export type Offered = Pick<ModelSetup, 'hooks' | 'mcpServers'>;

export interface Sifted extends Offered, Pick<ModelSetup, 'notices'> {
  /** Those given, in order, without their own untrusted hooks and servers. */
  agents: ModelAgent[];
  /** Why the run must not start, if it must not. */
  refusal?: string;
}

export const WAY_OUT = 'An admin can look at what would run, and trust it, with "routinely trust" or in Settings.';

/**
 * Leaves out what nobody has trusted. A run that would lose a guard by that, or a server that an agent names,
 * is refused instead: it would do more, or less, than its author meant.
 */
export function siftByTrust(
  offered: Offered,
  agents: ModelAgent[],
  isTrusted: (it: Definition) => boolean,
  isDoubted = needsTrust,
): Sifted {
  const trustedHooks = (hooks: Hook[]) => hooks.filter((hook) => isTrusted({ hook }));
  const trustedServers = (servers: Offered['mcpServers'], tools: string[]) =>
    Object.fromEntries(serversNamedBy(tools, servers).filter(([name, server]) => isTrusted({ name, server })));
  const hooks = trustedHooks(offered.hooks);
  const mcpServers = trustedServers(
    offered.mcpServers,
    agents.flatMap(({ tools }) => tools),
  );
  const [lostHooks, lostServers, refusals] = [new Set<Hook>(), new Set<string>(), [] as string[]];

  const kept = agents.map((given) => {
    const { name, tools } = given;
    const agent = { ...given };
    if (isDoubted(given)) {
      agent.hooks &&= trustedHooks(agent.hooks);
      agent.mcpServers &&= trustedServers(agent.mcpServers, tools);
    }
    const running = new Set([...hooks, ...(agent.hooks ?? [])]);
    for (const hook of [...offered.hooks, ...(given.hooks ?? [])].filter((it) => !running.has(it))) {
      lostHooks.add(hook);
      if (!guards(hook, agent)) continue;
      refusals.push(
        `The agent "${name}" is guarded by a ${hook.event} hook that nobody has trusted yet, and does not run without it.`,
      );
    }
    const starting = { ...mcpServers, ...agent.mcpServers };
    for (const [server, meant] of serversNamedBy(tools, { ...offered.mcpServers, ...given.mcpServers })) {
      if (starting[server] === meant) continue;
      lostServers.add(server);
      if (!tools.some((entry) => entry !== 'mcp__*' && namesServer(entry, server))) continue;
      refusals.push(`The agent "${name}" needs the MCP server "${server}", which nobody has trusted yet.`);
    }
    return agent;
  });
  const missing = [
    ...(lostHooks.size > 0 ? [formatCount(lostHooks.size, 'hook')] : []),
    ...[...lostServers].map((name) => `the MCP server "${name}"`),
  ];
  return {
    hooks,
    mcpServers,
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
