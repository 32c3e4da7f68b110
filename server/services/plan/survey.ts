import { type JsonObject, textOf } from '@/lib/json';
import {
  MAYBE,
  NEVER,
  ONCE,
  type Plan,
  type PlannedApproval,
  type PlannedCall,
  type PlannedStep,
  type PlannedWrite,
  plus,
  type Span,
  times,
} from '@/lib/plan/plan';
import { approversIn } from '@/lib/review/approval';
import type { AgentDefinition } from '@/lib/routine/model';
import { fileSteps } from '@/lib/run/elements';
import type { StepState } from '@/lib/run/state';
import { artifactsOf, describeCall, reachOf } from './calls';
import type { Foreseen } from './foresee';
import type { Knowledge } from './knowledge';
import { callsOf, isCached, notesOn, outlookOf, repairerOf, stageNumbers } from './outlook';

const MAX_CALLS_SHOWN = 10;

/** A call of the rehearsal, and how often a run would make it. */
export interface CountedCall {
  knowledge: Knowledge;
  /** From the root run down, without the numbers of elements. */
  path: string;
  agent: AgentDefinition;
  inputs: JsonObject;
  count: Span;
}

/** Reads a rehearsal's steps, with those of the routines that they call, and adds up what they would do. */
export class Survey {
  readonly steps: PlannedStep[];
  readonly calls: CountedCall[] = [];
  readonly problems: Plan['problems'] = [];
  readonly #writes = new Map<string, Omit<PlannedWrite, 'steps'> & { steps: Set<string> }>();

  constructor(private readonly foreseen: Foreseen) {
    this.steps = this.#stepsOf(foreseen.root, ONCE);
    const { state } = foreseen;
    if (state.error && this.problems.length === 0) this.problems.push({ message: state.error.message });
  }

  get writes(): PlannedWrite[] {
    return [...this.#writes.values()].map((write) => ({ ...write, steps: [...write.steps] }));
  }

  get agents(): Plan['agents'] {
    const counted = this.calls.map(({ agent: { name, kind }, count }) => ({ name, kind, count }));
    return summed(counted, ({ name }) => name);
  }

  get approvals(): PlannedApproval[] {
    const asked = this.calls
      .filter(({ agent }) => agent.name === 'approval')
      .map(({ path, inputs, count }) => ({
        step: path,
        title: textOf(inputs.title ?? ''),
        approvers: approversIn(inputs.approvers),
        count,
      }));
    return summed(asked, ({ step, title, approvers }) => JSON.stringify([step, title, approvers]));
  }

  /** `runs` is how often this routine is run. */
  #stepsOf(knowledge: Knowledge, runs: Span): PlannedStep[] {
    const { state } = knowledge.run;
    const stages = stageNumbers(state);
    return fileSteps(state)
      .map((step) => ({ step, stage: stages.get(step.definition.id) ?? 1 }))
      .sort((a, b) => a.stage - b.stage)
      .map(({ step, stage }) => this.#describe(knowledge, step, stage, runs));
  }

  #describe(knowledge: Knowledge, step: StepState, stage: number, runs: Span): PlannedStep {
    const written = knowledge.written(step.definition.id);
    const doubt = knowledge.doubtOf(written.id);
    const notes = new Set(notesOn(knowledge, step, written));
    const made = [...callsOf(knowledge, step, doubt.length > 0 || isCached(knowledge, written) ? MAYBE : ONCE, notes)];
    const path = `${knowledge.prefix}${written.id}`.replace(/\[\d+\]/g, '');
    const calls: PlannedCall[] = [];
    let count = NEVER;
    let isAboutChild = false;
    for (const [call, own] of made) {
      const agent = knowledge.snapshot.routine.agents[call.definition.agent];
      if (!agent) continue;
      const { inputs = {}, child } = call.attempts.at(-1) ?? {};
      const below = child && this.foreseen.family.get(child.id);
      const isMade = call.status === 'succeeded' || below;
      if (isMade) {
        count = plus(count, own);
        this.calls.push({ knowledge, path, agent, inputs, count: times(runs, own) });
        this.#note(path, reachOf(knowledge, agent, inputs));
      }
      const before = this.problems.length;
      const steps = below && this.#stepsOf(below, times(runs, own));
      isAboutChild ||= this.problems.length > before;
      if (calls.length < MAX_CALLS_SHOWN) calls.push({ ...describeCall(knowledge, call, agent), steps });
    }
    if (step.status === 'succeeded') this.#note(path, artifactsOf(knowledge, written));
    const repairer = count.max !== 0 && repairerOf(written);
    if (repairer) this.#note(path, reachOf(knowledge, knowledge.snapshot.routine.agents[repairer]));
    if (step.error && !isAboutChild) this.problems.push({ step: path, message: step.error.message });
    return {
      id: written.id,
      agent: written.agent,
      stage,
      after: written.dependencies.map((each) => each.step),
      outlook: outlookOf(step, doubt),
      notes: [...notes],
      count: step.status === 'blocked' && doubt.length > 0 ? { min: 0, max: null } : count,
      max_parallel: written.forEach?.maxParallel,
      calls,
      calls_left_out: Math.max(0, made.length - MAX_CALLS_SHOWN),
    };
  }

  #note(step: string, writes: Omit<PlannedWrite, 'steps'>[]): void {
    for (const write of writes) {
      const key = JSON.stringify(write);
      const known = this.#writes.get(key) ?? { ...write, steps: new Set() };
      known.steps.add(step);
      this.#writes.set(key, known);
    }
  }
}

function summed<Item extends { count: Span }>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const sums = new Map<string, Item>();
  for (const item of items) {
    const key = keyOf(item);
    sums.set(key, { ...item, count: plus(sums.get(key)?.count ?? NEVER, item.count) });
  }
  return [...sums.values()];
}
