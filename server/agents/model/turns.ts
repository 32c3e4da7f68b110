import { setTimeout as sleep } from 'node:timers/promises';
import { type TurnRecord, turnKey } from '@/lib/conversation/record';
import { formatDuration } from '@/lib/duration';
import type { ModelAgent } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import type { CallContext } from '@/server/engine/agent';
import { chooseModel, type ModelChoice, mostItMayCost } from './models';
import { rungKey } from './rungs';
import { stored } from './stored';
import { type TurnRequest, takeTurn } from './turn';

const MAX_RETRIES = 4;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** In tokens. A turn is sent on the end of a budget only if that pays for a reply of this length. */
const SHORTEST_USEFUL_REPLY = 1_024;

/** The model of a rung, as it was when the conversation first used it. Only the endpoint is looked up afresh. */
export async function pinModel(
  agent: ModelAgent,
  context: CallContext,
  rung: number,
): Promise<ModelChoice | { failure: Failure }> {
  const choice = chooseModel(agent, context, rung);
  if ('failure' in choice) return choice;
  const { model, canMoveUp, contextTokens, maxTokens, supports } = choice;
  const value = { model, canMoveUp, contextTokens, maxTokens, supports };
  return { ...choice, ...(await stored(context, rungKey(rung), async () => ({ value }))) };
}

/** How long to wait after the nth failure in a row. The jitter keeps parallel agents from coming back together. */
function retryDelayMs(failures: number, { retryAfterSeconds }: Failure): number {
  const backOff = FIRST_DELAY_MS * 2 ** (failures - 1) * (1 - Math.random() / 4);
  return Math.min(retryAfterSeconds === undefined ? backOff : retryAfterSeconds * 1000, LONGEST_DELAY_MS);
}

/** A conversation's requests. Each is committed with its cost, a broken one too, and none is sent twice. */
export class Turns {
  /** The number of the latest. */
  number = 0;
  #notes: string[] = [];

  constructor(
    public choice: ModelChoice,
    private readonly context: CallContext,
  ) {}

  /** Tells a person what led to the next turn, unless that turn is only replayed. */
  note(text: string): void {
    this.#notes.push(text);
  }

  /** Ends with a reply, or with a failure that retrying has not mended. `tokens` is the request's likely size. */
  async take(request: TurnRequest, tokens: number, isSummary?: true): Promise<TurnRecord> {
    const { context } = this;
    // Replayed failures do not count, so a resumed step has all its retries again.
    for (let failures = 0; ; ) {
      const isNew = context.recorded(turnKey(this.number + 1)) === undefined;
      const turn = await this.#takeOne(request, tokens, { isSummary, isLastTry: failures === MAX_RETRIES });
      if ('reply' in turn || !turn.canRetry) return turn;
      if (!isNew) continue;
      const delayMs = retryDelayMs(++failures, turn.failure);
      const retry = `Trying again in ${formatDuration(delayMs)} (${failures} of ${MAX_RETRIES}).`;
      await context.log('system', `${turn.failure.message} ${retry}\n`);
      await sleep(delayMs, undefined, { signal: context.signal });
    }
  }

  #takeOne(
    request: TurnRequest,
    tokens: number,
    { isSummary, isLastTry }: { isSummary?: true; isLastTry: boolean },
  ): Promise<TurnRecord> {
    const { choice, context } = this;
    const notes = this.#notes.length > 0 ? this.#notes.splice(0) : undefined;
    const [most, least] = [request.max_tokens, Math.min(request.max_tokens, SHORTEST_USEFUL_REPLY)];
    const spending = (reply: number) => ({ usd: mostItMayCost(choice, tokens, reply), tokens: tokens + reply });

    const take = async ({ share }: { share: number }) => {
      for (const note of notes ?? []) await context.log('system', `${note}\n`);
      const max_tokens = Math.floor(least + share * (most - least));
      const { turn, usage } = await takeTurn(choice, { ...request, max_tokens }, context, { isQuiet: isSummary });
      const value: TurnRecord = { ...turn, notes, isSummary };
      if ('reply' in value)
        return { value, usage, starved: max_tokens < most && value.reply.stopReason === 'max_tokens' };
      if (value.canRetry && isLastTry) {
        value.canRetry = false;
        value.failure.message += ` It was tried ${MAX_RETRIES + 1} times.`;
      }
      return { value, usage, failed: true };
    };
    return stored<TurnRecord>(context, turnKey(++this.number), take, {
      spends: { ...spending(most), least: spending(least) },
    });
  }
}
