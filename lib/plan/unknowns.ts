import type { Json } from '@/lib/json';

/** A step's path, or words such as "the run". A step's id holds no space, so the two cannot be confused. */
export type Cause = string;

const SECRET = 'secret ';
const INDEX_DIGITS = 8;
/** Enough to find the way back, and it keeps a long chain of steps from growing with its square. */
const MAX_CAUSES = 5;

export function secretCause(name: string): Cause {
  return SECRET + name;
}

export function isSecretCause(cause: Cause): boolean {
  return cause.startsWith(SECRET);
}

export function joinCauses(causes: Cause[]): Cause[] {
  return causes.length < 2 ? causes : [...new Set(causes)].slice(0, MAX_CAUSES);
}

/**
 * Marks that stand in a plan's data for what it does not know. A mark is a long run of digits, since those pass
 * unchanged through quoting, URL encoding, a port and a shell's arithmetic.
 */
export class Unknowns {
  readonly #prefix = `9${crypto.getRandomValues(new Uint32Array(3)).join('')}`;
  readonly #pattern = new RegExp(`${this.#prefix}(\\d{${INDEX_DIGITS}})`, 'g');
  readonly #causes: Cause[][] = [];
  readonly #marks = new Map<string, string>();
  /** Each element of a long list may read the whole list. */
  readonly #searched = new WeakMap<object, Cause[]>();

  mark(causes: Cause[]): string {
    const key = causes.join('\n');
    const mark = this.#marks.get(key) ?? this.distinctMark(causes);
    this.#marks.set(key, mark);
    return mark;
  }

  distinctMark(causes: Cause[]): string {
    return this.#prefix + String(this.#causes.push(causes) - 1).padStart(INDEX_DIGITS, '0');
  }

  /** Whether nothing at all is known of the value, not even its type. */
  isMark(value: unknown): value is string {
    return (
      typeof value === 'string' && value.length === this.#prefix.length + INDEX_DIGITS && value.startsWith(this.#prefix)
    );
  }

  /** What the unknown parts of a value depend on. Empty for a value that is wholly known. */
  causesIn(value: unknown): Cause[] {
    if (typeof value === 'string') {
      if (!value.includes(this.#prefix)) return [];
      return joinCauses([...value.matchAll(this.#pattern)].flatMap(([, index]) => this.#causes[Number(index)] ?? []));
    }
    if (typeof value !== 'object' || value === null) return [];
    let causes = this.#searched.get(value);
    if (!causes) {
      causes = joinCauses(Object.values(value).flatMap((part) => this.causesIn(part)));
      this.#searched.set(value, causes);
    }
    return causes;
  }

  /** Puts words in the place of each mark. */
  spell<Value extends Json>(value: Value): Value {
    const text = JSON.stringify(value).replace(this.#pattern, (_, index) =>
      JSON.stringify(wordsFor(this.#causes[Number(index)] ?? [])).slice(1, -1),
    );
    return JSON.parse(text);
  }
}

function wordsFor(causes: Cause[]): string {
  const others = causes.filter((cause) => !isSecretCause(cause));
  if (others.length > 0) return `«unknown: ${others.join(', ')}»`;
  return `«secret:${causes.map((cause) => cause.slice(SECRET.length)).join(', ')}»`;
}
