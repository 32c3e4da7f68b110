import { setImmediate as nextTurn } from 'node:timers/promises';
import { isElementId, waitsForElements } from '@/lib/run/elements';
import { isStopped } from '@/lib/run/next';
import { touchedBy } from '@/lib/run/reopening';
import { stepOf, timeLimitOf, workedMs } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { receiveNews, revivedBy } from './children/news';
import { after } from './clock';
import { reopenSteps } from './decisions';
import { endingOf } from './ending';
import { type ChildMessage, ClaimLost, type Journal, type Message } from './journal/journal';
import { obeyOrder } from './orders';
import type { Engine, RunContext, StoredRun } from './run-context';
import { receiveSignal } from './signals';
import { advanceStep, failStep, StepControl } from './step';
import { takeUp } from './take-up';
import { Turns } from './turns';

/** A shorter wait is sat out: parking and waking would cost more than they save. */
const PARK_AFTER_MS = 60_000;
/** Unless other runs need the place that it takes up. */
const CROWDED_PARK_AFTER_MS = 1_000;
/** Never for long, since its children may need its place in the worker. */
const [MIN_LINGER_MS, MAX_LINGER_MS] = [100, 3_000];
/** More steps at once than this would run a machine out of processes or open files. */
const MAX_ACTIVE_STEPS = 256;
/** Pure steps never wait, so a long series of them lets other work in this often. */
const YIELD_AFTER_MS = 10;

export interface Drive {
  /** Resolves when the run has settled or was drained. Rejects when it was abandoned, or cannot be written. */
  finished: Promise<void>;
  checkInbox(): void;
  /** Starts no more calls, and finishes once those under way are committed. */
  drain(): void;
  /** Ends the calls under way and writes nothing more. */
  abandon(reason: unknown): void;
}

interface DriveOptions {
  hasMail: boolean;
  /** This worker may carry out a cancel, but must leave every call to another. */
  lacksLabels?: boolean;
}

/** The one interpreter: takes a run from its stored events as far as it can go. */
export function drive(run: StoredRun, journal: Journal, engine: Engine, options: DriveOptions): Drive {
  return new Driver(run, journal, engine, options.hasMail, options.lacksLabels);
}

function finite(time: number | undefined): number | undefined {
  return Number.isFinite(time) ? time : undefined;
}

class Driver implements Drive {
  readonly finished: Promise<void>;
  readonly #run: RunContext;
  readonly #active = new Map<string, StepControl>();
  /** Steps that may have something to do. */
  readonly #due = new Set<string>();
  readonly #sleepers = new Map<string, number>();
  readonly #turns: Turns;
  /** It lacks a slot, or its worker lacks its labels. */
  readonly #startsNoCall: boolean;
  /** A step could go on, but for that. */
  #wantsCall = false;
  #draining = false;
  /** Until when it stays for news of its children. */
  #lingerEnd: number | undefined;
  #fault: { reason: unknown } | undefined;
  #wake = (): void => {};

  constructor(
    stored: StoredRun,
    private readonly journal: Journal,
    engine: Engine,
    private hasMail: boolean,
    private readonly lacksLabels = false,
  ) {
    this.#startsNoCall = stored.lacksSlot || lacksLabels;
    this.#run = takeUp(stored, journal, engine, (error) => this.abandon(error));
    this.#turns = new Turns(this.#run.state, (step) => this.#due.add(step));
    this.#reconsiderAll();
    this.finished = this.#loop().finally(() => this.abandon(undefined));
  }

  checkInbox(): void {
    this.hasMail = true;
    this.#wake();
  }

