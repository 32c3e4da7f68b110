import { formatDuration } from '@/lib/duration';
import { MAYBE, ONCE, type Outlook, type Span, times } from '@/lib/plan/plan';
import type { Cause } from '@/lib/plan/unknowns';
import type { Step } from '@/lib/routine/model';
import { elementsOf } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';
import type { Knowledge } from './knowledge';

// When, whether and how often a step would run.

/** The step itself, or its elements and rounds, each with how often a run would call it. */
export function* callsOf(
  knowledge: Knowledge,
  step: StepState,
  count: Span,
  notes: Set<string>,
): Generator<[StepState, Span]> {
  const { elements, definition } = step;
  if (step.status === 'skipped' || step.status === 'blocked') return;
  if (!elements) return yield [step, count];
  const list = knowledge.unknownLists.get(definition.id);
  const rounds = knowledge.doubtOfRounds(step);
  const max = definition.repeat?.max ?? 1;
  if (list) notes.add(`How many elements it has ${dependsOn(list)}.`);
  if (rounds.length > 0)
    notes.add(`It repeats until "${definition.repeat?.until}", ${max} times at most. How often ${dependsOn(rounds)}.`);
  for (const [index, element] of elementsOf(knowledge.run.state, step).entries()) {
    const doubt = knowledge.doubtOfCondition(element);
    if (doubt.length > 0) notes.add(`An element runs if "${element.definition.if}", which ${dependsOn(doubt)}.`);
    const isLastRound = rounds.length > 0 && index === elements.count - 1;
    const own = list
      ? { min: 0, max: null }
      : isLastRound
        ? { min: 1, max: max - index }
        : doubt.length > 0
          ? MAYBE
          : ONCE;
    yield* callsOf(knowledge, element, times(count, own), notes);
  }
}

export function* notesOn(knowledge: Knowledge, step: StepState, written: Step): Generator<string> {
  const [own, all] = [knowledge.doubtOfCondition(step), knowledge.doubtOf(written.id)];
  if (step.reason) yield step.reason;
  if (own.length > 0) yield `It runs if "${written.if?.trim()}", which ${dependsOn(own)}.`;
  else if (all.length > 0) yield `Whether the steps before it let it run ${dependsOn(all)}.`;
  if (step.status !== 'succeeded') return;
  if (written.always) yield 'It runs after a failure too.';
  if (repairerOf(written)) yield `If it fails, "${repairerOf(written)}" may repair that.`;
  if (isCached(knowledge, written))
    yield `An output of the last ${formatDuration((written.cacheSeconds ?? 0) * 1000)} may be reused in the place of a call.`;
}

export function isCached({ snapshot }: Knowledge, { cacheSeconds }: Step): boolean {
  return cacheSeconds !== undefined && !snapshot.ignoresCache;
}

export function repairerOf({ heal }: Step): string | undefined {
  return heal ? heal.repair : undefined;
}

function dependsOn(causes: Cause[]): string {
  return `is unknown: it depends on ${causes.map((cause) => (cause.includes(' ') ? cause : `"${cause}"`)).join(', ')}`;
}

export function outlookOf({ status }: StepState, doubt: Cause[]): Outlook {
  if (status === 'skipped') return 'skipped';
  if (status === 'failed') return 'fails';
  if (doubt.length > 0) return 'may_run';
  return status === 'succeeded' ? 'runs' : 'blocked';
}

/** A step's stage is the one after the last that it waits for. */
export function stageNumbers({ routine, graph }: RunState): Map<string, number> {
  const unmet = new Map(routine.steps.map(({ id, dependencies }) => [id, dependencies.length]));
  const stages = new Map(
    routine.steps.flatMap(({ id }) => (unmet.get(id) === 0 ? [[id, 1] as const] : [])) as [string, number][],
  );
  // A map's iterator also visits what is added on the way, so the stages come in order.
  for (const [id, stage] of stages) {
    for (const next of graph.get(id) ?? []) {
      unmet.set(next, (unmet.get(next) ?? 0) - 1);
      if (unmet.get(next) === 0) stages.set(next, stage + 1);
    }
  }
  return stages;
}
