import { elementId, endedCount, parseElementId } from '@/lib/run/elements';
import { isStopped } from '@/lib/run/next';
import { type RunState, stepOf } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { MAX_ELEMENT_REVIEWS } from './element-reviews';

interface Line {
  /** The elements before this index have had their turn. */
  next: number;
  holders: Set<string>;
}

/**
 * Gives elements their turn, `max_parallel` at a time. One that waits for a timer, an approval or a child run keeps
 * its place. One that needs review gives it up.
 */
export class Turns {
  readonly #lines = new Map<string, Line>();

  constructor(
    private readonly state: RunState,
    private readonly start: (id: string) => void,
  ) {}

  clear(): void {
    this.#lines.clear();
  }

  /** For an element that had begun before the lines were cleared. */
  keep(id: string): void {
    const place = parseElementId(id);
    if (place && stepOf(this.state, id).status !== 'needs_review') this.#lineOf(place.parent).holders.add(id);
  }

  /** Call it whenever a step has gone as far as it can. */
  after(id: string): void {
    const step = stepOf(this.state, id);
    if (hasEnded(step.status)) this.#lines.delete(id);
    else if (step.elements) this.#admit(id);

    const place = parseElementId(id);
    if (!place || !(hasEnded(step.status) || step.status === 'needs_review')) return;
    const { elements, status } = stepOf(this.state, place.parent);
    if (hasEnded(status)) return;
    this.#lineOf(place.parent).holders.delete(id);
    if (elements && endedCount(elements) === elements.count) this.start(place.parent);
    else this.after(place.parent);
  }

  #admit(id: string): void {
    const parent = stepOf(this.state, id);
    const { elements, definition } = parent;
    if (!elements) return;
    const line = this.#lineOf(id);
    const limit = definition.forEach?.maxParallel ?? 1;
    const hasEnoughQuestions = elements.tally.needs_review >= MAX_ELEMENT_REVIEWS && !isStopped(this.state, parent);
    for (; line.next < elements.count && line.holders.size < limit; line.next++) {
      const element = stepOf(this.state, elementId(id, line.next));
      const { status, attempts, definition } = element;
      if (status !== 'pending' || line.holders.has(definition.id)) continue;
      // One that a person has decided on goes on regardless.
      if (hasEnoughQuestions && attempts.length === 0 && !element.elements) return;
      line.holders.add(definition.id);
      this.start(definition.id);
    }
  }

  #lineOf(id: string): Line {
    const line = this.#lines.get(id) ?? { next: 0, holders: new Set<string>() };
    this.#lines.set(id, line);
    return line;
  }
}
