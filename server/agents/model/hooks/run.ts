import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { combineAnswers, type HookAnswer, readAnswer, unanswered } from '@/lib/hooks/answer';
import { compileMatcher, type Hook, type HookEvent } from '@/lib/hooks/hook';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { CallContext } from '@/server/engine/agent';
import { runConfined } from '@/server/engine/confinement/confinement';
import { SpawnError } from '@/server/platform/spawn';
import { withProjectDir } from './scripts';
import { transcriptOf } from './transcript';

/** The longest that a timer can wait. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export interface Occasion {
  event: HookEvent;
  /** What matchers are tested on. Without it they all match. */
  subject?: string;
  /** Tests a hook's `if`. */
  meets?(rule: string): boolean;
}

/** One that `grantsNothing` may refuse or ask, but its `allow` is not heeded. */
export type GuardingHook = Hook & { grantsNothing?: true };

type CompiledHook = GuardingHook & { matches(name: string): boolean };

/** The hooks of one conversation. */
export class Hooks {
  readonly #hooks: CompiledHook[];

  constructor(
    hooks: GuardingHook[],
    private readonly agentName: string,
    private readonly context: CallContext,
    private readonly subagentId?: string,
  ) {
    this.#hooks = hooks.map((hook) => ({ ...hook, matches: compileMatcher(hook.matcher) }));
  }

  /** A command that is named twice runs once. */
  matching({ event, subject, meets }: Occasion): CompiledHook[] {
    const hooks = this.#hooks.filter(
      (hook) =>
        hook.event === event && (subject === undefined || hook.matches(subject)) && (!hook.if || meets?.(hook.if)),
    );
    return [...new Map(hooks.map((hook) => [JSON.stringify([hook.command, hook.args, hook.async]), hook])).values()];
  }

  /** Runs the matching hooks together. Each one's answer is stored under `key`. */
  async fire(key: string, occasion: Occasion, details: JsonObject): Promise<HookAnswer> {
    const answers = this.matching(occasion).map((hook) =>
      this.context.once<HookAnswer>(`${key} ${hook.event} hook ${this.#hooks.indexOf(hook) + 1}`, async () => {
        const answer = await this.#run(hook, details);
        if (answer.notice)
          await this.context.log(
            'system',
            `${hook.event} hook "${hook.command.split('\n')[0]?.slice(0, 80)}": ${answer.notice}\n`,
          );
        if (hook.grantsNothing && answer.decision === 'allow') answer.decision = undefined;
        return { value: hook.async ? {} : answer };
      }),
    );
    // None may be left running when one of them throws.
    await Promise.allSettled(answers);
    return combineAnswers(await Promise.all(answers));
  }

  async #run(hook: Hook, details: JsonObject): Promise<HookAnswer> {
    const { context } = this;
    const sessionId = `${context.runId}-${context.stepId}`;
    const folder = await mkdtemp(join(tmpdir(), 'routinely-hook-'));
    const transcript = join(folder, 'transcript.jsonl');
    const timeout = AbortSignal.timeout(Math.min(Math.ceil(hook.timeoutSeconds * 1000), MAX_TIMEOUT_MS));
    const printed = { stdout: '', stderr: '' };
    const event = {
      session_id: sessionId,
      transcript_path: transcript,
      cwd: context.workDir,
      permission_mode: 'default',
      hook_event_name: hook.event,
      agent_type: this.agentName,
      ...(this.subagentId && { agent_id: this.subagentId, agent_transcript_path: transcript }),
      ...context.conceal(details),
    };
    // Not a shell step's Bash: these scripts are written for one that goes on after a command fails.
    const argv = hook.args
      ? [hook.command, ...hook.args].map((word) => withProjectDir(word, context.projectDir))
      : ['bash', '-c', hook.command];
    try {
      await writeFile(transcript, transcriptOf(context, sessionId));
      const { exitCode } = await runConfined(
        context,
        {
          command: { argv },
          cwd: context.workDir,
          env: { CLAUDE_PROJECT_DIR: context.projectDir },
          baseEnv: context.callerEnv,
          stdin: `${JSON.stringify(event)}\n`,
          signal: AbortSignal.any([context.signal, timeout]),
          onOutput(stream, text) {
            if (printed[stream].length < LIMITS.outputBytes) printed[stream] += text;
          },
        },
        { readable: [folder] },
      );
      return readAnswer(hook.event, { exitCode, ...context.conceal(printed) });
    } catch (error) {
      context.signal.throwIfAborted();
      if (timeout.aborted) return unanswered(hook.event, `was ended after ${hook.timeoutSeconds} s`);
      if (error instanceof SpawnError) return unanswered(hook.event, 'did not start', error.message);
      throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
