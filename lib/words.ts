export function formatNumber(value: number): string {
  return value.toLocaleString('en-US');
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

export function formatCost(usd: number | null): string {
  if (usd === null) return 'price unknown';
  if (usd > 0 && usd < 0.0001) return '<$0.0001';
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** Such as "a, b and 3 more". */
export function nameSome(names: readonly string[], most = 5): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${formatNumber(rest)} more` : '');
}

/** The start of a text, with a mark if there was more. It holds no half of a character, which a database would refuse. */
export function clip(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed();
}
