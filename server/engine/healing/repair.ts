import type { ToolRecord } from '@/lib/conversation/record';
import type { Remedy } from '@/lib/heal/record';
import {
  BASELINE_KEY,
  dudOf,
  isHealingEffect,
  REPAIR_PREFIX,
  REPAIRED_KEY,
  type RepairResult,
} from '@/lib/heal/repair';
import { briefFor } from '@/lib/heal/repair-brief';
import { isJsonObject, type Json } from '@/lib/json';
import type { AgentDefinition, Step } from '@/lib/routine/model';
import { findEffect } from '@/lib/run/effects';
import { isStopped } from '@/lib/run/next';
import { type Attempt, type StepState, stepOf } from '@/lib/run/state';
import { clip } from '@/lib/words';
import type { CallResult } from '../agent';
import { withRenderedEnv } from '../call';
import { confinementOf } from '../confinement/confinement';
import type { PauseReview } from '../pauses';
import { maskText, type RunContext, workDirOf } from '../run-context';
import type { StepControl } from '../step';
import { afterCall } from './after-call';
import { briefOn } from './brief';
import { type Baseline, changesSince, takeBaseline } from './changes';
import { dropMark } from './git-changes';

/** With the rest of the result, this stays below the size at which a value is stored apart. */
const MAX_DIFF_BYTES = 24_000;
const MAX_SUMMARY_LENGTH = 600;
const COMPARE_MS = 60_000;

/** One round on the step's last attempt. Gives the question that it waits on, if it has one. */
export async function repair(
  run: RunContext,
  step: Step,
  control: StepControl,
  { agent: name, seconds }: NonNullable<Remedy['repair']>,
): Promise<PauseReview | undefined> {
  const attempt = (): Attempt => stepOf(run.state, step.id).attempts.at(-1) as Attempt;
  const baseline = () => findEffect(attempt(), BASELINE_KEY)?.value as Baseline | undefined;
  const limit = { seconds, lateness: 'The "heal_timeout" has passed.' };
  const answer = await afterCall(run, step, control, limit, async (call) => {
    await call.once(BASELINE_KEY, async () => ({ value: run.engine.rehearsal ? {} : await takeBaseline(call) }));
    const agent = run.state.routine.agents[name] as AgentDefinition;
    const request = withRenderedEnv(run, { agent, inputs: briefFor(agent, briefOn(run, step, attempt())) });
    return call.call(REPAIR_PREFIX, request.agent, request.inputs);
  });
  if ('halt' in answer) return answer.halt === 'handover' ? undefined : answer.halt;
  // The worker has lost the run, and the next one goes on from the baseline.
  if (control.stopped && !isStopped(run.state, stepOf(run.state, step.id))) return undefined;

  const before = baseline();
  const result = { ...(await changesOf(run, before, attempt())), ...wordsOf(run, answer) };
  run.recorder.record({ type: 'effect.recorded', step: step.id, key: REPAIRED_KEY, value: result });
  const headline = (dudOf(result, name) ?? `"${name}" changed the files → retrying`).replace(/\s+/g, ' ');
  run.recorder.log(step.id, attempt().number, 'system', [`[self-heal] ${step.id}: ${headline}`]);
  await run.recorder.commit();
  if (before?.git) await dropMark(before.git);
  return undefined;
}

/** For a step that ends while its repair waits for a person: the copies of its files are of no more use. */
export function forgetRepair({ attempts }: StepState): void {
  const last = attempts.at(-1);
  const baseline = last?.isRepairing ? (findEffect(last, BASELINE_KEY)?.value as Baseline) : undefined;
  if (baseline?.git) dropMark(baseline.git).catch(() => {});
}

/** It has a time limit of its own, so that what a cancelled or late agent left behind is still on record. */
async function changesOf(run: RunContext, baseline: Baseline | undefined, attempt: Attempt): Promise<RepairResult> {
  if (!baseline) return { isChanged: false, diff: '' };
  if (run.engine.rehearsal) return { isChanged: true, diff: '' };
  const folder = {
    workDir: workDirOf(run),
    dataDir: run.engine.dataDir,
    signal: AbortSignal.timeout(COMPARE_MS),
    confinement: () => confinementOf(run),
  };
  const edits = attempt.effects.filter(isHealingEffect).flatMap(({ value }) => editsIn(value));
  try {
    const changes = await changesSince(baseline, folder, edits);
    const whole = maskText(run, changes.diff);
    const diff = headOf(whole);
    return { ...changes, diff, ...(diff !== whole && { note: 'The diff is cut short. The rest is in the files.' }) };
  } catch (error) {
    if (!folder.signal.aborted) throw error;
    return { isChanged: true, diff: '', note: 'Comparing the files took too long.' };
  }
}

function editsIn(effect: Json): NonNullable<ToolRecord['diffs']> {
  return (isJsonObject(effect) && (effect as Partial<ToolRecord>).diffs) || [];
}

function headOf(diff: string): string {
  let [length, bytes] = [0, 0];
  for (const line of diff.split(/(?<=\n)/)) {
    bytes += Buffer.byteLength(JSON.stringify(line)) - 2;
    if (bytes > MAX_DIFF_BYTES) break;
    length += line.length;
  }
  return diff.slice(0, length);
}

function wordsOf(run: RunContext, { output, failure }: CallResult): Pick<RepairResult, 'summary' | 'error'> {
  const brief = (text: string): string => clip(maskText(run, text).trim(), MAX_SUMMARY_LENGTH);
  if (failure) return { error: brief(failure.message) };
  const said = isJsonObject(output) ? (output.summary ?? output.text ?? output) : output;
  return said === null ? {} : { summary: brief(typeof said === 'string' ? said : JSON.stringify(said)) };
}
