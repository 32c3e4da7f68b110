import { artifactsAfter } from '@/lib/artifacts/state';
import { BASELINE_KEY, REPAIRED_KEY } from '@/lib/heal/repair';
import { isApproval } from '@/lib/review/approval';
import type { Routine } from '@/lib/routine/model';
import { accountChild, isChildAtWork, withChild } from './children';
import { inheritanceOf, wasInterrupted } from './effects';
import { gatherOutputs, keptParents, retire, retiredWith, tellParent, withNewElements } from './element-changes';
import { isElementId } from './elements';
import type { RunEvent } from './events';
import { type Attempt, initialState, type RunState, type StepState, stepOf, workedMs } from './state';
import { hasEnded } from './status';
import { tokensIn } from './usage';
import { workspaceAfter } from './workspace';

type StepEvent = Extract<RunEvent, { step: string }>;

export function replay(routine: Routine, events: Iterable<RunEvent>): RunState {
  const state = initialState(routine);
  for (const event of events) applyEvent(state, event);
  return state;
}

/** Changes `state` in place: a copy for each event would make a run quadratic in its steps. */
export function applyEvent(state: RunState, event: RunEvent): void {
  if ('step' in event) {
    const before = stepOf(state, event.step);
    const step = stepAfter(state, before, event);
    step.changedAt = state.eventCount;
    state.steps.set(event.step, step);
    tellParent(state, event.step, before.status, step.status);
    accountWork(state, Number(isWorking(step)) - Number(isWorking(before)), event.at);
    account(state, event);
    if (event.type === 'child.changed') accountChild(state, before, event.child, event.at);
  } else {
    applyRunEvent(state, event);
  }
  state.eventCount++;
  state.lastEventAt = event.at;
}

function applyRunEvent(state: RunState, event: Exclude<RunEvent, StepEvent>): void {
  switch (event.type) {
    case 'run.claimed':
      state.status = 'running';
      state.startedAt ??= event.at;
      // After a crash, the time until the next claim was not work.
      state.work = { ...state.work, earlierMs: workedMs(state, state.lastEventAt), since: event.at };
      return;
    case 'run.stopping':
      if (!state.isCancelled) state.replacedBy = event.replacedBy;
      state.isCancelled ||= event.reason !== 'timeout';
      // A first cancel adds nothing to a time-out: the run is already stopping, and that is why.
      if (event.reason !== 'cancel' || !state.stopping) state.stopping = event.reason;
      return;
    case 'run.resumed':
      // A run that is still stopping goes on stopping.
      if (haveAllEnded(state)) Object.assign(state, { stopping: undefined, isCancelled: false });
      reopen(state, event);
      Object.assign(state, { endedAt: undefined, error: undefined, outputs: {} });
      state.work = { ...state.work, earlierMs: 0, since: event.at };
      return;
    case 'run.limited':
      state.callerSeconds = event.seconds;
      return;
    case 'run.parked':
      state.status = event.status;
      return;
    case 'run.ended':
      state.status = event.status;
      state.endedAt ??= event.at;
      state.outputs = event.outputs;
      state.error = event.error;
      return;
    case 'workspace.opened':
    case 'workspace.closed':
      state.workspace = workspaceAfter(state.workspace, event);
      return;
    case 'artifact.stored':
    case 'artifact.marked':
    case 'artifacts.pinned':
      state.artifacts = artifactsAfter(state.artifacts, event);
      return;
    case 'inbox.read':
      state.inboxRead = event.count;
  }
}

