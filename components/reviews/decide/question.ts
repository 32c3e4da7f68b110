import { isBeyondAllowed } from '@/lib/heal/record';
import type { DecisionAction } from '@/lib/review/decision';
import type { ReviewDetail, StepCase } from '@/lib/review/review';
import type { Pause } from '@/lib/run/pause';
import { nameSome } from '@/lib/words';

const RUNS_AGAIN: DecisionAction[] = ['retry', 'edit', 'accept'];

/** What a decision's dialog asks, and what will follow. */
export function questionOf(
  action: DecisionAction,
  { review, case: stepCase, tally }: ReviewDetail,
): { title: string; description: string } {
  const step = `"${stepCase?.step ?? review?.step}"`;
  const subject = stepCase?.approval?.title ?? review?.title;
  const asked = (title: string, description: string) => ({ title, description });
  if (review?.kind === 'suggestion') {
    return action === 'accept'
      ? asked('Accept the suggestion?', `If it holds a change, that is saved as a new version of ${review.routine}.`)
      : asked('Reject the suggestion?', `${review.routine} stays as it is, and the step goes on healing as before.`);
  }
  const needs = tally && tally.quorum > 1 && `It has ${tally.approved_by.length} of ${tally.quorum} approvals.`;
  if (review?.kind === 'publish') {
    return action === 'approve'
      ? asked(`Approve: ${subject}`, `${needs || ''} With the last one, exactly this change is published.`.trim())
      : asked(`Reject: ${subject}`, 'The request closes. The draft and the published version stay as they are.');
  }
  if (needs && action === 'approve') {
    return asked(`Approve: ${subject}`, `${needs} With the last one, the run of ${stepCase?.routine} goes on.`);
  }
  const onPause = stepCase?.pause && questionOnPause(action, stepCase.pause, step);
  if (onPause) return asked(...onPause);
  switch (action) {
    case 'approve':
      return asked(`Approve: ${subject}`, `The run of ${stepCase?.routine} goes on, with your name on this step.`);
    case 'reject':
      return stepCase?.approval
        ? asked(`Reject: ${subject}`, `Step ${step} fails, and the steps that wait for it do not run.`)
        : asked('Reject the patch?', `Step ${step} is not tried again, and counts as failed.`);
    case 'accept':
      if (stepCase?.remedy?.repair) {
        return asked(
          'Start the repair?',
          `"${stepCase.remedy.repair.agent}" changes the project's files, and step ${step} runs again.`,
        );
      }
      return asked('Accept the patch?', `Step ${step} runs again with it. The routine's file stays as it is.`);
    case 'retry':
      return asked(`Retry ${step}?`, 'It runs again, and the run goes on from there.');
    case 'edit':
      return asked(
        `Edit the inputs of ${step}`,
        'They hold for this run only, as values and not as templates. An empty field leaves its input out.',
      );
    case 'supply':
      return asked(`Supply the output of ${step}`, 'The step is not run. The run goes on as if it had given this.');
    case 'skip':
      return asked(`Skip ${step}?`, 'It gives no output, and the run goes on without it.');
    case 'fail':
      return asked(`Fail ${step}?`, 'The step counts as failed, and its review closes. You can still resume the run.');
  }
}

function questionOnPause(action: DecisionAction, pause: Pause, step: string): [string, string] | undefined {
  const isYes = action === 'approve';
  if (pause.type === 'tool') {
    return isYes
      ? [`Approve this call of ${pause.tool}?`, 'It runs once, exactly as shown. Any other call asks again.']
      : [`Reject this call of ${pause.tool}?`, 'It does not run. The model is told so, and goes on.'];
  }
  if (pause.type === 'budget') {
    return isYes
      ? ['Raise the budget?', 'The new limit holds for this run only. Nothing that is done is repeated.']
      : [
          'Stop here?',
          `Step ${step} fails, as does any other that waits for this budget. Conversations are kept, and you can still resume the run.`,
        ];
  }
  if (action === 'retry') return ['Run the call again?', 'Only this call is repeated, and the conversation goes on.'];
  if (action === 'skip') return ['Go on without the call?', 'The model is told that it was cut off, and goes on.'];
  return undefined;
}

export function warningsFor(action: DecisionAction, stepCase: StepCase | null): string[] {
  if (!stepCase || ['fail', 'reject', 'approve'].includes(action)) return [];
  const { may_have_taken_effect, diagnosis, repeats, skips } = stepCase;
  const isModels = diagnosis !== null && isBeyondAllowed(diagnosis);
  const risk = may_have_taken_effect
    ? `The ${stepCase.pause ? 'call' : 'step'} was cut off, and may already have taken effect.`
    : diagnosis?.outcome === 'propose' && 'The step failed, but may already have taken effect.';
  return [
    isModels &&
      action === 'accept' &&
      'A model wrote this patch after reading the error, whose text may have misled it.',
    risk && RUNS_AGAIN.includes(action) && `${risk} Check that first, or it may happen twice.`,
    action === 'skip' && skips.length > 0 && `Skipped with it: ${nameSome(skips)}.`,
    repeats.length > 0 && `Already run, and started afresh by this: ${nameSome(repeats)}.`,
  ].filter((warning) => typeof warning === 'string');
}