  drain(): void {
    this.#draining = true;
    for (const control of this.#active.values()) control.draining = true;
    this.#wake();
  }

  abandon(reason: unknown): void {
    this.#fault ??= { reason };
    this.#run.recorder.close();
    for (const control of this.#active.values()) control.stop();
    this.#wake();
  }

  async #loop(): Promise<void> {
    // A run that waits in line must see what the run before it leaves.
    if (this.#run.artifacts && !this.#startsNoCall) await this.#run.artifacts.open();
    let yieldAt = performance.now() + YIELD_AFTER_MS;
    for (;;) {
      // A rehearsal gives way each time, so that the order of its calls does not depend on the machine's speed.
      if (this.#run.engine.rehearsal || performance.now() > yieldAt) {
        await nextTurn();
        yieldAt = performance.now() + YIELD_AFTER_MS;
      }
      if (this.#fault) throw this.#fault.reason;
      if (this.hasMail) {
        await this.#readInbox();
        continue;
      }
      this.#enforceTimeout();
      const wakeAt = this.#wakeSleepers();
      if (!this.#draining) this.#launchDue();

      if (this.#active.size > 0) await this.#pause(wakeAt);
      else if (this.#draining && !this.#isOver()) return this.#run.recorder.commit();
      else if (this.#wantsCall && this.lacksLabels) return this.#run.recorder.commit();
      else if (wakeAt !== undefined && !this.#shouldPark()) await this.#pause(wakeAt);
      else if (this.#lingerMs() > 0) await this.#pause(wakeAt, this.#lingerMs());
      else if (await this.#settle(finite(wakeAt))) return;
      else if ((await this.#readInbox()) === 0) throw new ClaimLost();
    }
  }

  async #settle(wakeAt: number | undefined): Promise<boolean> {
    const { recorder, workspace, artifacts } = this.#run;
    if (this.#wantsCall) return recorder.settle({ type: 'run.parked', status: 'queued', wakeAt });
    const ending = (artifacts && (await artifacts.close())) ?? endingOf(this.#run, wakeAt);
    if (workspace && ending.type === 'run.ended') await workspace.close(this.#run, ending.status === 'succeeded');
    return recorder.settle(ending);
  }

  #isOver(): boolean {
    return this.#due.size === 0 && this.#sleepers.size === 0;
  }

  /** A wait for a person is never sat out, however soon it expires. */
  #shouldPark(): boolean {
    if (this.#startsNoCall) return true;
    const { state, engine } = this.#run;
    const soon = engine.clock.now() + (engine.isCrowded?.() ? CROWDED_PARK_AFTER_MS : PARK_AFTER_MS);
    return this.journal.canPark && [...this.#sleepers].every(([id, until]) => until > soon || stepOf(state, id).review);
  }

  /** Children that work often end soon, and the longer a run is, the more it costs to pick up again. */
  #lingerMs(): number {
    const { work, eventCount, steps } = this.#run.state;
    if (work.calls === 0) return 0;
    this.#lingerEnd ??= performance.now() + Math.min(MAX_LINGER_MS, MIN_LINGER_MS + eventCount + steps.size);
    return this.#lingerEnd - performance.now();
  }

  #launchDue(): void {
    for (const id of this.#due) {
      if (this.#active.size >= MAX_ACTIVE_STEPS) return;
      if (this.#active.has(id)) continue;
      this.#due.delete(id);
      const control = new StepControl();
      control.draining = this.#startsNoCall;
      this.#active.set(id, control);
      advanceStep(this.#run, id, control).then(
        (until) => this.#afterStep(id, until),
        (error) => this.#afterFault(id, error),
      );
    }
  }

  #afterStep(id: string, until: number | undefined): void {
    const { state } = this.#run;
    this.#active.delete(id);
    if (this.#startsNoCall && until !== undefined && until <= this.#run.engine.clock.now()) this.#wantsCall = true;
    else if (until !== undefined && !this.#due.has(id)) this.#sleepers.set(id, until);
    if (hasEnded(stepOf(state, id).status)) {
      for (const next of state.graph.get(id) ?? []) if (state.unmet.get(next) === 0) this.#due.add(next);
    }
    this.#turns.after(id);
    this.#wake();
  }

  /** A template's error, or a fault of the engine's own. Either would come again at a takeover, so the step fails. */
  #afterFault(id: string, error: unknown): void {
    if (this.#fault) return;
    failStep(this.#run, id, error);
    this.#afterStep(id, undefined);
  }

  /** Returns when the next of those that sleep on is due. */
  #wakeSleepers(): number | undefined {
    let earliest: number | undefined;
    for (const [id, until] of this.#sleepers) {
      if (until > this.#run.engine.clock.now()) {
        earliest = Math.min(until, earliest ?? until);
      } else {
        this.#sleepers.delete(id);
        this.#due.add(id);
      }
    }
    return earliest;
  }

  async #pause(wakeAt: number | undefined, atMostMs?: number): Promise<void> {
    if (this.#fault || this.hasMail) return;
    const timers: (() => void)[] = [];
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      const timeLeft = this.#timeLeftMs();
      if (wakeAt !== undefined && Number.isFinite(wakeAt)) timers.push(this.#run.engine.clock.wakeAt(wakeAt, resolve));
      if (atMostMs !== undefined) timers.push(after(atMostMs, resolve));
      if (timeLeft !== undefined && this.#active.size > 0) timers.push(after(timeLeft, resolve));
    });
    for (const cancel of timers) cancel();
  }

  #timeLeftMs(): number | undefined {
    const { state, engine } = this.#run;
    const timeoutSeconds = timeLimitOf(state);
    if (timeoutSeconds === undefined || state.stopping) return undefined;
    return timeoutSeconds * 1000 - workedMs(state, engine.clock.now());
  }

  #enforceTimeout(): void {
    const timeLeft = this.#timeLeftMs();
    if (timeLeft === undefined || timeLeft > 0 || (this.#active.size === 0 && this.#isOver())) return;
    this.#run.recorder.record({ type: 'run.stopping', reason: 'timeout' });
    this.#reconsiderAll();
  }

  async #readInbox(): Promise<number> {
    const { state, recorder } = this.#run;
    this.hasMail = false;
    const messages = await this.journal.readInbox(state.inboxRead);
    if (messages.length === 0) return 0;
    for (const message of messages) this.#obey(message);
    recorder.record({ type: 'inbox.read', count: state.inboxRead + messages.length });
    this.#lingerEnd = undefined;
    if (messages.some(({ type }) => type !== 'signal' && type !== 'child')) this.#reconsiderAll();
    for (const message of messages) if (message.type === 'child') this.#revive(message);
    return messages.length;
  }

  #obey(message: Message): void {
    const { state } = this.#run;
    if (message.type === 'signal') {
      if (receiveSignal(this.#run, message)) this.#rouse(message.step);
      return;
    }
    if (message.type === 'child') {
      receiveNews(this.#run, message);
      if (state.steps.get(message.step)?.startedAt !== undefined) this.#rouse(message.step);
      return;
    }
    obeyOrder(this.#run, message, (steps) => this.#isBusy(steps));
  }

  #isBusy(steps: string[]): boolean {
    const { state } = this.#run;
    return touchedBy(state, steps).some((id) => this.#active.has(id) && !waitsForElements(stepOf(state, id)));
  }

  #revive({ step, news }: ChildMessage): void {
    const steps = revivedBy(this.#run.state, step);
    if (steps.length === 0 || this.#isBusy(steps)) return;
    reopenSteps(this.#run, steps, news.routine);
    this.#reconsiderAll();
  }

  #rouse(id: string): void {
    this.#sleepers.delete(id);
    this.#due.add(id);
  }

  #reconsiderAll(): void {
    const { state } = this.#run;
    this.#wantsCall = false;
    this.#sleepers.clear();
    this.#due.clear();
    this.#turns.clear();
    for (const [id, step] of state.steps) {
      if (isStopped(state, step)) this.#active.get(id)?.stop();
      if (hasEnded(step.status) || state.unmet.get(id)) continue;
      if (isElementId(id) && step.status === 'pending' && !this.#active.has(id)) continue;
      this.#turns.keep(id);
      this.#due.add(id);
    }
  }
}
