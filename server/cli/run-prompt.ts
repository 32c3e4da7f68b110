import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROMPT_OUTPUT, readPrompt } from '@/lib/claude/prompt';
import { LIMITS } from '@/lib/limits';
import { UserError } from '@/server/platform/errors';
import type { RoutineSource } from '@/server/services/launch/find-routine';
import { type RequestOptions, readText } from './run-request';

export interface PromptOptions {
  /** `true` when `-p` has no text of its own. */
  prompt?: string | true;
  agent?: string;
  allowedTools?: string[];
}

/** A program that starts this one often leaves standard input open, with nothing to come. */
const STDIN_WAIT_SECONDS = 3;

/** What `run -p` runs, and the options that go with it. Without `-p` it gives nothing. */
export async function promptRequest(
  argument: string | undefined,
  { prompt: typed, agent, allowedTools, routine }: PromptOptions & RequestOptions,
): Promise<{ source: RoutineSource; options: Pick<RequestOptions, 'given'> & { answer: string } } | undefined> {
  if (typed === undefined) {
    if (agent === undefined && !allowedTools) return undefined;
    throw new UserError('invalid', '--agent and --allowed-tools go with a prompt: routinely run -p "PROMPT".');
  }
  if (routine !== undefined || (argument !== undefined && typed !== true)) {
    throw new UserError('invalid', 'Give a routine or -p, not both. A prompt of several words needs quotes.');
  }
  // As in `run -p --agent NAME "PROMPT"`.
  const text = (typed === true ? (argument ?? '') : typed).trim();
  // Piped text is data, so it never names a command.
  const { command, prompt } = readPrompt(text);
  const whole = [prompt, await pipedText(text === '')].filter((part) => part.trim()).join('\n\n');
  if (whole === '' && command === undefined) {
    throw new UserError('invalid', 'The prompt is empty. Write it after -p, or pipe it in.');
  }
  return {
    source: { promptFor: { agent, command, allowedTools } },
    options: { given: { prompt: whole }, answer: PROMPT_OUTPUT },
  };
}

async function pipedText(isNeeded: boolean): Promise<string> {
  if (process.stdin.isTTY) return '';
  const begun = once(process.stdin, 'readable').then(() => true);
  if (!isNeeded && !(await Promise.race([begun, sleep(STDIN_WAIT_SECONDS * 1_000, false, { ref: false })]))) {
    console.error(
      `Nothing came on standard input in ${STDIN_WAIT_SECONDS} s, so it is left out. If its source is slow, write it to a file first.`,
    );
    return '';
  }
  return readText('-', LIMITS.requestBytes);
}
