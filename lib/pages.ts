/** A page of a list that is searched from the newest back. */
export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
  /** The search stopped at this time before the page was full. `next_cursor` goes on from there. */
  searched_to?: string;
}

/** The items of each page in turn, until there are `limit` or no more. */
export async function* pagesOf<Item>(
  read: (place: { cursor?: string; limit: number }) => Promise<Page<Item>>,
  limit: number,
): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  for (let left = limit; left > 0; ) {
    const { items, next_cursor } = await read({ cursor, limit: Math.min(left, 1_000) });
    yield items;
    if (next_cursor === null) return;
    [cursor, left] = [next_cursor, left - items.length];
  }
}
