import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { findEffect } from '@/lib/run/effects';
import { type Attempt, stepOf } from '@/lib/run/state';
import { tokensIn } from '@/lib/run/usage';
import { signalKey } from '@/lib/run/waits';
import { sha256 } from '@/server/platform/hash';
import {
  type Effect,
  type EffectOptions,
  type EffectResult,
  Parked,
  type ToolAnswer,
  type ToolQuestion,
} from './agent';
import type { PauseReview } from './pauses';
import { maskText, type RunContext } from './run-context';

const MAX_WHAT_LENGTH = 2_000;

/** What a call keeps, and what it must wait for. All of it belongs to the step's latest attempt. */
export class Effects {
  /** Why the call goes no further: it needs a person, or a worker goes on with it later, after a wait or a shutdown. */
  halt: PauseReview | 'handover' | undefined;
  readonly #inFlight = new Map<string, Promise<Json>>();

  constructor(
    private readonly run: RunContext,
    private readonly step: Step,
    private readonly call: { readonly signal: AbortSignal; isDraining(): boolean },
  ) {}

  /** A copy, so that what an agent does to it cannot make this run differ from its replay. */
  recorded(key: string): Json | undefined {
    const value = findEffect(this.#attempt(), key)?.value;
    return this.#isSealed() && typeof value === 'string' ? JSON.parse(value) : structuredClone(value);
  }

  async once(key: string, effect: Effect, options: EffectOptions): Promise<Json> {
    const known = this.recorded(key);
    if (known !== undefined) return known;
    const work =
      this.#inFlight.get(key) ?? this.#perform(key, effect, options).finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, work);
    return work;
  }

  async ask(key: string, { title, tool, input, reason }: ToolQuestion): Promise<ToolAnswer> {
    const shown = this.run.vault?.mask(input) ?? input;
    const digest = sha256(JSON.stringify([tool, shown]));
    const answer = this.#attempt().answers?.findLast((given) => given.key === key && given.digest === digest);
    if (answer) return { allowed: answer.action === 'approve', by: answer.by, comment: answer.comment };
    const pause = { type: 'tool' as const, key, digest, tool, input: shown, reason: maskText(this.run, reason) };
    throw this.#stop({ kind: 'tool', title, pause });
  }

  async wait(key: string, until: number | undefined): Promise<Json | undefined> {
    const { state, recorder, engine } = this.run;
    const step = this.step.id;
    if (this.recorded(signalKey(key)) === undefined) {
      this.#assertMayGoOn();
      if (until === undefined || until > engine.clock.now()) {
        recorder.record({ type: 'step.waiting', step, key, until });
        throw this.#stop('handover');
      }
      recorder.record({ type: 'effect.recorded', step, key: signalKey(key), value: {} });
    }
    if (stepOf(state, step).awaited === key) recorder.record({ type: 'step.woken', step });
    return (this.recorded(signalKey(key)) as { value?: Json }).value;
  }

  /** An effect that outlived its call would be stored with the wrong attempt, or not at all. */
  async settle(): Promise<void> {
    while (this.#inFlight.size > 0) await Promise.allSettled(this.#inFlight.values());
  }

  async #perform(key: string, effect: Effect, { unsafe, ifCutOff, spends }: EffectOptions): Promise<Json> {
    const { recorder, budget } = this.run;
    const attempt = this.#attempt();
    const what = attempt.underWay && Object.hasOwn(attempt.underWay, key) ? attempt.underWay[key] : undefined;
    // `idempotent` speaks for the step's own call, and not for a repair after it.
    if (what !== undefined && !(this.step.idempotent && attempt.endedAt === undefined)) {
      const answer = attempt.answers?.findLast((given) => given.key === key && given.pause === 'cut-off');
      if (answer?.action === 'skip' && ifCutOff !== undefined) return this.#keep(key, { value: ifCutOff });
      throw this.#stop(cutOffReview(key, what, ifCutOff !== undefined));
    }

    this.#assertMayGoOn();
    const grant = spends && (await budget.reserve(spends, this.call.signal));
    if (spends && !grant) throw this.#stop(budget.reviewOf(spends.least ?? spends));
    try {
      this.#assertMayGoOn();
      if (unsafe !== undefined) {
        const words = maskText(this.run, unsafe).slice(0, MAX_WHAT_LENGTH).toWellFormed();
        recorder.record({ type: 'effect.started', step: this.step.id, key, what: words });
        await recorder.commit();
      }
      const result = await effect({ share: grant?.share ?? 1 });
      if (!result.starved || !spends) return await this.#keep(key, result);

      const { usage } = result;
      await this.#keep(`${key} cut short ${this.#attempt().effects.length}`, { value: null, usage });
      throw this.#stop(budget.reviewOf(usage ? { usd: usage.costUsd, tokens: tokensIn(usage) } : spends));
    } finally {
      await grant?.release();
    }
  }

  async #keep(key: string, { value, usage, failed }: EffectResult): Promise<Json> {
    const text = JSON.stringify(value);
    if (this.#isSealed() && value !== null) this.run.vault?.learn(`${this.step.id} ${key}`, text);
    const kept = this.#isSealed() && value !== null ? text : JSON.parse(text);
    this.run.recorder.record({ type: 'effect.recorded', step: this.step.id, key, value: kept, usage, failed });
    await this.run.recorder.commit();
    return JSON.parse(text);
  }

  /** Once one conversation waits, those beside it start nothing new, so that the person is asked soon. */
  #assertMayGoOn(): void {
    this.call.signal.throwIfAborted();
    if (this.halt || this.call.isDraining()) throw this.#stop('handover');
  }

  #stop(halt: PauseReview | 'handover'): Parked {
    this.halt ??= halt;
    return new Parked();
  }

  /** The step's secret fields may be anywhere in an effect, and are not known yet. So all of it is a secret. */
  #isSealed(): boolean {
    return this.step.secretFields.length > 0 && this.#attempt().endedAt === undefined;
  }

  #attempt(): Attempt {
    return stepOf(this.run.state, this.step.id).attempts.at(-1) as Attempt;
  }
}

function cutOffReview(key: string, what: string, canGoOn: boolean): PauseReview {
  const message = `A call was cut off: ${what}\nIt may or may not have taken effect, so it was not repeated.`;
  return {
    kind: 'failure',
    title: `Did this take effect? ${what}`,
    error: { type: 'outcome.unknown', message },
    pause: { type: 'cut-off', key, what, canGoOn },
  };
}