function stepAfter(state: RunState, step: StepState, event: StepEvent): StepState {
  const { at } = event;
  switch (event.type) {
    case 'step.waiting':
      return {
        ...step,
        status: event.key !== undefined && isChildAtWork(step) ? 'running' : 'waiting',
        startedAt: step.startedAt ?? at,
        waitingUntil: event.until,
        awaited: event.key,
      };
    case 'child.changed':
      return withChild(step, event.child);
    case 'step.woken':
      return { ...step, status: 'running', waitingUntil: undefined, awaited: undefined };
    case 'step.expanded':
    case 'step.repeated':
      return withNewElements(state, step, event);
    case 'step.ended':
      return {
        ...step,
        status: event.status,
        endedAt: at,
        waitingUntil: undefined,
        awaited: undefined,
        error: event.error,
        reason: event.reason,
        heldReview: event.heldReview,
        isUnstored: event.isUnstored,
        gathered: step.elements && event.status !== 'skipped' ? gatherOutputs(state, step) : undefined,
      };
    case 'call.started': {
      const { inputs, repeatable, authoredHost } = event;
      const earlier = event.continues && step.attempts.at(-1);
      const attempt: Attempt = {
        number: step.attempts.length + 1,
        startedAt: at,
        inputs,
        repeatable,
        authoredHost,
        effects: [],
      };
      if (earlier) Object.assign(attempt, inheritanceOf(earlier), { continues: true });
      return {
        ...step,
        status: 'running',
        startedAt: step.startedAt ?? at,
        waitingUntil: undefined,
        awaited: undefined,
        startsOver: undefined,
        attempts: [...step.attempts, attempt],
      };
    }
    case 'call.ended':
      return withLastAttempt(step, (last) => {
        const ending = { endedAt: at, output: event.output, failure: event.failure, cached: event.cached };
        // Another attempt would begin a new conversation, and run its tools a second time.
        const wouldRedo = last.hasWritten && !step.definition.idempotent && !wasInterrupted({ ...last, ...ending });
        return wouldRedo ? { ...ending, repeatable: false } : ending;
      });
    case 'effect.started':
      return withLastAttempt(step, ({ underWay, hasWritten, endedAt }) => ({
        underWay: { ...underWay, [event.key]: event.what },
        hasWritten: hasWritten || endedAt === undefined,
      }));
    case 'effect.recorded': {
      const { key, value, usage, failed } = event;
      const kept = withLastAttempt(step, ({ effects, underWay, endedAt }) => {
        effects.push({ key, value, usage, failed, isAfterCall: endedAt !== undefined || undefined });
        return { underWay: without(underWay, key) };
      });
      if (key !== BASELINE_KEY && key !== REPAIRED_KEY) return kept;
      return { ...withLastAttempt(kept, () => ({ isRepairing: key === BASELINE_KEY })), status: 'running' };
    }
    case 'pause.answered': {
      const { answer } = event;
      const answered = withLastAttempt(step, ({ answers = [], underWay, endedAt }) => ({
        answers: [...answers, { ...answer, at, isAfterCall: endedAt !== undefined || undefined }],
        underWay: answer.action === 'retry' ? without(underWay, answer.key) : underWay,
      }));
      return { ...answered, status: 'running', error: undefined };
    }
    case 'heal.decided':
      return withLastAttempt(step, () => ({ heal: event.heal }));
    case 'review.opened': {
      const { review } = event;
      const asking = { ...(review.pause ? withPause(step, at) : step), review, heldReview: undefined };
      if (review.kind === 'approval' || review.kind === 'tool') return { ...asking, status: 'waiting' };
      return event.parks ? { ...asking, status: 'needs_review', error: review.error } : asking;
    }
    case 'step.decided': {
      const { ruling } = event;
      const decided = { ...step, ruling, rulings: [...step.rulings, { ...ruling, at }] };
      if (step.status !== 'needs_review') return decided;
      return { ...decided, status: 'pending', error: ruling.action === 'accept' ? undefined : step.error };
    }
    case 'review.closed':
      return { ...step, review: undefined };
  }
}

function withPause(step: StepState, at: number): StepState {
  return withLastAttempt(step, ({ pausedAt = [], endedAt }) =>
    endedAt === undefined ? { pausedAt: [...pausedAt, at] } : {},
  );
}

function withLastAttempt(step: StepState, change: (attempt: Attempt) => Partial<Attempt>): StepState {
  const last = step.attempts.at(-1);
  if (!last) throw new Error(`Step "${step.definition.id}" has an event for a call that never started.`);
  return { ...step, attempts: step.attempts.with(-1, { ...last, ...change(last) }) };
}

