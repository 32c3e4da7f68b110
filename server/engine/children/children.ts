import type { StoredRun } from '../run-context';
import type { Ledger } from './ledger';

export type NewChild = Omit<StoredRun, 'events'> & { actor: string };

/** Where child runs live. What parent and child tell each other travels as mail, in their journals' entries. */
export interface Children {
  /** Does nothing if a run has that id. */
  start(child: NewChild): Promise<void>;
  read(id: string): Promise<Pick<StoredRun, 'events' | 'vault'> | undefined>;
  ledger: Ledger;
}

/** A child's `triggerData`. */
export type Parentage = {
  parent: { run: string; routine: string; step: string };
  /** The runs above it, from the root. */
  ancestors: string[];
  /** What is left of the time-outs above it. */
  timeout_seconds: number;
};

export function parentageOf({ parentId, triggerData }: Pick<StoredRun, 'parentId' | 'triggerData'>) {
  return parentId ? (triggerData as Parentage | undefined) : undefined;
}
