import { applyChange, type Board, boardOf } from '@/lib/team/board';
import { type Change, type Entry, entryKey } from '@/lib/team/entry';
import { type CallContext, Parked } from '@/server/engine/agent';
import { stored } from '../stored';

/** A team's board with its storage. Changes are decided one at a time, so no two members can claim one task. */
export class BoardKeeper {
  readonly board: Board = boardOf([]);
  readonly #byCause = new Map<string, Entry>();
  readonly #watchers = new Set<() => void>();
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly context: CallContext) {
    for (;;) {
      const entry = context.recorded(this.#nextKey) as Entry | undefined;
      if (!entry) break;
      this.#apply(entry);
    }
  }

  /** The entry that `cause` made before, or else the one that `decide` makes of the board as it now stands. */
  write<Made extends Change | undefined>(cause: string, decide: (board: Board) => Made): Promise<Made> {
    const written = this.#queue.then(async () => {
      const known = this.#byCause.get(cause);
      if (known) return known as Change as Made;
      this.assertOpen();
      const change = decide(this.board);
      if (!change) return change;
      const entry = await stored<Entry>(this.context, this.#nextKey, async () => ({ value: { ...change, cause } }));
      this.#apply(entry);
      return entry as Change as Made;
    });
    this.#queue = written.catch(() => {});
    return written;
  }

  /** Writes as soon as `decide` has something to write. */
  async writeWhen<Made extends Change>(cause: string, decide: (board: Board) => Made | undefined): Promise<Made> {
    for (;;) {
      const changed = new Promise<void>((resolve) => this.#watchers.add(resolve));
      const entry = await this.write(cause, decide);
      if (entry) return entry;
      await changed;
    }
  }

  /** A cause for a change that no replay comes back to. */
  get freshCause(): string {
    return crypto.randomUUID();
  }

  /** Those who wait for the board stop, and nothing new is begun. */
  close(): void {
    this.#isClosed = true;
    this.#notify();
  }

  assertOpen(): void {
    if (this.#isClosed) throw new Parked();
  }

  get #nextKey(): string {
    return entryKey(this.#byCause.size + 1);
  }

  #apply(entry: Entry): void {
    this.#byCause.set(entry.cause, entry);
    applyChange(this.board, entry);
    this.#notify();
  }

  #notify(): void {
    for (const wake of this.#watchers) wake();
    this.#watchers.clear();
  }
}
