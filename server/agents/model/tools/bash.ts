import { z } from 'zod';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import type { CallContext } from '@/server/engine/agent';
import { refusalWithout } from '@/server/engine/confinement/confinement';
import { probeInstalled, probeSandbox } from '@/server/platform/sandbox';
import { type ProcessRequest, runProcess } from '@/server/platform/spawn';
import { headOf, tailOf, tailWindow } from '../../excerpt';
import { setAsideNewProtected } from '../guard/set-aside';
import { defineTool, invalid } from './define';
import type { ToolScope } from './tool';

const DEFAULT_MS = 120_000;
const MAX_MS = 600_000;
/** Of each end of a stream. */
const KEPT_LENGTH = 50_000;
/** Models write for a plain shell, in which `grep x | head` and `false; echo $?` go through. */
const PLAIN_SHELL = 'set +e +o pipefail; ';
const SANDBOX_SIGN =
  /Read-only file system|resource busy|Network is unreachable|EROFS|EAI_AGAIN|resolve host|name resolution/i;

export const bashTool = defineTool({
  name: 'Bash',
  description:
    'Runs a Bash command in the work folder, and gives what it printed. Each call is a new shell with no terminal ' +
    'and no input: variables, "cd" and background processes end with it. In a sandbox, /tmp is new for each call too, ' +
    'only some paths are writable, there may be no network, and hidden files such as .env* look empty, to Git too. ' +
    'Use the file tools to read, search and edit, if you have them.',
  readOnly: false,
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().positive().optional().describe(`Milliseconds: ${DEFAULT_MS} by default, ${MAX_MS} at most.`),
    description: z.string().optional().describe('What it does, in a few words, for the person who reads the run.'),
    run_in_background: z.boolean().optional().describe('Not available. Start and use a server within one command.'),
  }),
  access: ({ command }) => ({ kind: 'command', command }),
  async run({ command, timeout = DEFAULT_MS, run_in_background }, scope) {
    if (run_in_background) {
      throw invalid('Nothing outlives a call. Start it with "&" and use it in the same command, or run it to its end.');
    }
    const { context } = scope;
    const printed = { stdout: new Ends(), stderr: new Ends() };
    const stop = new AbortController();
    const stopBecause = (reason: string) => stop.abort(new Error(`The command was ended: ${reason}.`));
    const limitMs = Math.min(timeout, MAX_MS);
    const timer = setTimeout(stopBecause, limitMs, `it passed its time-out of ${limitMs} ms`);
    const request: ProcessRequest = {
      command: { script: PLAIN_SHELL + command },
      cwd: context.workDir,
      env: { NO_COLOR: '1' },
      signal: AbortSignal.any([context.signal, stop.signal]),
      onOutput(stream, text) {
        if (printed[stream].add(text) > LIMITS.logBytes)
          stopBecause(`it printed over ${LIMITS.logBytes / MEGABYTE} MB`);
      },
    };
    const { exitCode, notes, isConfined } = await execute(request, scope)
      .catch((error) => {
        if (error !== stop.signal.reason) throw error;
        return { exitCode: undefined, notes: [], isConfined: false };
      })
      .finally(() => clearTimeout(timer));

    const [stdout, stderr] = [printed.stdout.text(context), printed.stderr.text(context)];
    const ending = exitCode === undefined ? stop.signal.reason.message : exitCode !== 0 && `Exit code ${exitCode}`;
    const isLimit = ending && isConfined && SANDBOX_SIGN.test(stdout + stderr);
    const hint =
      isLimit &&
      "[This ran in a sandbox, which limits writes and the network. Only the routine's author can widen it.]";
    const text = [ending, stdout.trimEnd(), stderr.trimEnd(), ...notes, hint].filter(Boolean).join('\n');
    const response = { stdout, stderr, interrupted: exitCode === undefined };
    return { text: text || '[The command succeeded and printed nothing.]', response, ...(ending && { isError: true }) };
  },
});

async function execute(request: ProcessRequest, { paths, context }: ToolScope) {
  const confinement = await context.confinement();
  const { sandbox, fault } = await (confinement ? probeInstalled() : probeSandbox());
  if (confinement && !sandbox) throw invalid(refusalWithout(fault));
  if (confinement?.refusal) throw invalid(confinement.refusal);
  if (!sandbox) {
    const { exitCode, endedLeftovers } = await runProcess(request);
    return { exitCode, notes: endedLeftovers ? ['[Its background processes were ended.]'] : [], isConfined: false };
  }
  const policy = await paths.sandboxPolicy();
  const visible = [context.projectDir, ...(policy.visible ?? [])];
  const notes: string[] = [];
  const { exitCode, restored } = await sandbox
    .run(request, confinement?.narrow(policy) ?? { ...policy, visible })
    .finally(async () => {
      notes.push(...(await setAsideNewProtected(policy)));
      for (const note of notes) await context.log('system', `${note}\n`);
    });
  notes.push(...restored.map((link) => `[${link} is protected, and was put back as it was.]`));
  return { exitCode, notes, isConfined: true };
}

/** The start and the end of a stream, in bounded memory. */
class Ends {
  #head = '';
  #tail = '';
  #length = 0;

  /** Gives the length so far. */
  add(text: string): number {
    const window = tailWindow(KEPT_LENGTH);
    if (this.#head.length < window) this.#head += text;
    this.#tail += text;
    if (this.#tail.length > 4 * window) this.#tail = this.#tail.slice(-window);
    this.#length += text.length;
    return this.#length;
  }

  text(context: CallContext): string {
    if (this.#length <= 2 * KEPT_LENGTH) return this.#tail;
    const gap = `[About ${this.#length - 2 * KEPT_LENGTH} characters were left out. Send long output to a file.]`;
    return [headOf(this.#head, KEPT_LENGTH, context), gap, tailOf(this.#tail, KEPT_LENGTH, context)].join('\n');
  }
}
