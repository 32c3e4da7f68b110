import { resolve } from 'node:path';
import {
  matchesDomain,
  matchesWildcard,
  namesTool,
  type PermissionRule,
  parseRules,
  READING_TOOLS,
} from '@/lib/permissions/rules';
import { realPathOf } from '@/server/platform/real-path';
import type { Access } from '../tools/tool';
import type { PathLimits } from './limits';

export interface Policy {
  allow: PermissionRule[];
  ask: PermissionRule[];
  deny: PermissionRule[];
  /** The specifiers in the agent's `tools`, as written. */
  only: string[];
  limits: PathLimits;
}

export interface ToolUse {
  tool: string;
  access: Access;
  /** The names of the secrets that it holds references to. */
  secrets: string[];
}

export type Judgement =
  | { verdict: 'deny'; reason: string; by: 'rule' | 'path' }
  /** `isDefault`: only for want of a rule, so a hook may allow it. */
  | { verdict: 'ask'; reason: string; isDefault?: boolean; network?: boolean }
  | { verdict: 'allow'; network?: boolean };

export const denyBy = ({ text }: PermissionRule): Judgement => ({
  verdict: 'deny',
  by: 'rule',
  reason: `The rule ${text} denies it.`,
});
export const askBy = ({ text }: PermissionRule): string => `The rule ${text} asks for a person's consent.`;
export const askForSecrets = (names: string[]): string =>
  `It would get the value of ${names.join(' and ')}, and no allow rule covers it.`;

/** What holds for a subagent, of its own judgement and its parent's. */
export function stricterOf(a: Judgement, b: Judgement): Judgement {
  if (a.verdict === 'deny') return a;
  if (b.verdict === 'deny') return b;
  const asks = [a, b].filter((judgement) => judgement.verdict === 'ask');
  return { ...(asks.find(({ isDefault }) => !isDefault) ?? asks[0] ?? a), network: a.network && b.network };
}

/** The specifiers that limit a tool. One that cannot be read still limits it, and covers nothing. */
export function limitsOn(tool: string, { only }: Policy): string[] {
  return only.filter((text) => text.startsWith(`${tool}(`));
}

export function denyAsBeyond(limits: string[]): Judgement {
  return { verdict: 'deny', by: 'rule', reason: `This agent may use the tool only as ${limits.join(', ')}.` };
}

/** As in Claude Code, `Edit` stands for every tool that writes, and `Read` for every one that reads. */
function isAbout(rule: PermissionRule, tool: string): boolean {
  if (namesTool(rule, tool)) return true;
  return (rule.tool === 'Edit' && tool === 'Write') || (rule.tool === 'Read' && READING_TOOLS.includes(tool));
}

/** Whether a rule covers a call that is not a command. One that `forbids` also covers it under a link's name. */
export function coversUse(
  rule: PermissionRule,
  { tool, access }: Omit<ToolUse, 'secrets'>,
  limits: PathLimits,
  forbids: boolean,
): boolean {
  if (!isAbout(rule, tool)) return false;
  if (rule.specifier === undefined) return true;
  if (access.kind === 'agent') return matchesWildcard(rule.specifier.toLowerCase(), access.name.toLowerCase());
  if (access.kind === 'fetch') return matchesDomain(rule.specifier, access.url);
  // A specifier that cannot be tested must not let a forbidden call through.
  if (access.kind !== 'read' && access.kind !== 'write') return forbids;
  const set = limits.setOf([rule], [rule.tool], forbids);
  const { work } = limits.folders;
  const paths = [realPathOf(access.path, work), forbids ? resolve(work, access.path) : undefined];
  return paths.some((path) => path !== undefined && set.find(path) !== undefined);
}

/** Judges a call that is not a command. Being in the agent's tools and within its paths is leave enough. */
export function judgeUse(use: ToolUse, policy: Policy): Judgement {
  const { tool, access, secrets } = use;
  if (access.kind === 'read' || access.kind === 'write') {
    const checked = policy.limits.check(access.kind, access.path);
    if (!checked.ok) return { verdict: 'deny', by: checked.cause === 'rule' ? 'rule' : 'path', reason: checked.reason };
  }
  const find = (rules: PermissionRule[], forbids: boolean) =>
    rules.find((rule) => coversUse(rule, use, policy.limits, forbids));
  const denying = find(policy.deny, true);
  if (denying) return denyBy(denying);
  const only = limitsOn(tool, policy);
  if (only.length > 0 && !find(parseRules(only), false)) return denyAsBeyond(only);
  const asking = find(policy.ask, true);
  if (asking) return { verdict: 'ask', reason: askBy(asking) };
  if (secrets.length > 0 && !find(policy.allow, false)) return { verdict: 'ask', reason: askForSecrets(secrets) };
  return { verdict: 'allow' };
}
