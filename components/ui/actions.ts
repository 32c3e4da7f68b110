import { useEffect, useEffectEvent } from 'react';
import type { Shortcut } from './shortcuts';

export interface Action {
  label: string;
  shortcut?: Shortcut;
  /** Absent while it does not apply. */
  act: (() => void) | undefined;
}

const sources = new Set<() => Action[]>();

/** Offers these in the palette for as long as the component is on the page. */
export function useActions(list: () => Action[]): void {
  const listNow = useEffectEvent(list);
  useEffect(() => {
    const source = (): Action[] => listNow();
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

/** Not for use while rendering. */
export function pageActions(): Action[] {
  return [...sources].flatMap((source) => source());
}
