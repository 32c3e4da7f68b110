import type { Clock } from '../clock';

/** A driver gives way for one turn at a time, so after this many with no look at the clock all are asleep. */
const QUIET_TURNS = 3;

/** Stands still while anything works, and then jumps to the end of the next wait. */
export class VirtualClock implements Clock {
  readonly #timers = new Set<{ time: number; callback: () => void }>();
  #quietTurns = 0;
  #holds = 0;
  #isWatching = false;

  constructor(private time: number) {}

  now = (): number => {
    this.#quietTurns = 0;
    return this.time;
  };

  wakeAt(time: number, callback: () => void): () => void {
    const timer = { time, callback };
    this.#timers.add(timer);
    this.#watch();
    return () => void this.#timers.delete(timer);
  }

  /** For work that takes real time. */
  async holdFor<Result>(work: Result | Promise<Result>): Promise<Result> {
    this.#holds++;
    try {
      return await work;
    } finally {
      this.#holds--;
      this.#watch();
    }
  }

  #watch(): void {
    this.#quietTurns = 0;
    if (!this.#isWatching) setImmediate(this.#turn);
    this.#isWatching = true;
  }

  #turn = (): void => {
    this.#isWatching = this.#holds === 0 && this.#timers.size > 0;
    if (!this.#isWatching) return;
    setImmediate(this.#turn);
    if (++this.#quietTurns < QUIET_TURNS) return;
    this.#quietTurns = 0;
    const next = [...this.#timers].reduce((first, timer) => (timer.time < first.time ? timer : first));
    this.time = Math.max(this.time, next.time);
    this.#timers.delete(next);
    next.callback();
  };
}
