import { createContext, use, useSyncExternalStore } from 'react';
import type { DocumentState, RoutineDocument } from './state';

export const DocumentContext = createContext<RoutineDocument | undefined>(undefined);

export function useDocument(): RoutineDocument {
  const document = use(DocumentContext);
  if (!document) throw new Error('This belongs inside the designer.');
  return document;
}

/** Renders again only when what `pick` returns is another object, so it must not make a new one. */
export function useDocumentState<Part>(pick: (state: DocumentState) => Part): Part {
  const { subscribe, getState } = useDocument();
  return useSyncExternalStore(subscribe, () => pick(getState()));
}

/** Whether the canvas and the panels offer no edits: the person may only look, or the text cannot be read. */
export function useIsLocked(): boolean {
  const { isReadOnly } = useDocument();
  return useDocumentState((state) => state.isBroken) || isReadOnly;
}
