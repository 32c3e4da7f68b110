import { ownValue } from '@/lib/json';
import type { Routine, Snapshot } from '@/lib/routine/model';

function routinesCalledBy({ agents }: Routine): string[] {
  return Object.values(agents).flatMap(({ kind, name }) => (kind === 'routine' ? name : []));
}

/** Every routine that `routine` can reach, each once. */
export function reachedFrom<Found extends { routine?: Routine }>(
  routine: Routine,
  find: (name: string) => Found | undefined,
): Map<string, Found> {
  const reached = new Map<string, Found>();
  const names = new Set(routinesCalledBy(routine));
  // A set's iterator also visits what is added on the way.
  for (const name of names) {
    const found = find(name);
    if (!found?.routine) continue;
    reached.set(name, found);
    for (const next of routinesCalledBy(found.routine)) names.add(next);
  }
  return reached;
}

// One object for all the children of a routine, so that it is hashed and stored once.
const made = new WeakMap<Snapshot, Snapshot>();

/** A child runs what its parent pinned, and pins in turn what it can reach. Below a draft, it is a draft's run too. */
export function snapshotOfChild({ children = {}, ignoresCache, standing: above }: Snapshot, name: string): Snapshot {
  const pinned = ownValue(children, name);
  if (!pinned) throw new Error(`The run's snapshot has no routine "${name}".`);
  const known = made.get(pinned);
  if (known && known.ignoresCache === ignoresCache && !known.standing?.isDraft === !above?.isDraft) return known;
  const below = reachedFrom(pinned.routine, (other) => ownValue(children, other));
  // A published routine brings its own.
  const reached = pinned.children ?? (below.size > 0 ? Object.fromEntries(below) : undefined);
  const standing = above?.isDraft
    ? { version: null, commit: null, ...pinned.standing, isPublished: false, isDraft: true }
    : pinned.standing;
  const snapshot = { ...pinned, ignoresCache, standing, children: reached };
  made.set(pinned, snapshot);
  return snapshot;
}
