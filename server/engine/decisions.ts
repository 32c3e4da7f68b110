import { applyPatch } from '@/lib/heal/patch';
import type { JsonObject } from '@/lib/json';
import { refusalOf, reopenedBy, subjectsOf, waitingRemedy } from '@/lib/review/choices';
import type { Decision, Ruling } from '@/lib/review/decision';
import { givesUp } from '@/lib/review/pauses';
import { inputSyntax } from '@/lib/routine/step-inputs';
import type { StepError } from '@/lib/run/failure';
import { touchedBy } from '@/lib/run/reopening';
import { fieldAt } from '@/lib/run/secret-fields';
import { type StepState, stepOf } from '@/lib/run/state';
import { cancelChild } from './children/news';
import type { DecisionMessage } from './journal/journal';
import { answerPause } from './pauses';
import { alsoWaiting, closeReview } from './reviews';
import { maskText, type RunContext } from './run-context';

/** Starts steps afresh. An approval among them is void, whether it was given or is still open. */
export function reopenSteps(
  run: RunContext,
  steps: string[],
  by: string,
  how: { startsOver?: true; finished?: string[] } = {},
): void {
  for (const step of touchedBy(run.state, steps)) {
    // No step that is running is reopened, so a call that is still open waits for a person.
    endWait(run, step, {
      type: 'human.cancelled',
      message: 'The wait for a person lapsed, because the run was resumed.',
    });
    closeReview(run, step, { outcome: 'resumed', by });
  }
  if (steps.length > 0) run.recorder.record({ type: 'run.resumed', steps, by, ...how });
}

function endWait(run: RunContext, step: string, error: StepError): void {
  const last = stepOf(run.state, step).attempts.at(-1);
  if (last && last.endedAt === undefined) {
    cancelChild(run, last.child);
    run.recorder.record({ type: 'call.ended', step, failure: { ...error, effect: 'none' } });
  }
}

/**
 * Turns decisions into events. Their sender checked them against the run as it was at `seen`, so one whose step has
 * changed since is dropped. The sender learns that from the absence of its ticket.
 */
export function applyDecisions(run: RunContext, message: DecisionMessage, isBusy: (steps: string[]) => boolean): void {
  const { state, recorder, engine, vault } = run;
  const { by, ticket, seen, credentials } = message;
  for (const { step: id, decision, approvers = [by] } of message.decisions) {
    const step = stepOf(state, id);
    const { action } = decision;
    const reopened = reopenedBy(state, id, action);
    if (step.changedAt >= seen || refusalOf(state, id, action, engine.clock.now()) || isBusy(reopened)) continue;

    if (credentials) vault?.accept(credentials);
    const pause = step.review?.pause;
    if (pause && !givesUp(pause, action)) {
      answerPause(run, id, pause, decision, { by, comment: commentOf(run, message), ticket });
      continue;
    }
    if (pause && step.error) endWait(run, id, step.error);
    const effect = effectOf(run, step, decision, approvers, message);
    for (const path of step.definition.secretFields) vault?.learn(`${id}.${path}`, fieldAt(effect.output, path));
    const comment = commentOf(run, message);
    const elements = subjectsOf(state, id, action).filter((subject) => subject !== id);
    closeReview(run, id, { outcome: action, by, comment });
    reopenSteps(run, reopened, by);
    const ruling = { action, by, comment, ticket, review: step.review?.id, afterAttempt: step.attempts.length };
    recorder.record({ type: 'step.decided', step: id, ruling: { ...ruling, ...effect } });
    for (let other = alsoWaiting(state, id, pause); other; other = alsoWaiting(state, id, pause)) {
      const { definition, error, attempts } = other;
      if (error) endWait(run, definition.id, error);
      closeReview(run, definition.id, { outcome: action, by, comment });
      recorder.record({
        type: 'step.decided',
        step: definition.id,
        ruling: { ...ruling, afterAttempt: attempts.length },
      });
    }
    for (const element of elements) {
      const own = stepOf(state, element);
      const passedOn = { action, by, comment, ticket, afterAttempt: own.attempts.length };
      recorder.record({ type: 'step.decided', step: element, ruling: passedOn });
    }
  }
}

/** Call it after the decision's own secrets are learnt, since the comment may repeat them. */
function commentOf(run: RunContext, { comment }: DecisionMessage): string | undefined {
  return comment && maskText(run, comment);
}

function effectOf(
  run: RunContext,
  step: StepState,
  decision: Decision,
  approvers: string[],
  { comment = '' }: DecisionMessage,
): Pick<Ruling, 'inputs' | 'authoredHost' | 'output'> {
  const last = step.attempts.at(-1);
  switch (decision.action) {
    case 'retry': {
      // A person's edit holds until the next edit, or a resume.
      const wasEdited = step.rulings.some(({ action }) => action === 'edit');
      const opening = wasEdited ? step.rulings.findLast((r) => r.afterAttempt === step.earlierAttempts) : undefined;
      return { inputs: opening?.inputs, authoredHost: opening?.authoredHost };
    }
    case 'edit':
      return { inputs: decision.inputs, authoredHost: hostAfterEdit(run, step, decision.inputs) };
    case 'accept':
      return {
        inputs: applyPatch(last?.inputs ?? {}, waitingRemedy(step)?.patch ?? []),
        authoredHost: waitingRemedy(step)?.authoredHost ?? last?.authoredHost,
      };
    case 'supply':
      return { output: decision.output };
    case 'approve':
      return { output: { approved_by: approvers.join(', '), approvers, comment, values: decision.values ?? {} } };
    default:
      return {};
  }
}

/** Only an author may edit, so a host that the edit brings counts as written by one. One that came from data does not. */
function hostAfterEdit({ state }: RunContext, step: StepState, inputs: JsonObject): string | undefined {
  const last = step.attempts.at(-1);
  if (inputSyntax(state.routine.agents[step.definition.agent], 'url') !== 'url') return undefined;
  const [before, after] = [last?.inputs.url, inputs.url].map((url) => URL.parse(String(url))?.hostname);
  return after === before ? last?.authoredHost : after;
}
