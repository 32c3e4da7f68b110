import { isJsonObject, ownValue } from '@/lib/json';
import { causesOfCondition, type Finding, judge, type Reader } from '@/lib/plan/templates';
import { type Cause, joinCauses, type Unknowns } from '@/lib/plan/unknowns';
import { isApproval } from '@/lib/review/approval';
import type { Snapshot, Step } from '@/lib/routine/model';
import { allBeneath, elementId } from '@/lib/run/elements';
import { outputOf, type StepState, stepOf } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { TemplateError } from '@/lib/template/error';
import type { Scope } from '@/lib/template/scope';
import type { Segment } from '@/lib/template/syntax';
import { scopeOfStep } from '@/server/engine/elements';
import { type RunContext, scopeWith } from '@/server/engine/run-context';

/** What a plan knows of one run of its family, and on which steps the rest depends. */
export class Knowledge {
  /** By step, what the list of a `for_each` depends on, where samples stand for its elements. */
  readonly unknownLists = new Map<string, Cause[]>();
  readonly sampleItems = new Set<string>();
  readonly #doubts = new Map<string, Cause[]>();
  readonly #shapes = new Map<string, Cause[]>();
  readonly #written: Map<string, Step>;

  constructor(
    readonly run: RunContext,
    /** As a real run would have it. */
    readonly snapshot: Snapshot,
    /** What the paths of its steps start with. */
    readonly prefix: string,
    readonly unknowns: Unknowns,
  ) {
    this.#written = new Map(snapshot.routine.steps.map((step) => [step.id, step]));
  }

  /** A step of the file, with all that the rehearsal leaves out. */
  written(id: string): Step {
    return this.#written.get(id) as Step;
  }

  readerOf({ names }: Scope): Reader {
    return ({ segments: [{ key }, ...rest] }) => {
      if (key === 'workflow' || key === 'steps') return this.#readStep(rest);
      if (key === 'index' && this.sampleItems.has(names.item as string))
        return { causes: this.unknowns.causesIn(names.item) };
      if (key !== undefined && Object.hasOwn(names, key)) return this.#walk(names[key], rest);
      return this.#walk(names.inputs, [{ key }, ...rest]);
    };
  }

  causesOf(condition: string, scope: Scope): Cause[] {
    return causesOfCondition(condition, this.readerOf(scope));
  }

  /** What it depends on whether the step's own `if` holds. */
  doubtOfCondition({ definition: { id, forEach, if: condition }, status }: StepState): Cause[] {
    if (condition === undefined || forEach?.filters || status === 'skipped' || status === 'blocked') return [];
    return this.#openIn(condition, scopeOfStep(this.run, id));
  }

  /** What it depends on whether a `repeat` ends after the rounds that it has had. */
  doubtOfRounds({ definition: { id, repeat }, elements, status }: StepState): Cause[] {
    if (!repeat || elements?.kind !== 'repeat' || status !== 'succeeded') return [];
    const last = elementId(id, elements.count - 1);
    const output = outputOf(stepOf(this.run.state, last));
    return this.#openIn(repeat.until, scopeWith(scopeOfStep(this.run, last), { output }));
  }

  /** What it depends on whether a step of the file, which has ended, goes as it did here. */
  doubtOf(id: string): Cause[] {
    // A chain of thousands of steps would overflow the call stack.
    const waiting = [id];
    for (let next = waiting.at(-1); next !== undefined; next = waiting.at(-1)) {
      const step = stepOf(this.run.state, next);
      const open = step.definition.dependencies.filter((each) => !this.#doubts.has(each.step));
      if (open.length > 0) waiting.push(...open.map((each) => each.step));
      else if (!this.#doubts.has(waiting.pop() as string)) this.#doubts.set(next, this.#weigh(step));
    }
    return this.#doubts.get(id) ?? [];
  }

  #weigh(step: StepState): Cause[] {
    const { state } = this.run;
    const { always, dependencies } = step.definition;
    if (step.status === 'skipped') return [];
    const above = dependencies.map((each) => stepOf(state, each.step));
    const mayDiffer = (each: StepState) => [...(this.#doubts.get(each.definition.id) ?? []), ...this.#shapeOf(each)];
    if (step.status === 'blocked') {
      const blockers = above.filter(({ definition }) => state.blockers.has(definition.id)).map(mayDiffer);
      return blockers.every((causes) => causes.length > 0) ? joinCauses(blockers.flat()) : [];
    }
    const live = always ? [] : above.filter(({ status }) => status !== 'skipped');
    const doubts = live.map(({ definition }) => this.#doubts.get(definition.id) ?? []);
    return joinCauses([
      ...this.doubtOfCondition(step),
      ...(doubts.every((causes) => causes.length > 0) ? doubts.flat() : []),
      ...live.filter(({ definition }) => isApproval(definition)).flatMap(mayDiffer),
    ]);
  }

  /** What it depends on which elements or rounds a step has. */
  #shapeOf(step: StepState): Cause[] {
    if (!step.elements) return [];
    const { id } = step.definition;
    const causes =
      this.#shapes.get(id) ??
      joinCauses([
        ...(this.unknownLists.get(id) ?? []),
        ...this.doubtOfRounds(step),
        ...allBeneath(this.run.state, step).flatMap((each) => [
          ...this.doubtOfCondition(each),
          ...this.doubtOfRounds(each),
        ]),
      ]);
    this.#shapes.set(id, causes);
    return causes;
  }

  #openIn(condition: string, scope: Scope): Cause[] {
    try {
      const verdict = judge(condition, this.readerOf(scope), scope);
      return typeof verdict === 'boolean' ? [] : verdict;
    } catch (error) {
      // It has failed the step, which says so.
      if (error instanceof TemplateError) return [];
      throw error;
    }
  }

  #readStep([name, ...path]: Segment[]): Finding {
    if (name?.key === undefined) return { causes: ['the steps'] };
    const id = String(name.key);
    const step = this.run.state.steps.get(id);
    if (!step) return { causes: [] };
    const itself = [this.prefix + id];
    if (!hasEnded(step.status)) return { causes: itself };
    const doubts = joinCauses([...this.doubtOf(id), ...this.#shapeOf(step)]);
    const isWorkedOut = ['set', 'filter'].includes(step.definition.agent);
    if (doubts.length > 0) return { causes: isWorkedOut ? doubts : itself };

    const found = this.#walk(this.run.scope.names.workflow[id], path);
    if (path[0]?.key === 'output' || step.status !== 'succeeded') return found;
    // Nothing says that a call which was not made, or a check which was not tried, would succeed.
    const isSure = isWorkedOut && this.written(id).checks.length === 0;
    return isSure ? found : { causes: itself };
  }

  #walk(start: unknown, path: Pick<Segment, 'key'>[]): Finding {
    let value = start;
    for (const { key } of path) {
      if (key === undefined || typeof value !== 'object') return { causes: this.unknowns.causesIn(value) };
      if (Array.isArray(value)) {
        const index = key === 'first' ? 0 : key === 'last' ? -1 : Number(key);
        value = Number.isInteger(index) ? value.at(index) : undefined;
      } else {
        value = isJsonObject(value) ? ownValue(value, String(key)) : undefined;
      }
    }
    return { causes: this.unknowns.causesIn(value), isInScope: true };
  }
}
