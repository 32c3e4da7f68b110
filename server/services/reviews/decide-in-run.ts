import { randomUUID } from 'node:crypto';
import { refusalOf } from '@/lib/review/choices';
import { type Decision, type DecisionAction, PAST_TENSE } from '@/lib/review/decision';
import { answersOf, type RunState, stepOf } from '@/lib/run/state';
import type { DecisionMessage } from '@/server/engine/journal/journal';
import { deliver } from '@/server/engine/store/inbox';
import { UserError } from '@/server/platform/errors';
import { Vault } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { credentialsFor } from '../launch';
import { assertMayStart, readControllable } from '../run-control';
import { found } from '../run-records';
import { watchRun } from '../run-watch';
import { lackOfRole } from './access';
import type { DecisionRequest } from './decide';
import { assertHasStep } from './detail';
import { checkedDecision } from './payloads';

/** Long enough for a dead worker's run to be taken over. */
const PATIENCE_MS = 60_000;

export interface StepTarget {
  step: string;
  /** The review that the person answers, or how many of the run's events they had seen. */
  review?: string;
  seen?: number;
}

/**
 * Sends the decisions on one run as one message, so that none sets steps going before the others are in.
 * Resolves once the run has committed its answer, with the fault of each target that was refused.
 */
export async function decideInRun(
  app: App,
  actor: Actor,
  run: string,
  targets: StepTarget[],
  request: DecisionRequest,
): Promise<(UserError | undefined)[]> {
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
): Promise<(UserError | undefined)[]> {
  const project = await app.project();
  assertMayStart(app, project, actor, given);
  const { state, needsKey } = await readControllable(app, run);
  const vault = needsKey ? await openVault(app, run) : undefined;
  const checked = targets.map((target) => ({
    step: target.step,
    decision: check(state, actor, target, decision, vault),
  }));
  const decisions = checked.flatMap(({ step, decision }) => (decision instanceof UserError ? [] : { step, decision }));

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
        ? credentialsFor(project, state.routine, given, app.settings.env)
        : undefined,
  };
  const after = decisions.length > 0 ? await answerTo(app, run, message) : state;
  return checked.map(({ step, decision }) => {
    if (decision instanceof UserError) return decision;
    const decided = stepOf(after, step);
    const isTaken = [...decided.rulings, ...answersOf(decided)].some(({ ticket }) => ticket === message.ticket);
    return isTaken ? undefined : overtaken(after, step, decision.action, message.seen);
  });
}

function check(
  state: RunState,
  actor: Actor,
  target: StepTarget,
  decision: Decision,
  vault: Vault | undefined,
): Decision | UserError {
  const { step: id, review, seen = state.eventCount } = target;
  try {
    assertHasStep(state, id);
    const step = stepOf(state, id);
    const lack = lackOfRole(actor, decision.action, undefined, step);
    if (lack) return new UserError('forbidden', lack);
    const isStale = review === undefined ? step.changedAt >= seen : step.review?.id !== review;
    if (isStale || refusalOf(state, id, decision.action, Date.now()))
      return overtaken(state, id, decision.action, seen);
    return checkedDecision(state, id, decision, vault);
  } catch (error) {
    return asFault(error);
  }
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
      const { state } = found(run, await app.readRun(run));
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

async function openVault({ database, key }: App, id: string): Promise<Vault | undefined> {
  const { sealed } = found(id, await database.prisma.run.findUnique({ where: { id }, select: { sealed: true } }));
  return sealed === null ? undefined : new Vault(JSON.parse(key.unseal(sealed, id)));
}

function asFault(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}
