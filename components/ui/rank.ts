import { hasWords } from './has-words';

interface Named {
  label: string;
  detail?: string;
}

/** Lower is better: the label is the text, starts with it, holds its words, or holds them with the detail. */
export function rankOf({ label, detail = '' }: Named, search: string): number {
  const text = search.trim().toLowerCase();
  const name = label.toLowerCase();
  const tests = [name === text, name.startsWith(text), hasWords(name, text), hasWords(`${name} ${detail}`, text)];
  return tests.includes(true) ? tests.indexOf(true) : Number.POSITIVE_INFINITY;
}

/** The best first, and equals in their order. */
export function matching<Item extends Named>(items: Item[], search: string): Item[] {
  return items
    .map((item) => ({ item, rank: rankOf(item, search) }))
    .filter(({ rank }) => Number.isFinite(rank))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
