import { AGENT_TOOL } from '@/lib/permissions/rules';
import { compilePattern } from '@/lib/routine/pattern';

export const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'] as const;
export const HOOK_EVENTS = [...TOOL_EVENTS, 'UserPromptSubmit', 'Notification', 'Stop', 'SubagentStop'] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

export const DEFAULT_HOOK_SECONDS = 600;

export interface Hook {
  event: HookEvent;
  /** Of a tool's name, a subagent's name, or a notification's type. */
  matcher?: string;
  /** A Bash script or, with `args`, a program. */
  command: string;
  args?: string[];
  timeoutSeconds: number;
  /** A permission rule that the tool call must match. */
  if?: string;
  /** Its answer is not heeded. */
  async?: boolean;
}

/** Throws if the matcher is a regular expression that cannot be matched in linear time. */
export function compileMatcher(matcher = ''): (name: string) => boolean {
  if (matcher === '' || matcher === '*') return () => true;
  const names = matcher.split(/[,|]/).map((name) => name.trim());
  const matches = /^[\w ,|-]+$/.test(matcher) ? (name: string) => names.includes(name) : compilePattern(matcher).test;
  // Older files know the Agent tool as Task.
  return (name) => matches(name) || (name === AGENT_TOOL && matches('Task'));
}
