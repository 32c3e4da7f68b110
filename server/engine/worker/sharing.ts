import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than a notice takes to reach the other processes. */
const HEAD_START_MS = 25;
const MS_FOR_EACH_RUN = 2;
const MAX_PAUSE_MS = 50;

/** Spreads runs over workers: each takes a few at first and more while more wait, and the less busy come first. */
export class Sharing {
  /** Alone, a worker takes all that it has room for, at once. */
  hasPeers = false;
  #allowance = 1;
  #pause: AbortController | undefined;

  async giveWay(running: number): Promise<void> {
    if (!this.hasPeers || running === 0) return;
    this.#pause = new AbortController();
    const ms = Math.min(MAX_PAUSE_MS, HEAD_START_MS + running * MS_FOR_EACH_RUN);
    await sleep(ms, undefined, this.#pause).catch(() => {});
    this.#pause = undefined;
  }

  becameIdle(): void {
    this.#pause?.abort();
  }

  shareOf(free: number): number {
    return this.hasPeers ? Math.min(free, this.#allowance) : free;
  }

  took(count: number): void {
    this.#allowance = Math.max(1, Math.ceil(count * 1.5));
  }
}
