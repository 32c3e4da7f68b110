import type { ToolRecord } from '@/lib/conversation/record';
import type { JsonObject } from '@/lib/json';
import { NETWORK, NO_RULES, parseRules, READING_TOOLS } from '@/lib/permissions/rules';
import type { ModelAgent } from '@/lib/routine/model';
import type { CallContext } from '@/server/engine/agent';
import { findSandbox } from '@/server/platform/sandbox';
import { Hooks } from '../hooks/run';
import type { PathGuard, Tool, ToolScope } from '../tools/tool';
import type { Policy } from './judge';
import { PathLimits } from './limits';
import { sandboxPolicyOf } from './sandbox-policy';
import { type Guards, type Leave, ToolCall } from './tool-call';

/** All that stands between a model and its tools. */
export interface Gate {
  /** For reading on the agent's behalf outside a tool call. */
  scope: ToolScope;
  /** Gives what is stored under `key`. A refusal is an error result. Throws `Parked`. */
  use(key: string, tool: Tool, call: { id: string; input: JsonObject }): Promise<ToolRecord>;
  onPrompt(prompt: string): Promise<{ blocked?: string; context?: string }>;
  /** `isActive`: a Stop hook has already sent the model back to work. */
  onStop(key: string, lastMessage: string, isActive: boolean): Promise<{ goOn?: string }>;
}

const MAX_REFUSED_STOPS = 8;

export async function openGate(agent: ModelAgent, context: CallContext): Promise<Gate> {
  const project = context.models?.permissions ?? NO_RULES;
  const declared = [...(context.models?.hooks ?? []), ...context.routineHooks, ...(agent.hooks ?? [])];
  const deny = parseRules([...project.deny, ...agent.permissions.deny]);
  const policy: Policy = {
    deny,
    ask: parseRules([...project.ask, ...agent.permissions.ask]),
    // The project's rules widen nothing, so only the agent's own open the network.
    allow: [
      ...parseRules(project.allow).filter(({ tool }) => tool !== NETWORK),
      ...parseRules([...agent.permissions.allow, ...(agent.approved ?? [])]),
    ],
    only: agent.only ?? [],
    limits: new PathLimits(agent, context, deny, declared),
  };
  const hooks = new Hooks(declared, agent.name, context);
  const hasSandbox = async () => (await findSandbox()) !== undefined;
  const guards: Guards = { context, policy, hooks, hasSandbox, pathsFor: (leave) => pathGuard(policy, leave) };
  let refusedStops = 0;
  return {
    scope: { context, paths: guards.pathsFor({}) },
    use: (key, tool, { id, input }) => new ToolCall(guards, key, tool, id, input).pass(),
    async onPrompt(prompt) {
      const answer = await hooks.fire('prompt', { event: 'UserPromptSubmit' }, { prompt });
      const blocked =
        answer.stop ?? (answer.decision === 'deny' ? (answer.reason ?? 'The hook gave no reason.') : undefined);
      return { blocked, context: answer.context };
    },
    async onStop(key, lastMessage, isActive) {
      const details = { stop_hook_active: isActive, last_assistant_message: lastMessage };
      const { decision, reason, stop } = await hooks.fire(key, { event: 'Stop' }, details);
      if (decision !== 'deny' || stop) return {};
      if (++refusedStops <= MAX_REFUSED_STOPS) return { goOn: reason ?? 'A hook says that the work is not finished.' };
      await context.log(
        'system',
        `A Stop hook has sent the agent back ${MAX_REFUSED_STOPS} times, and is now overruled.\n`,
      );
      return {};
    },
  };
}

function pathGuard({ limits, ask }: Policy, { network = false, isConsented }: Leave): PathGuard {
  // A search of a whole folder must not show what a person is to be asked about.
  const needsConsent = limits.setOf(isConsented ? [] : ask, READING_TOOLS, true);
  return {
    async check(kind, path) {
      const checked = limits.check(kind, path);
      const pattern = checked.ok && kind === 'read' && needsConsent.find(checked.real);
      return pattern
        ? { ok: false, reason: `${path} is read only with a person's consent, as an ask rule names ${pattern}.` }
        : checked;
    },
    sandboxPolicy: () => sandboxPolicyOf(limits, network),
  };
}
