import { isJsonObject, type Json } from '@/lib/json';
import { blobReferenceIn } from '@/lib/run/references';
import type { StepState } from '@/lib/run/state';
import { type Board, boardOf } from '@/lib/team/board';
import { type Change, isEntryKey } from '@/lib/team/entry';

export function hasTeam({ attempts }: StepState): boolean {
  return attempts.at(-1)?.effects.some(({ key }) => isEntryKey(key)) ?? false;
}

/** The board of the latest attempt. `missing` are the hashes of large entries, which it lacks until they are fetched. */
export function boardOfStep(step: StepState, fetched: ReadonlyMap<string, Json>): { board: Board; missing: string[] } {
  const missing: string[] = [];
  const changes = (step.attempts.at(-1)?.effects ?? []).flatMap(({ key, value }) => {
    if (!isEntryKey(key)) return [];
    const hash = blobReferenceIn(value)?.hash;
    const entry = hash ? fetched.get(hash) : value;
    if (hash && entry === undefined) missing.push(hash);
    return isJsonObject(entry) ? (entry as Change) : [];
  });
  return { board: boardOf(changes), missing };
}
