import { formatCost } from '@/lib/words';

export { formatCost, formatCount, formatNumber } from '@/lib/words';

/** A sum, some parts of which may have had no price. */
export function formatSpending(knownUsd: number, hasUnknown: boolean): string {
  if (!hasUnknown) return formatCost(knownUsd);
  return knownUsd > 0 ? `${formatCost(knownUsd)} + unknown` : formatCost(null);
}

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export function formatTokens(count: number): string {
  return COMPACT.format(count).replace('K', 'k');
}

export function formatAgo(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 30 * 24 * 60) return `${Math.floor(minutes / 24 / 60)} d ago`;
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

export function formatUntil(at: number, now: number): string {
  const minutes = Math.round((at - now) / 60_000);
  if (minutes < 1) return 'within a minute';
  if (minutes < 60) return `in ${minutes} min`;
  return minutes < 48 * 60 ? `in ${Math.round(minutes / 60)} h` : `in ${Math.round(minutes / 24 / 60)} d`;
}

export function formatExactTime(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
}

export function formatClock(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}
