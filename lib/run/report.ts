import type { EnvironmentName } from '@/lib/environments';
import { appliedRemedy } from '@/lib/heal/applied';
import type { Heal, PatchOperation } from '@/lib/heal/record';
import { repairResultOf } from '@/lib/heal/repair';
import type { Json, JsonObject } from '@/lib/json';
import { type ConfigReport, reportConfig, shownConfig } from '@/lib/routine/config';
import type { WorkerWait } from '@/lib/workers/worker';
import { type ChildReview, childrenOf, reviewsBelow } from './children';
import { wouldContinue } from './effects';
import { allBeneath, elementsOf, fileSteps } from './elements';
import type { Review } from './events';
import type { StepError } from './failure';
import type { Pause } from './pause';
import type { SlotWait } from './slot';
import { type Attempt, outputOf, type RunState, type StepState } from './state';
import { hasEnded, type RunStatus, type StepStatus } from './status';
import { tokensIn } from './usage';
import type { RunWorkspace } from './workspace';

// A run as scripts see it: in `--json` and in the REST API. Times are ISO 8601.

/** Who and what started a run, and when. */
export interface RunOrigin {
  id: string;
  routine: string;
  actor: string;
  trigger: string;
  environment: EnvironmentName;
  /** Of the routine, and the commit that a push brought it from. Null for text that is no version. */
  version?: number | null;
  commit?: string | null;
  /** It has the name of a protected routine, and is not its published version. */
  is_draft?: boolean;
  created_at: string;
  /** The run and the step that called this routine as an agent. */
  parent?: { id: string; step: string };
}

export interface RunSummary extends RunOrigin {
  status: RunStatus;
  started_at: string | null;
  ended_at: string | null;
  /** Null when a model's price is not known. */
  cost_usd: number | null;
  heal_count: number;
  error: StepError | null;
  /** A restore holds it until a person acts. */
  is_held?: true;
}

export interface StepReport {
  status: StepStatus;
  attempts: number;
  output: Json;
  error: StepError | null;
  /** Of all its attempts, repairs and diagnoses. Null when a model's price is not known. */
  cost_usd: number | null;
  tokens: number;
  /** Its conversation was broken off, and a retry or a plain resume goes on with it. */
  can_continue: boolean;
  /** The run that its call of a routine started. */
  child_run?: string;
  /** Its output is that of an earlier run. */
  cached?: true;
  started_at: string | null;
  ended_at: string | null;
  /** Those of its `for_each`, or the rounds of its `repeat`, in order. Its attempts and cost are their sum. */
  elements?: ElementReport[];
}

export interface ElementReport extends StepReport {
  /** Such as `fetch[3]`. It serves wherever a step's id does. */
  id: string;
  agent: string;
}

export type HealStatus = 'running' | 'success' | 'failed' | 'proposed';

export interface HealReport {
  step: string;
  attempt: number;
  error_type: string;
  action: string;
  patch: PatchOperation[];
  status: HealStatus;
  /** Of a repair. The diff is null until the agent has ended. */
  agent?: string;
  diff?: string | null;
  /** The model, where no rule knew the error. */
  diagnosed_by?: string;
}

export interface RunReport extends RunSummary {
  inputs: JsonObject;
  outputs: JsonObject;
  config: ConfigReport;
  steps: Record<string, StepReport>;
  heals: HealReport[];
  workspace?: RunWorkspace;
  /** Of a run that is queued for a slot. */
  waits_for?: SlotWait;
  waits_for_worker?: WorkerWait;
  /** The open ones, with those of its children that hold it up. These name their `run`. */
  reviews: (Pick<Review, 'id' | 'kind' | 'title'> & { step: string; pause?: Pause } & Partial<ChildReview>)[];
}

