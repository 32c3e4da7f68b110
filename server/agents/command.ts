import { LIMITS, MEGABYTE } from '@/lib/limits';
import type { Failure } from '@/lib/run/failure';
import type { CallContext } from '@/server/engine/agent';
import { ONLY_PRODUCTION_WRITES, runConfined } from '@/server/engine/confinement/confinement';
import { type OutputStream, type ProcessExit, type ProcessRequest, SpawnError } from '@/server/platform/spawn';
import { type Concealer, FAILURE_TEXT_LENGTH, jsonOf, tailOf, tailWindow } from './excerpt';

interface CommandRequest extends Omit<ProcessRequest, 'signal' | 'onOutput'> {
  /** Streams that go to the log as they are printed. */
  logged: OutputStream[];
  /** Streams that are of no use unless they are whole. */
  needed: OutputStream[];
}

export interface CommandResult extends ProcessExit, Record<OutputStream, string> {
  /** A stream passed the output limit, and only its end was kept. */
  truncated: boolean;
}

/** What is kept of a stream that is too long and that nothing reads. */
export const TAIL_LENGTH = 64 * 1024;
const MESSAGE_LENGTH = 1_000;
const MESSAGE_LINES = 5;
const READ_ONLY = /read-only file system/i;

const SPAWN_FAILURE_TYPES: Partial<Record<SpawnError['reason'], string>> = {
  'no-program': 'process.not_found',
  invalid: 'contract.input',
  'too-large': 'resource.exhausted',
};

class OutputLimitError extends Error {}

/** Runs a process for an agent: logs it, and collects what it prints within the output limit. */
export async function runCommand(
  { logged, needed, ...request }: CommandRequest,
  context: CallContext,
): Promise<CommandResult | { failure: Failure }> {
  const printed = { stdout: { text: '', bytes: 0 }, stderr: { text: '', bytes: 0 } };
  const isOverLimit = (stream: OutputStream) => printed[stream].bytes > LIMITS.outputBytes;
  const onOutput = (stream: OutputStream, text: string) => {
    context.overhear(stream, text);
    const kept = printed[stream];
    kept.text += text;
    kept.bytes += Buffer.byteLength(text);
    if (isOverLimit(stream)) {
      if (needed.includes(stream)) throw new OutputLimitError(stream);
      kept.text = kept.text.slice(-tailWindow(TAIL_LENGTH));
    }
    return logged.includes(stream) ? context.log(stream, text) : undefined;
  };
  const textOf = (stream: OutputStream) =>
    isOverLimit(stream) ? tailOf(printed[stream].text, TAIL_LENGTH, context) : printed[stream].text;

  try {
    const exit = await runConfined(context, {
      ...request,
      baseEnv: context.callerEnv,
      signal: context.signal,
      onOutput,
    });
    if (exit.endedLeftovers) await context.log('system', 'Ended the background processes that the command left.\n');
    if (READ_ONLY.test(printed.stderr.text) && (await context.confinement())?.sparesProject)
      await context.log('system', `The project is read-only here: ${ONLY_PRODUCTION_WRITES}.\n`);
    const truncated = isOverLimit('stdout') || isOverLimit('stderr');
    return { ...exit, stdout: textOf('stdout'), stderr: textOf('stderr'), truncated };
  } catch (error) {
    if (error instanceof SpawnError) {
      const { reason, message, code } = error;
      return { failure: { type: SPAWN_FAILURE_TYPES[reason], message, code, effect: 'none' } };
    }
    if (!(error instanceof OutputLimitError)) throw error;
    const message =
      `The command was ended because its ${error.message} passed the limit of ${LIMITS.outputBytes / MEGABYTE} MB ` +
      'for the output of a step. Write large data to a file.';
    return { failure: { type: 'resource.exhausted', message } };
  }
}

/** The failure of a command that exited with a code other than 0. */
export function exitFailure(
  subject: string,
  result: Pick<CommandResult, 'exitCode' | 'killedBy' | OutputStream>,
  context: Concealer,
): Failure {
  const { exitCode, killedBy, stdout, stderr } = result;
  const ending = killedBy ? `was killed by ${killedBy}` : `exited with code ${exitCode}`;
  // npm adds news of its own updates to stderr, after a test runner has reported on stdout.
  const complains = stderr.replace(/^npm notice.*/gm, '').trim() !== '';
  // Concealed before it is split, because a secret may span lines.
  const lastWords = context.conceal(tailOf(complains ? stderr : stdout, MESSAGE_LENGTH, context));
  const lastLines = lastWords.trim().split(/\r?\n/).slice(-MESSAGE_LINES).join('\n');
  const tails = [stdout, stderr].filter(Boolean).map((text) => tailOf(text, FAILURE_TEXT_LENGTH / 2, context));
  const text = tails.join('\n');
  const message = `${subject} ${ending}${lastLines ? `: ${lastLines}` : '.'}`;
  return { message, exitCode, text, json: text === stdout ? undefined : jsonOf(stdout, context) };
}
