/** Whether the text holds every word of the search, in any order and any case. */
export function hasWords(text: string, search: string): boolean {
  const lowered = text.toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => lowered.includes(word));
}
