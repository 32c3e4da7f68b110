import type { Json } from '@/lib/json';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import type { Step } from '@/lib/routine/model';
import { fileStepId } from '@/lib/run/elements';
import type { StepError } from '@/lib/run/failure';
import type { RunContext } from './run-context';

const MAX_DEPTH = 1_000;
/** A run that is at its limit can still clean up and report. */
const ALWAYS_ADMITTED = 4_096;

/** The error for a value that is too large or too deep to store, if it is. */
export function oversize(value: Json, what: string): StepError | undefined {
  return excessOf(sizeOf(value, 0), what);
}

/** Counts a call's output toward its run's, which are all in memory while it is driven, or gives the error. */
export function admitOutput(run: RunContext, step: Step, output: Json): StepError | undefined {
  const size = sizeOf(output, 0);
  const excess = excessOf(size, "The step's output");
  if (excess || sharesItsInputs(step)) return excess;
  run.outputBytes ??= outputBytesSoFar(run);
  if (size > ALWAYS_ADMITTED && run.outputBytes + size > LIMITS.runOutputBytes)
    return pastLimit("The outputs of the run's steps together", `${LIMITS.runOutputBytes / MEGABYTE} MB`);
  run.outputBytes += size;
  return undefined;
}

const sharesItsInputs = ({ agent }: Step): boolean => agent === 'set';

function outputBytesSoFar({ snapshot, state }: RunContext): number {
  const uncounted = new Set(snapshot.routine.steps.filter(sharesItsInputs).map(({ id }) => id));
  let bytes = 0;
  for (const [id, { attempts }] of state.steps) {
    if (attempts.length === 0 || uncounted.has(fileStepId(id))) continue;
    for (const { output } of attempts) if (output !== undefined) bytes += sizeOf(output, 0);
  }
  return bytes;
}

function excessOf(size: number, what: string): StepError | undefined {
  if (size <= LIMITS.outputBytes) return undefined;
  return pastLimit(what, size === Infinity ? `${MAX_DEPTH} levels of nesting` : `${LIMITS.outputBytes / MEGABYTE} MB`);
}

function pastLimit(what: string, limit: string): StepError {
  return {
    type: 'resource.exhausted',
    message: `${what} would pass the limit of ${limit}. Write large data to a file, and pass its path on.`,
  };
}

/** Stops counting at the limit: shared parts can make a value far larger as text than it is in memory. */
function sizeOf(value: Json, depth: number): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 2;
  if (typeof value !== 'object' || value === null) return String(value).length;
  if (depth >= MAX_DEPTH) return Infinity;
  let size = Array.isArray(value) ? 2 : Object.keys(value).join('":"').length + 2;
  for (const field of Object.values(value)) {
    size += sizeOf(field, depth + 1) + 1;
    if (size > LIMITS.outputBytes) break;
  }
  return size;
}
