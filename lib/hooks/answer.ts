import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { HookEvent } from './hook';

/** What a hook asked for. It is stored, so that the hook does not run again. */
export type HookAnswer = {
  /** `deny` is any event's way to block. */
  decision?: (typeof DECISIONS)[number];
  reason?: string;
  /** For the model. */
  context?: string;
  updatedInput?: JsonObject;
  /** Why the conversation is to end. */
  stop?: string;
  /** For the step's log. */
  notice?: string;
};

/** The strongest first. */
const DECISIONS = ['deny', 'ask', 'allow'] as const;
const SPELLINGS = new Map<Json | undefined, HookAnswer['decision']>([
  ...DECISIONS.map((decision) => [decision, decision] as const),
  ['block', 'deny'],
  ['defer', 'ask'],
  ['approve', 'allow'],
]);
const MAX_TEXT_LENGTH = 10_000;

function textIn(value: Json | undefined): string | undefined {
  return (typeof value === 'string' && value.trim().slice(0, MAX_TEXT_LENGTH).toWellFormed()) || undefined;
}

function objectIn(text: string): JsonObject | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** From here on a shell says that the program is missing, cannot be run, or was killed. */
const FIRST_CODE_OF_SHELL = 126;

/** For a hook that gave no answer. Unlike in Claude Code, nobody watches who would notice that a guard is gone. */
export function unanswered(event: HookEvent, what: string, detail = ''): HookAnswer {
  if (event !== 'PreToolUse') return { notice: `${what}, which blocks nothing. ${detail}`.trim() };
  const notice = `${what}, so a person decides. ${detail}`.trim();
  return { decision: 'ask', reason: `A hook that guards this call ${what}.`, notice };
}

/** Reads a hook's exit code and output as Claude Code does. */
export function readAnswer(
  event: HookEvent,
  { exitCode, stdout, stderr }: { exitCode: number; stdout: string; stderr: string },
): HookAnswer {
  const printed = stdout.trim();
  const json = printed.startsWith('{') ? objectIn(printed) : undefined;
  if (!json && exitCode >= FIRST_CODE_OF_SHELL)
    return unanswered(event, `exited with code ${exitCode}`, textIn(stderr));
  const specific = json && isJsonObject(json.hookSpecificOutput) ? json.hookSpecificOutput : {};
  const forTool = event === 'PreToolUse' ? specific : {};
  const answer: HookAnswer = {
    decision: exitCode === 2 ? 'deny' : (SPELLINGS.get(forTool.permissionDecision) ?? SPELLINGS.get(json?.decision)),
    reason:
      textIn(forTool.permissionDecisionReason) ?? textIn(json?.reason) ?? (exitCode === 2 ? textIn(stderr) : undefined),
    context: textIn(json || event !== 'UserPromptSubmit' || exitCode !== 0 ? specific.additionalContext : printed),
    updatedInput: isJsonObject(forTool.updatedInput) ? forTool.updatedInput : undefined,
    stop: json?.continue === false ? (textIn(json.stopReason) ?? 'A hook ended the conversation.') : undefined,
    notice: textIn(json?.systemMessage),
  };
  if (!json && printed.startsWith('{')) answer.notice = 'printed JSON that cannot be read.';
  if (!json && exitCode !== 0 && exitCode !== 2)
    answer.notice = `exited with code ${exitCode}, which blocks nothing. ${textIn(stderr) ?? ''}`.trim();
  return Object.fromEntries(Object.entries(answer).filter(([, value]) => value !== undefined));
}

/** One answer for the hooks that ran together. Of several changed inputs, the last hook's counts. */
export function combineAnswers(answers: HookAnswer[]): HookAnswer {
  const joined = (texts: (string | undefined)[]): string | undefined => texts.filter(Boolean).join('\n') || undefined;
  const decision = DECISIONS.find((strongest) => answers.some((answer) => answer.decision === strongest));
  return {
    decision,
    reason: joined(answers.filter((answer) => answer.decision === decision).map(({ reason }) => reason)),
    context: joined(answers.map(({ context }) => context)),
    updatedInput: answers.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    stop: joined(answers.map(({ stop }) => stop)),
  };
}
