import type { EnvironmentName } from '@/lib/environments';
import type { Json, JsonObject } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';

// What `run --dry-run --json` prints, and the REST route answers. In its texts, what only a run can tell reads
// `«unknown: STEP»`, and a secret `«secret:NAME»`.

/** `max` is null where it is unknown. */
export interface Span {
  min: number;
  max: number | null;
}

export type Outlook = 'runs' | 'may_run' | 'skipped' | 'fails' | 'blocked';

export interface PlannedCall {
  /** The step, or an element or round of it: `fetch[2]`. `fetch[*]` stands for any element of an unknown list. */
  id: string;
  agent: string;
  kind: AgentDefinition['kind'];
  inputs: JsonObject;
  /** The command, request, program or question, in a form to read. */
  action?: string;
  /** What must hold afterwards. */
  checks: string[];
  /** Why this call would fail. */
  problem?: string;
  /** Of a called routine. */
  steps?: PlannedStep[];
}

export interface PlannedStep {
  id: string;
  agent: string;
  /** From 1. Steps of one stage do not wait for each other. */
  stage: number;
  after: string[];
  outlook: Outlook;
  /** Why it may not run, or why its number of calls is not known. */
  notes: string[];
  count: Span;
  max_parallel?: number;
  /** The first few. */
  calls: PlannedCall[];
  calls_left_out: number;
}

export interface PlannedWrite {
  place: string;
  /** The name of an artifact. Without it, `place` is what the steps' agents are able to change. */
  artifact?: string;
  /** A step of a called routine comes after its caller: `release/tag`. */
  steps: string[];
}

export interface PlannedApproval {
  step: string;
  title: string;
  /** Empty where any operator may approve. */
  approvers: string[];
  count: Span;
}

export interface ConstraintCheck {
  name: string;
  verdict: 'holds' | 'may_break' | 'breaks' | 'unknown';
  detail: string;
}

export interface CostEstimate {
  basis: 'no_model' | 'past_runs' | 'prompts' | 'unknown';
  /** In US dollars, each null where it is unknown. Only past runs give a typical cost. */
  low_usd: number | null;
  typical_usd: number | null;
  high_usd: number | null;
  /** How it was worked out. */
  details: string[];
}

export interface Plan {
  routine: string;
  environment: EnvironmentName;
  /** What would keep the run from starting. */
  obstacles: string[];
  /** The steps that would fail, and why. */
  problems: { step?: string; message: string }[];
  steps: PlannedStep[];
  agents: { name: string; kind: AgentDefinition['kind']; count: Span }[];
  approvals: PlannedApproval[];
  writes: PlannedWrite[];
  secrets: { name: string; state: 'set' | 'missing' | 'optional' | 'withheld' }[];
  constraints: ConstraintCheck[];
  cost: CostEstimate;
  outputs: Json;
}

export const NEVER: Span = { min: 0, max: 0 };
export const MAYBE: Span = { min: 0, max: 1 };
export const ONCE: Span = { min: 1, max: 1 };

export function plus(a: Span, b: Span): Span {
  return { min: a.min + b.min, max: a.max === null || b.max === null ? null : a.max + b.max };
}

export function times(a: Span, b: Span): Span {
  if (a.max === 0 || b.max === 0) return NEVER;
  return { min: a.min * b.min, max: a.max === null || b.max === null ? null : a.max * b.max };
}
