import { READ_RESULT_TOOL, type ToolRecord, toolKey } from '@/lib/conversation/record';
import { isJsonObject, type JsonObject } from '@/lib/json';
import type { CallContext } from '@/server/engine/agent';
import { describeCall, describeOutcome } from './call-lines';
import { parseOrNothing } from './find-json';
import type { Gate } from './guard/gate';
import type { Answer } from './history';
import { LongResults } from './long-results';
import type { ToolCall } from './reply';
import { stored } from './stored';
import type { Tool } from './tools/tool';

const READS_AT_ONCE = 10;

/** Carries out a conversation's tool calls. */
export class Calls {
  readonly #tools: Map<string, Tool>;
  readonly #results = new LongResults();

  constructor(
    tools: Tool[],
    private readonly gate: Gate,
    private readonly context: CallContext,
  ) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** Consecutive read-only calls run together, and any other alone. `stop` is why a hook ended the conversation. */
  async run(calls: ToolCall[], resultLength: number): Promise<{ answers: Answer[]; stop?: string }> {
    const answers: Answer[] = [];
    for (const batch of this.#batchesOf(calls)) {
      // A call that parks the run must wait for those beside it, or their results would be lost.
      const settled = await Promise.allSettled(batch.map((call) => this.#use(call, resultLength)));
      for (const outcome of settled) {
        if (outcome.status === 'rejected') throw outcome.reason;
        if (outcome.value.stop !== undefined) return { answers, stop: outcome.value.stop };
        answers.push(outcome.value);
      }
    }
    return { answers };
  }

  #batchesOf(calls: ToolCall[]): ToolCall[][] {
    const batches: ToolCall[][] = [];
    for (const call of calls) {
      const last = batches.at(-1);
      if (last && last.length < READS_AT_ONCE && [...last, call].every((it) => this.#isReadOnly(it))) last.push(call);
      else batches.push([call]);
    }
    return batches;
  }

  #isReadOnly({ name }: ToolCall): boolean {
    return this.#tools.get(name)?.readOnly ?? true;
  }

  async #use(call: ToolCall, resultLength: number): Promise<Answer & { stop?: string }> {
    const { context } = this;
    context.signal.throwIfAborted();
    const key = toolKey(call.turn, call.position);
    const [parsed] = parseOrNothing(call.json);
    const input = isJsonObject(parsed) ? parsed : undefined;
    const isNew = context.recorded(key) === undefined;
    const heading = isNew ? describeCall(call.name, input ?? {}, context) : '';
    let isTold = false;
    // A call that runs alone may take long, so it is told as it starts. One that only waits must not look as if it ran.
    const announced = (tool: Tool): Tool => ({
      ...tool,
      async run(given, scope) {
        isTold = !tool.readOnly && !tool.staysInRun;
        if (isTold) await context.log('system', `${heading}\n`);
        return tool.run(given, scope);
      },
    });

    const tool = this.#tools.get(call.name);
    const record =
      tool && input
        ? await this.gate.use(key, announced(tool), { id: call.id, input })
        : await stored(context, key, async () => ({ value: this.#answerAlone(call, input, resultLength) }));
    if (isNew) await context.log('system', `${isTold ? ' ' : heading} → ${describeOutcome(record, context)}\n`);

    // Masked before it is cut, since half a secret cannot be found.
    const whole = context.conceal(record.text);
    const text = this.#results.add(call, whole, call.name === READ_RESULT_TOOL ? whole.length : resultLength);
    return { call, text, isError: record.isError, media: record.media, stop: record.stop };
  }

  /** The record of a call that reaches no tool. */
  #answerAlone({ id, name }: ToolCall, input: JsonObject | undefined, resultLength: number): ToolRecord {
    const call = { id, tool: name, input: input ?? {}, ms: 0 };
    if (!input) return { ...call, isError: true, text: 'The input is not a valid JSON object, so nothing was run.' };
    if (name === READ_RESULT_TOOL) return { ...call, ...this.#results.read(input, resultLength) };
    const offered = this.#tools.size > 0 ? `Yours are ${[...this.#tools.keys()].join(', ')}.` : 'Do without it.';
    return { ...call, isError: true, refusedBy: 'rule', text: `There is no tool "${name}" for this agent. ${offered}` };
  }
}
