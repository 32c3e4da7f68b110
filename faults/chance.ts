import { createHash } from 'node:crypto';

export interface Chance {
  /** A whole number from 0 to below `limit`. */
  below(limit: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** Each `stream` has a series of its own, so that work which goes on side by side does not reorder another's draws. */
export function chanceOf(seed: number, stream: string): Chance {
  let draws = 0;
  const below = (limit: number): number =>
    createHash('sha256').update(`${seed} ${stream} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item };
}