export function reportRun(origin: RunOrigin, inputs: JsonObject, state: RunState, config: JsonObject = {}): RunReport {
  const steps = [...state.steps.values()];
  // Steps that wait for the same budget share a review.
  const listed = new Set<string>();
  return {
    ...origin,
    status: state.status,
    started_at: isoTime(state.startedAt),
    ended_at: isoTime(state.endedAt),
    cost_usd: costOf(state),
    heal_count: state.healCount,
    error: state.error ?? null,
    inputs,
    outputs: state.outputs,
    workspace: state.workspace,
    config: reportConfig(state.routine, shownConfig(config)),
    steps: Object.fromEntries(fileSteps(state).map((step) => [step.definition.id, reportStep(state, step)])),
    heals: steps.flatMap(reportHeals),
    reviews: steps.flatMap(reportReviews).filter(({ id }) => !listed.has(id) && listed.add(id)),
  };
}

function reportReviews(step: StepState): RunReport['reviews'] {
  if (!step.review) return reviewsBelow(step);
  const { id, kind, title, pause } = step.review;
  return [{ id, kind, step: step.definition.id, title, pause }];
}

export function costOf(state: Pick<RunState, 'costUsd' | 'hasUnknownCost'>): number | null {
  return state.hasUnknownCost ? null : Number(state.costUsd.toFixed(8));
}

function spendingOf(attempts: Attempt[]): Pick<StepReport, 'cost_usd' | 'tokens'> {
  const usages = attempts.flatMap(({ effects }) => effects.flatMap(({ usage }) => usage ?? []));
  const children = childrenOf({ attempts });
  const costUsd = [...usages, ...children].reduce((sum, part) => sum + (part.costUsd ?? 0), 0);
  const hasUnknownCost =
    usages.some((usage) => usage.costUsd === null) || children.some((child) => child.hasUnknownCost);
  return {
    cost_usd: costOf({ costUsd, hasUnknownCost }),
    tokens: usages.reduce((sum, usage) => sum + tokensIn(usage), 0),
  };
}

function reportStep(state: RunState, step: StepState): StepReport {
  const attempts = step.elements ? allBeneath(state, step).flatMap((each) => each.attempts) : step.attempts;
  const last = step.attempts.at(-1);
  return {
    status: step.status,
    attempts: attempts.length,
    output: outputOf(step) ?? null,
    error: step.error ?? null,
    ...spendingOf(attempts),
    can_continue: last !== undefined && step.status !== 'succeeded' && wouldContinue(step, last.inputs),
    ...(last?.child && { child_run: last.child.id }),
    ...(last?.cached && { cached: true }),
    started_at: isoTime(step.startedAt),
    ended_at: isoTime(step.endedAt),
    ...(step.elements && { elements: elementsOf(state, step).map((each) => reportElement(state, each)) }),
  };
}

function reportElement(state: RunState, element: StepState): ElementReport {
  return { id: element.definition.id, agent: element.definition.agent, ...reportStep(state, element) };
}

/** Each step of a report by its id, followed by its elements. */
export function withElements(steps: RunReport['steps']): [string, StepReport][] {
  const from = (id: string, step: StepReport): [string, StepReport][] => [
    [id, step],
    ...(step.elements ?? []).flatMap((element) => from(element.id, element)),
  ];
  return Object.entries(steps).flatMap(([id, step]) => from(id, step));
}

export function reportHeals(step: StepState): HealReport[] {
  return step.attempts.flatMap((attempt) => {
    const { heal } = attempt;
    if (!heal || !('remedy' in heal)) return [];
    const { action, patch, repair } = heal.remedy;
    const status = healStatus(step, attempt, heal);
    const more = {
      ...(repair && { agent: repair.agent, diff: repairResultOf(attempt)?.diff ?? null }),
      ...(heal.model && { diagnosed_by: heal.model.name }),
    };
    return [
      { step: step.definition.id, attempt: attempt.number, error_type: heal.errorType, action, patch, status, ...more },
    ];
  });
}

/** A heal is judged by the attempt that follows it. */
function healStatus(step: StepState, attempt: Attempt, heal: Heal): HealStatus {
  if (!appliedRemedy(step, attempt)) return 'remedy' in heal ? 'proposed' : 'failed';
  const next = step.attempts[attempt.number];
  if (next?.endedAt === undefined) return hasEnded(step.status) ? 'failed' : 'running';
  return next.failure ? 'failed' : 'success';
}

function isoTime(at: number | undefined): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}
