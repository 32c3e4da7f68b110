import type { Json } from '@/lib/json';
import type { AgentDefinition, Step } from '@/lib/routine/model';
import type { CallResult } from '../agent';

interface Asked {
  /** The step or artifact from the root run down: `build`, `fetch[2]`, `release/build`, `each[0]/build`. */
  path: string;
  /** The name of the routine that it is in. */
  routine: string;
  /** Rendered, with a reference in the place of each secret. */
  inputs: Json;
  /** The time on the virtual clock. */
  at: number;
  /** The rehearsal has a harmless way on without an answer, so `none` does not fail the step. */
  isOptional: boolean;
}

/**
 * - `call`: the step's own. Without an answer a called routine, `emit` and a wait for a time are rehearsed in memory.
 * - `check`: `inputs` is `{ command }` or `{ file }`, and any output means that it holds.
 * - `repair`: an output means that the agent changed the files.
 * - `diagnosis`: without an answer the rules' verdict stands.
 */
export interface StepQuestion extends Asked {
  kind: 'call' | 'check' | 'repair' | 'diagnosis';
  step: Step;
  /** Of a check, the step's own. */
  agent: AgentDefinition;
  /** From 1. */
  attempt: number;
}

/**
 * `inputs` is its address, and an output is its content. Without an answer, a write stores the step's output, a read
 * finds an empty file, and earlier runs (`NAME.previous`, `ROUTINE/NAME`) have left nothing.
 */
export interface ArtifactQuestion extends Asked {
  kind: 'artifact';
  use: 'write' | 'read' | 'earlier';
  name: string;
}

export type Question = StepQuestion | ArtifactQuestion;

/** Of a `call`: a person skips the step, or supplies this output, which no check then sees. */
interface Decided {
  decided?: 'skip' | 'supply';
}

/** `real` lets the agent of a `call` really run. References to secrets in an output become the made-up values. */
export type Answer = (CallResult & Decided) | 'none' | 'real';

/** Is asked in the place of everything that would touch the world. */
export type StandIn = (question: Question) => Answer;
