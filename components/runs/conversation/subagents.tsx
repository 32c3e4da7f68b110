import { createContext, type ReactNode } from 'react';
import { formatCount } from '@/components/ui/format';
import { UsageLine } from '../usage-line';
import type { Part } from './transcript';

/** A subagent's conversation, for the call that began it. */
export interface Delegation {
  part: Part;
  content: ReactNode;
  /** It holds the turn that the address names. */
  isChosen: boolean;
}

/** By the id of the call. */
export const DelegationsContext = createContext<ReadonlyMap<string, Delegation>>(new Map());

export function SubagentLine({ part: { turns } }: { part: Part }): ReactNode {
  const usage = turns.flatMap((turn) => turn.usage ?? []);
  return (
    <p className="flex flex-wrap gap-x-2 text-2xs text-faint">
      {[formatCount(turns.length, 'turn'), ...new Set(usage.map(({ model }) => model))].join(' · ')}
      {usage.length > 0 && <UsageLine usage={usage} />}
    </p>
  );
}
