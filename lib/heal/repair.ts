import { isJsonObject, type Json } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';
import type { Attempt } from '@/lib/run/state';
import type { Offer } from './remedy';
import type { HealRequest } from './request';
import { familyOf } from './rules/rule';
import { gistOf } from './signature';

// What healing does after a failure is stored as effects of the attempt that failed.

export const REPAIR_PREFIX = 'repair';
export const DIAGNOSIS_PREFIX = 'diagnosis';
/** The state of the files before the repair. */
export const BASELINE_KEY = 'before repair';
export const REPAIRED_KEY = 'after repair';

/** What came of one round. It is small enough never to be stored apart from its event. */
export type RepairResult = {
  isChanged: boolean;
  /** Unified. It may be empty although files changed, outside a Git repository. */
  diff: string;
  /** Why the diff is not all that changed. */
  note?: string;
  /** What the agent said that it did. */
  summary?: string;
  /** Why the agent did not finish. */
  error?: string;
};

/** The faults that lie in a project's own files. */
const REPAIRED_FAMILIES = ['test', 'build', 'lint', 'check', 'code', 'parse', 'dependency'];
/** These say only that a command failed, as a test script of the project's own does. */
const VAGUE_TYPES = ['unknown', 'process.failed', 'process.other'];

export function repairResultOf({ effects }: Pick<Attempt, 'effects'>): RepairResult | undefined {
  const value = effects.findLast(({ key }) => key === REPAIRED_KEY)?.value;
  return isJsonObject(value) ? (value as RepairResult) : undefined;
}

/** The effect is the work of a repair or a diagnosis, and not of the step's own call. */
export function isHealingEffect({ key }: { key: string }): boolean {
  return key.startsWith(`${REPAIR_PREFIX}/`) || key.startsWith(`${DIAGNOSIS_PREFIX}/`);
}

/** Why the step does not run again after this round, if it does not. */
export function dudOf({ isChanged, error }: RepairResult, agent: string): string | undefined {
  if (error !== undefined) return `"${agent}" did not finish its repair: ${error}`;
  return isChanged ? undefined : `"${agent}" changed no file, so the step was not run again.`;
}

export function isRepairable({ step, failure }: Pick<HealRequest, 'step' | 'failure'>, errorType: string): boolean {
  if (!step.heal || step.heal.repair === undefined || failure.type === 'code.internal') return false;
  if (failure.type === 'check.failed' || REPAIRED_FAMILIES.includes(familyOf(errorType))) return true;
  return VAGUE_TYPES.includes(errorType) && failure.exitCode !== undefined;
}

/** The remedies that come from the step and its agent, and leave the inputs as they are. */
export function offersOfStep(request: HealRequest, errorType: string): Offer[] {
  const { step, inputs, failure, constraints, elapsedSeconds, nextModel } = request;
  const unpatched = { patched: inputs, waitSeconds: 0 };
  const offers: Offer[] = [];
  const agent = step.heal ? step.heal.repair : undefined;
  if (agent !== undefined && isRepairable(request, errorType)) {
    const repair = { agent, seconds: Math.ceil(constraints.healTimeoutSeconds - elapsedSeconds) };
    const remedy = { action: 'repair', detail: agent, patch: [], repair };
    offers.push({ action: remedy.action, propose: () => ({ remedy, ...unpatched }) });
  }
  if (nextModel && failure.type === 'check.failed') {
    const remedy = { action: 'move_up', detail: nextModel.model, patch: [], rung: nextModel.rung };
    offers.push({ action: remedy.action, propose: () => ({ remedy, ...unpatched }) });
  }
  return offers;
}

/** A round was handed this very error before. Fewer failing tests, or another one, is progress. */
export function wasRepairedInVain({ failure, output, earlier }: HealRequest): boolean {
  const now = wordingOf(failure, output);
  return earlier.some(
    ({ heal, failure, output }) =>
      failure && heal && 'remedy' in heal && heal.remedy.repair && wordingOf(failure, output) === now,
  );
}

/** A check's message is the same whatever the output was. */
function wordingOf({ type, message, text, exitCode }: Failure, output: Json | undefined): string {
  const said = text || (type === 'check.failed' ? `${message}\n${JSON.stringify(output)}` : message);
  return `${exitCode}\n${gistOf(said)}`;
}
