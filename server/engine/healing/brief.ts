import { repairResultOf } from '@/lib/heal/repair';
import { REPAIR_TASK, type RepairBrief } from '@/lib/heal/repair-brief';
import type { Step } from '@/lib/routine/model';
import { inputSyntax } from '@/lib/routine/step-inputs';
import { type Attempt, currentAttempts, stepOf } from '@/lib/run/state';
import { maskText, type RunContext } from '../run-context';
import { excerptOf } from './after-call';

/** What a repair agent is told of the attempt that failed. */
export function briefOn(run: RunContext, step: Step, { inputs, output, failure, heal }: Attempt): RepairBrief {
  const rounds = currentAttempts(stepOf(run.state, step.id)).flatMap((attempt) => repairResultOf(attempt) ?? []);
  const { command, ...others } = inputs;
  const isCommand = inputSyntax(run.state.routine.agents[step.agent], 'command') === 'command';
  return {
    task: REPAIR_TASK,
    step: step.id,
    round: rounds.length + 1,
    command: isCommand ? maskText(run, String(command)) : null,
    inputs: excerptOf(run, isCommand ? others : inputs),
    diagnosis: heal ? { error_type: heal.errorType, root_cause: heal.rootCause, evidence: heal.evidence } : null,
    error: failure?.message ?? '',
    output: failure?.text || (output === undefined ? '' : JSON.stringify(excerptOf(run, output))),
    earlier: rounds.map(({ summary = '', diff }) => ({ summary, diff: maskText(run, diff) })),
  };
}
