export type UserErrorKind = 'invalid' | 'not-found' | 'conflict' | 'unauthenticated' | 'forbidden' | 'unavailable';

export interface Problem {
  path: string;
  message: string;
}

/** A fault that the user can mend. Its message names the cause and the way out, and is shown with no stack trace. */
export class UserError extends Error {
  constructor(
    readonly kind: UserErrorKind,
    message: string,
    /** The inputs at fault, for a form to point at. */
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  // Node reports a refusal on each of a host's addresses as one error with no message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

const SUMMARIES = {
  full: "The database's disk is full.",
  lost: 'The database does not answer.',
  busy: 'The database has no free connection.',
};

/**
 * The database cannot serve for now. It is no `UserError`, because those are final: a schedule or a trigger that meets
 * one records a refusal, and this must be tried again.
 */
export class Outage extends Error {
  constructor(
    readonly reason: keyof typeof SUMMARIES,
    message: string,
  ) {
    super(message);
  }

  /** For callers who may not have signed in: it names no host or folder. */
  get summary(): string {
    return SUMMARIES[this.reason];
  }
}

/** Libraries wrap what they are thrown. */
export function outageIn(error: unknown): Outage | undefined {
  if (error instanceof Outage) return error;
  return error instanceof Error ? outageIn(error.cause) : undefined;
}
