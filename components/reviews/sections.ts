import type { ReviewGroup, ReviewSummary } from '@/lib/review/review';

/** A group of like failures, or a review by itself. */
export interface ListSection {
  key: string;
  group?: ReviewGroup;
  /** Those that are shown. */
  items: ReviewSummary[];
  /** How many more of the group are loaded but folded away. */
  folded: number;
}

const SHOWN_OF_A_GROUP = 3;

export function groupKey({
  routine,
  step,
  error_type,
}: Pick<ReviewSummary, 'routine' | 'step' | 'error_type'>): string {
  return JSON.stringify([routine, step, error_type]);
}

/** Approvals, tool calls, budgets and suggestions are each read before they are answered, so they take no part in bulk actions. */
export function isTickable({ kind, closed }: ReviewSummary): boolean {
  return !closed && (kind === 'failure' || kind === 'heal');
}

/** A group stands where its newest member would. The selected review is never folded away. */
export function sectionsOf(
  items: ReviewSummary[],
  groups: ReviewGroup[],
  unfolded: ReadonlySet<string>,
  selected: string | undefined,
): ListSection[] {
  const groupsByKey = new Map(groups.map((group) => [groupKey(group), group]));
  const sections = new Map<string, ListSection>();
  for (const item of items) {
    const group = isTickable(item) ? groupsByKey.get(groupKey(item)) : undefined;
    const key = group ? groupKey(group) : item.id;
    const section = sections.get(key) ?? { key, group, items: [], folded: 0 };
    sections.set(key, section);
    if (section.items.length < SHOWN_OF_A_GROUP || unfolded.has(key) || item.id === selected) section.items.push(item);
    else section.folded++;
  }
  return [...sections.values()];
}

/** A review that was decided has left the list, so the move goes on from the place where it stood. */
export function neighbourOf(
  ids: string[],
  selected: string | undefined,
  lastIndex: number,
  direction: 1 | -1,
): string | undefined {
  const index = ids.indexOf(selected ?? '');
  if (index >= 0) return ids[index + direction];
  return ids[Math.max(0, Math.min(direction === 1 ? lastIndex : lastIndex - 1, ids.length - 1))];
}

/** Ticks all of `ids`, or unticks them if all are ticked. */
export function toggled(ticked: ReadonlySet<string>, ids: string[]): Set<string> {
  if (!ids.every((id) => ticked.has(id))) return new Set([...ticked, ...ids]);
  return new Set([...ticked].filter((id) => !ids.includes(id)));
}
