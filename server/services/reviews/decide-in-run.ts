import { randomUUID } from 'node:crypto';
import { refusalOf } from '@/lib/review/choices';
import { type DecisionAction, PAST_TENSE } from '@/lib/review/decision';
import { answersOf, type RunState, stepOf } from '@/lib/run/state';
import type { DecisionMessage } from '@/server/engine/journal/journal';
import { deliver } from '@/server/engine/store/inbox';
import { UserError } from '@/server/platform/errors';
import type { Vault } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { readControllable } from '../runs/control';
import { foundRun } from '../runs/records';
import { assertMayStart } from '../runs/start';
import { watchRun } from '../runs/watch';
import { freshCredentials, openVault } from '../secrets/supply';
import { lackOfRole } from './access';
import type { DecisionRequest, Verdict } from './decide';
import { assertHasStep } from './detail';
import { answerGate, type GateAnswer, standingOfGate } from './gates';
import { checkedDecision } from './payloads';
import { assertUnchanged, hashOfStep } from './shown';
import { storeLastVote } from './votes';

/** Long enough for a dead worker's run to be taken over. */
const PATIENCE_MS = 60_000;

export interface StepTarget {
  step: string;
  /** The review that the person answers, or how many of the run's events they had seen. */
  review?: string;
  seen?: number;
  /** Of what they were shown. */
  hash?: string;
}

/**
 * Sends the decisions on one run as one message, so that none sets steps going before the others are in.
 * Resolves once the run has committed its answer, with a verdict on each target.
 */
export async function decideInRun(
  app: App,
  actor: Actor,
  run: string,
  targets: StepTarget[],
  request: DecisionRequest,
): Promise<Verdict[]> {
  try {
    return await send(app, actor, run, targets, request);
  } catch (error) {
    const fault = asFault(error);
    return targets.map(() => fault);
  }
}

async function send(
  app: App,
  actor: Actor,
  run: string,
  targets: StepTarget[],
  { decision, comment, ...given }: DecisionRequest,
): Promise<Verdict[]> {
  const project = await app.project();
  assertMayStart(app, project, actor, given);
  const { state, needsKey } = await readControllable(app, run);
  const vault = needsKey ? await openVault(app, run) : undefined;
  const answers: (Answer | UserError)[] = [];
  for (const target of targets) {
    answers.push(await check(app, actor, { run, state, vault }, target, { decision, comment }).catch(asFault));
  }
  const decisions = answers.flatMap((answer) =>
    answer instanceof UserError || answer.vote?.needed
      ? []
      : { step: answer.step, decision: answer.decision, approvers: answer.vote?.approvers },
  );

  const message: DecisionMessage = {
    type: 'decide',
    decisions,
    by: actor.name,
    comment: comment || undefined,
    ticket: randomUUID(),
    seen: state.eventCount,
    // As at a resume: an expired token is a common reason to retry.
    credentials:
      needsKey && decision.action === 'retry'
        ? await freshCredentials(app, project, { id: run, routine: state.routine }, actor, given)
        : undefined,
  };
  const after = decisions.length > 0 ? await answerTo(app, run, message) : state;
  return Promise.all(
    answers.map(async (answer): Promise<Verdict> => {
      if (answer instanceof UserError) return answer;
      const { step, hash, vote } = answer;
      if (vote?.needed) return { hash, needed: vote.needed };
      const decided = stepOf(after, step);
      const isTaken = [...decided.rulings, ...answersOf(decided)].some(({ ticket }) => ticket === message.ticket);
      if (!isTaken) return overtaken(after, step, decision.action, message.seen);
      const review = stepOf(state, step).review?.id;
      if (vote && review) {
        // The run has masked the comment for the secrets that this very answer brought.
        const ballot = { ...vote.ballot, comment: decided.rulings.find((each) => each.review === review)?.comment };
        await storeLastVote(app.database, actor, review, ballot, vote.approvers);
        app.bus.publish({ type: 'reviews' });
      }
      return { hash };
    }),
  );
}

type Answer = GateAnswer & { step: string };

async function check(
  app: App,
  actor: Actor,
  { run, state, vault }: { run: string; state: RunState; vault: Vault | undefined },
  { step: id, review, hash: given, seen = state.eventCount }: StepTarget,
  { decision, comment }: DecisionRequest,
): Promise<Answer> {
  assertHasStep(state, id);
  const step = stepOf(state, id);
  const lack = lackOfRole(actor, decision.action, undefined, step);
  if (lack) throw new UserError('forbidden', lack);
  const isStale = review === undefined ? step.changedAt >= seen : step.review?.id !== review;
  if (isStale || refusalOf(state, id, decision.action, Date.now())) throw overtaken(state, id, decision.action, seen);
  const gate = await standingOfGate(app, run, state, id);
  if (gate) {
    const answer = await answerGate(app, actor, gate, { state, step: id, vault }, { decision, comment, hash: given });
    return { ...answer, step: id };
  }
  const hash = hashOfStep(run, state, id);
  assertUnchanged(given, hash);
  return { step: id, decision: checkedDecision(state, id, decision, vault), hash };
}

function overtaken(state: RunState, id: string, action: DecisionAction, seen: number): UserError {
  const { ruling, changedAt } = stepOf(state, id);
  const rival = ruling && changedAt >= seen && `Step "${id}" was already ${PAST_TENSE[ruling.action]} by ${ruling.by}.`;
  const refusal = rival || refusalOf(state, id, action, Date.now());
  return new UserError('conflict', refusal ?? `Step "${id}" has changed since you saw it. Look at it again.`);
}

/** The run's state once it has committed what it made of the message. */
async function answerTo(app: App, run: string, message: DecisionMessage): Promise<RunState> {
  const watch = watchRun(app.bus, run, () => true);
  try {
    const number = await deliver(app, run, message);
    app.worker.adopt(run);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
      await watch.next();
      const { state } = foundRun(run, await app.readRun(run));
      if (state.inboxRead >= number) return state;
    }
  } finally {
    watch.close();
  }
  throw new UserError(
    'unavailable',
    `No worker has taken run ${run} yet. The decision is kept and is applied when one does, unless the step has changed by then.`,
  );
}

export function asFault(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}
