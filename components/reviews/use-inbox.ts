import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { api } from '@/components/api/client';
import { useCan, useMe } from '@/components/api/use-can';
import { useWideScreen } from '@/components/ui/measure';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { useShortcut } from '@/components/ui/shortcuts';
import { REVIEW_KINDS } from '@/lib/review/review';
import { rowId } from './review-list';
import { isTickable, neighbourOf, sectionsOf, toggled } from './sections';

const PAGE_SIZE = 100;

export type Inbox = ReturnType<typeof useInbox>;

/** The list, with its selection and its keys. */
export function useInbox() {
  const statusParam = useSearchParam('status');
  const isKnown = useMe() !== undefined;
  const mayDecide = useCan('operator');
  // Nothing ever waits for someone who may not decide.
  const home = isKnown && !mayDecide ? ('open' as const) : ('mine' as const);
  const status = (['open', 'closed'] as const).find((known) => known === statusParam) ?? home;
  const kindParam = useSearchParam('kind');
  const kind = REVIEW_KINDS.find((known) => known === kindParam);
  const selected = useSearchParam('id');
  const isWide = useWideScreen();

  const query = useInfiniteQuery(
    api.reviews.list.infiniteQueryOptions(
      { state: status === 'closed' ? status : 'open', mine: status === 'mine', kind, limit: PAGE_SIZE },
      { getNextPageParam: (page) => page.next_cursor, enabled: isKnown },
    ),
  );
  const items = query.data?.pages.flatMap((page) => page.items) ?? [];
  const groups = query.data?.pages[0]?.groups ?? [];
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const sections = sectionsOf(items, groups, unfolded, selected);
  const shown = sections.flatMap((section) => section.items);
  const ids = shown.map(({ id }) => id);

  // What somebody else has decided meanwhile drops out of the selection.
  const tickable = new Set([...items.filter(isTickable).map(({ id }) => id), ...groups.flatMap((group) => group.ids)]);
  const [everTicked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const ticked = new Set([...everTicked].filter((id) => tickable.has(id)));
  const tick = (some: string[]): void => {
    if (mayDecide) setTicked(toggled(ticked, some));
  };

  // The first review is written into the address, so that a newer one cannot take its place under a person's hands.
  const first = isWide && selected === undefined ? ids[0] : undefined;
  useEffect(() => {
    if (first) setSearchParams({ id: first });
  }, [first]);

  const index = ids.indexOf(selected ?? '');
  const lastIndex = useRef(0);
  useEffect(() => {
    if (index >= 0) lastIndex.current = index;
  }, [index]);

  /** On a phone a review covers the list, and the browser's Back returns to it. */
  const select = (id: string | undefined): void => setSearchParams({ id }, isWide ? 'replace' : 'push');
  function move(direction: 1 | -1): void {
    const id = neighbourOf(ids, selectedNow(), lastIndex.current, direction);
    if (id === undefined) return;
    select(id);
    document.getElementById(rowId(id))?.focus();
  }

  const own = (): string[] => [selectedNow()].filter((id) => tickable.has(id));
  useShortcut('nextReview', () => move(1));
  useShortcut('previousReview', () => move(-1));
  const mayTick = mayDecide && tickable.size > 0;
  const group = (): string[] => groups.find(({ ids }) => ids.includes(selectedNow()))?.ids ?? own();
  useShortcut('tick', mayTick ? () => tick(own()) : undefined);
  useShortcut('tickGroup', mayTick ? () => tick(group()) : undefined);
  useShortcut('untick', () => setTicked(new Set()));

  return {
    query,
    status,
    home,
    kind,
    isWide,
    items,
    groups,
    sections,
    selected,
    select,
    next: ids.some((id) => id !== selected) ? () => move(1) : undefined,
    ticked,
    tick: mayDecide ? tick : undefined,
    untickAll: () => setTicked(new Set()),
    unfold: (key: string) => setUnfolded(new Set(unfolded).add(key)),
  };
}

/** Quick keys come before the page has caught up with its address. */
function selectedNow(): string {
  return new URLSearchParams(location.search).get('id') ?? '';
}
