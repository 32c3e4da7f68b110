import type { JsonObject } from '@/lib/json';
import { parkedStatus } from '@/lib/run/children';
import { fileSteps } from '@/lib/run/elements';
import type { Happening } from '@/lib/run/events';
import { runTimeoutError } from '@/lib/run/next';
import { haveAllEnded, isFatalFailure } from '@/lib/run/reducer';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import { oversize } from './output-limit';
import { maskText, type RunContext } from './run-context';

type Settling = Extract<Happening, { type: 'run.parked' | 'run.ended' }>;

/** How a run settles, once no step has anything to do before `wakeAt`. */
export function endingOf(run: RunContext, wakeAt: number | undefined): Settling {
  const { state } = run;
  const steps = fileSteps(state);
  if (!haveAllEnded(state)) {
    return { type: 'run.parked', status: parkedStatus([...state.steps.values()]), wakeAt };
  }
  if (state.stopping === 'timeout') return failed(runTimeoutError(state));
  if (state.stopping) return { type: 'run.ended', status: 'cancelled', outputs: {} };

  const [culprit] = steps.filter(isFatalFailure).sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
  if (culprit?.error) {
    return failed({ ...culprit.error, message: `Step "${culprit.definition.id}" failed: ${culprit.error.message}` });
  }
  // Only a part of a cancelled run was resumed.
  if (steps.some((step) => step.status === 'cancelled')) return { type: 'run.ended', status: 'cancelled', outputs: {} };
  try {
    const outputs = renderValue(state.routine.outputs, run.scope) as JsonObject;
    const excess = oversize(outputs, "The run's outputs");
    return excess ? failed(excess) : { type: 'run.ended', status: 'succeeded', outputs };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return failed({ type: 'contract.template', message: maskText(run, `In "outputs": ${error.message}`) });
  }
}

function failed(error: { type: string; message: string }): Settling {
  return { type: 'run.ended', status: 'failed', outputs: {}, error };
}
