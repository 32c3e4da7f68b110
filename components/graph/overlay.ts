import { createContext } from 'react';
import type { StepState } from '@/lib/run/state';

/** What is drawn over the routine's shape. It is kept out of the nodes' data, which therefore never changes. */
export interface Overlay {
  selected: string | undefined;
  /** A run's steps; absent when the graph shows only the routine. */
  states?: ReadonlyMap<string, StepState>;
  /** Lets a step that calls a routine lead to its child run. */
  runId?: string;
}

export const OverlayContext = createContext<Overlay>({ selected: undefined });
