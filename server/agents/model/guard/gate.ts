import type { ToolRecord } from '@/lib/conversation/record';
import type { JsonObject } from '@/lib/json';
import { NETWORK, NO_RULES, parseRules, READING_TOOLS } from '@/lib/permissions/rules';
import type { ModelAgent } from '@/lib/routine/model';
import type { CallContext } from '@/server/engine/agent';
import { statsOf } from '@/server/platform/real-path';
import { findSandbox } from '@/server/platform/sandbox';
import { type GuardingHook, Hooks, type Occasion } from '../hooks/run';
import type { PathGuard, Tool, ToolScope } from '../tools/tool';
import type { Policy } from './judge';
import { PathLimits } from './limits';
import { sandboxPolicyOf } from './sandbox-policy';
import { type Guards, type Leave, ToolCall } from './tool-call';
import type { Sharing } from './write-lock';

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

export interface Standing {
  /** The agent whose subagent this one is. */
  parent?: ModelAgent;
  /** Tells a subagent from the others of its step, for hooks. */
  id?: string;
  sharing?: Sharing;
}

export async function openGate(
  agent: ModelAgent,
  context: CallContext,
  { parent, id, sharing }: Standing = {},
): Promise<Gate> {
  const agents = parent ? [agent, parent] : [agent];
  const project = context.models?.permissions ?? NO_RULES;
  const declared = [...(context.models?.hooks ?? []), ...context.routineHooks, ...hooksOf(agent, parent)];
  const deny = parseRules([...project.deny, ...agents.flatMap(({ permissions }) => permissions.deny)]);
  const ask = parseRules([...project.ask, ...agents.flatMap(({ permissions }) => permissions.ask)]);
  const limits = new PathLimits(agents, context, deny, declared, await context.confinement());
  const policyOf = ({ permissions, approved = [], only = [] }: ModelAgent): Policy => ({
    deny,
    ask,
    // The project's rules widen nothing, so only the agent's own open the network.
    allow: [
      ...parseRules(project.allow).filter(({ tool }) => tool !== NETWORK),
      ...parseRules([...permissions.allow, ...approved]),
    ],
    only,
    limits,
  });
  const [policy, parentPolicy] = [policyOf(agent), parent && policyOf(parent)];
  const hooks = new Hooks(declared, agent.name, context, id);
  const hasSandbox = async () => limits.confinement !== undefined || (await findSandbox()) !== undefined;
  const pathsFor = (leave: Leave) => pathGuard(policy, leave, sharing);
  const guards: Guards = { context, policy, parentPolicy, sharing, hooks, hasSandbox, pathsFor };
  const ending: Occasion = parent ? { event: 'SubagentStop', subject: agent.name } : { event: 'Stop' };
  let refusedStops = 0;
  return {
    scope: { context, paths: guards.pathsFor({}) },
    use: (key, tool, { id, input }) => new ToolCall(guards, key, tool, id, input).pass(),
    async onPrompt(prompt) {
      if (parent) return {};
      const answer = await hooks.fire('prompt', { event: 'UserPromptSubmit' }, { prompt });
      const blocked =
        answer.stop ?? (answer.decision === 'deny' ? (answer.reason ?? 'The hook gave no reason.') : undefined);
      return { blocked, context: answer.context };
    },
    async onStop(key, lastMessage, isActive) {
      const details = { stop_hook_active: isActive, last_assistant_message: lastMessage };
      const { decision, reason, stop } = await hooks.fire(key, ending, details);
      if (decision !== 'deny' || stop) return {};
      if (++refusedStops <= MAX_REFUSED_STOPS) return { goOn: reason ?? 'A hook says that the work is not finished.' };
      await context.log(
        'system',
        `A ${ending.event} hook has sent the agent back ${MAX_REFUSED_STOPS} times, and is now overruled.\n`,
      );
      return {};
    },
  };
}

/** A subagent is under its parent's hooks too. As in Claude Code, its own Stop hooks run as SubagentStop. */
function hooksOf({ hooks = [] }: ModelAgent, parent: ModelAgent | undefined): GuardingHook[] {
  if (!parent) return hooks;
  const own = hooks.map((hook): GuardingHook => {
    return hook.event === 'Stop'
      ? { ...hook, event: 'SubagentStop', matcher: undefined }
      : { ...hook, grantsNothing: true };
  });
  return [...own, ...(parent.hooks ?? [])];
}

function pathGuard({ limits, ask }: Policy, { network = false, isConsented }: Leave, sharing?: Sharing): PathGuard {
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
    async sandboxPolicy() {
      const policy = await sandboxPolicyOf(limits, network);
      const held = (sharing?.holds?.ofOthers() ?? []).filter(
        (path) => statsOf(path) && !limits.refusalOf('write', path),
      );
      const writable = policy.writable.filter((path) => !held.includes(path));
      return { ...policy, writable, readOnly: [...policy.readOnly, ...held] };
    },
  };
}
