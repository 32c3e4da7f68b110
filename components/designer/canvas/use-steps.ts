import { replaceEqualDeep } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { useDocument, useDocumentState } from '../document/context';
import { useRoutineFile } from '../file/context';
import { type CanvasStep, renamesBetween, stepsOf } from './steps';

/** Gives back the earlier object for each item that is as it was, so that only what changed is rendered again. */
export function useReconciled<Item extends { id: string }>(items: Item[]): Item[] {
  const earlier = useRef<Item[]>([]);
  return useMemo(() => {
    const byId = new Map(earlier.current.map((item) => [item.id, item]));
    const next = items.map((item) => replaceEqualDeep(byId.get(item.id), item));
    const isSame = next.length === earlier.current.length && next.every((item, n) => item === earlier.current[n]);
    if (!isSame) earlier.current = next;
    return earlier.current;
  }, [items]);
}

/** The steps of the last text that could be read. */
export function useSteps(): CanvasStep[] {
  const analysis = useDocumentState((state) => state.good?.analysis);
  // A broken text's findings point into that text, not into the one that is drawn.
  const findings = useDocumentState((state) => (state.isBroken ? undefined : state.findings));
  return useReconciled(useMemo(() => (analysis ? stepsOf(analysis, findings ?? []) : []), [analysis, findings]));
}

/** Keeps a dragged step in its place when it is renamed, in whichever view, and whether or not the canvas is shown. */
export function usePositionsFollowRenames(): void {
  const document = useDocument();
  const { positions, setPositions } = useRoutineFile();
  const follow = useEffectEvent((stepsBefore: () => CanvasStep[], stepsAfter: () => CanvasStep[]) => {
    const entries = Object.entries(positions);
    if (entries.length === 0 || document.isReadOnly) return;
    const renames = renamesBetween(stepsBefore(), stepsAfter());
    if (!entries.some(([id]) => renames.has(id))) return;
    const taken = new Set(renames.values());
    const kept = entries.filter(([id]) => !taken.has(id));
    setPositions(Object.fromEntries(kept.map(([id, position]) => [renames.get(id) ?? id, position])));
  });
  useEffect(() => {
    let last = document.getState().good?.analysis;
    return document.subscribe(() => {
      const [before, after] = [last, document.getState().good?.analysis];
      last = after;
      if (!before || !after || before === after) return;
      follow(
        () => stepsOf(before, []),
        () => stepsOf(after, []),
      );
    });
  }, [document]);
}