function without(underWay: Attempt['underWay'], key: string | undefined): Attempt['underWay'] {
  const rest = underWay && Object.entries(underWay).filter(([other]) => other !== key);
  return rest?.length ? Object.fromEntries(rest) : undefined;
}

/** A call that waits for a person or a signal is under way, and is not work. */
function isWorking({ attempts, review, definition, status }: StepState): boolean {
  if (attempts.at(-1)?.isRepairing) return status === 'running';
  if (status === 'waiting') return false;
  return attempts.length > 0 && attempts.at(-1)?.endedAt === undefined && !review?.pause && !isApproval(definition);
}

function accountWork({ work }: RunState, change: number, at: number): void {
  if (change > 0 && work.calls++ === 0) work.since = at;
  if (change < 0 && --work.calls === 0) work.earlierMs += at - work.since;
}

/** What a step's event means for the run as a whole. */
function account(state: RunState, event: StepEvent): void {
  if (event.type === 'pause.answered' && event.answer.raised) {
    const { unit, limit, run } = event.answer.raised;
    if (run) state.raisedAbove = { ...state.raisedAbove, [unit]: { ...state.raisedAbove[unit], [run]: limit } };
    else state.limits = { ...state.limits, [unit]: limit };
  } else if (event.type === 'effect.recorded' && event.usage) {
    if (event.usage.costUsd === null) state.unpricedTokens += tokensIn(event.usage);
    state.costUsd += event.usage.costUsd ?? 0;
    state.hasUnknownCost ||= event.usage.costUsd === null;
  } else if (event.type === 'heal.decided' && event.heal.outcome === 'retry') {
    state.healCount++;
  } else if (event.type === 'step.decided' && event.ruling.action === 'accept') {
    state.healCount++;
  } else if (event.type === 'step.ended' && !isElementId(event.step)) {
    countUnmet(state, event.step, -1);
    const step = stepOf(state, event.step);
    const blocker =
      blockerAbove(state, step) ?? (isFatalFailure(step) || step.status === 'cancelled' ? event.step : undefined);
    if (blocker) state.blockers.set(event.step, blocker);
  }
}

export function haveAllEnded(state: RunState): boolean {
  return state.routine.steps.every(({ id }) => hasEnded(stepOf(state, id).status));
}

export function isFatalFailure(step: StepState): boolean {
  return step.status === 'failed' && !step.definition.continueOnError;
}

/** The failed or cancelled ancestor that keeps this step from running, seen through `always` steps too. */
export function blockerAbove(state: RunState, step: StepState): string | undefined {
  if (state.blockers.size === 0) return undefined;
  for (const dependency of step.definition.dependencies) {
    const blocker = state.blockers.get(dependency.step);
    if (blocker) return blocker;
  }
  return undefined;
}

function reopen(state: RunState, event: Extract<RunEvent, { type: 'run.resumed' }>): void {
  const { steps, finished = [], startsOver: allStartOver } = event;
  const [ids, afresh] = [new Set(steps), steps.filter((id) => !finished.includes(id))];
  for (const element of retiredWith(state, afresh)) retire(state, element);
  const kept = keptParents(ids);
  for (const id of ids) {
    const { definition, status, attempts, earlierAttempts, rulings, ruling, startsOver, elements, startedAt } = stepOf(
      state,
      id,
    );
    if (hasEnded(status)) countUnmet(state, id, 1);
    state.blockers.delete(id);
    state.steps.set(id, {
      definition,
      status: 'pending',
      attempts,
      earlierAttempts: attempts.length,
      // What a conversation has read may be out of date, once a step before it runs again.
      startsOver: allStartOver || startsOver || definition.dependencies.some(({ step }) => ids.has(step)),
      rulings,
      changedAt: state.eventCount,
      ...(kept.has(id) && { elements, startedAt }),
      ...(finished.includes(id) && { elements, startedAt, earlierAttempts, ruling }),
    });
    tellParent(state, id, status, 'pending');
  }
}

function countUnmet(state: RunState, id: string, change: number): void {
  for (const dependant of state.graph.get(id) ?? []) {
    state.unmet.set(dependant, (state.unmet.get(dependant) ?? 0) + change);
  }
}
