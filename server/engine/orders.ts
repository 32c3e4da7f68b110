import { isStopped } from '@/lib/run/next';
import { haveAllEnded } from '@/lib/run/reducer';
import { finishedAmong } from '@/lib/run/reopening';
import { planResume } from '@/lib/run/resume';
import { hasEnded } from '@/lib/run/status';
import { applyDecisions, reopenSteps } from './decisions';
import type { Message } from './journal/journal';
import { closeReview } from './reviews';
import type { RunContext } from './run-context';

type Order<Type = 'decide' | 'cancel' | 'resume'> = Extract<Message, { type: Type }>;
/** Whether the driver is advancing one of these steps, so that they cannot start afresh now. */
type IsBusy = (steps: string[]) => boolean;

/** Turns what a person told the run to do into events. */
export function obeyOrder(run: RunContext, order: Order, isBusy: IsBusy): void {
  if (order.type === 'decide') applyDecisions(run, order, isBusy);
  else if (order.type === 'cancel') cancel(run, order);
  else resume(run, order, isBusy);
}

function cancel(run: RunContext, message: Order<'cancel'>): void {
  const { state, recorder } = run;
  const steps = [...state.steps.values()];
  if (haveAllEnded(state) || (message.replacedBy && state.isCancelled)) return;
  // Before the first step there is nothing for an `always` step to clean up.
  const gentle = !state.isCancelled && steps.some((step) => step.startedAt !== undefined);
  recorder.record({
    type: 'run.stopping',
    reason: gentle ? 'cancel' : 'force',
    by: message.by,
    replacedBy: message.replacedBy,
  });
  for (const step of steps) {
    const isOver = hasEnded(step.status) || isStopped(state, step);
    if (isOver) closeReview(run, step.definition.id, { outcome: 'cancelled', by: message.by });
  }
}

function resume(run: RunContext, message: Order<'resume'>, isBusy: IsBusy): void {
  const { state, recorder } = run;
  if (message.credentials) run.vault?.accept(message.credentials);
  if (message.seconds !== undefined) recorder.record({ type: 'run.limited', seconds: message.seconds });
  // The sender was given any refusal. One here means that the run has moved on since.
  const plan = planResume(state, message.from);
  if (plan.refusal !== undefined || isBusy(plan.steps)) return;
  const how = message.from.length > 0 ? { startsOver: true as const } : { finished: finishedAmong(state, plan.steps) };
  reopenSteps(run, plan.steps, message.by, how);
}
