import type { JsonObject } from '@/lib/json';
import { secretCause, Unknowns } from '@/lib/plan/unknowns';
import type { Routine, Snapshot, Step } from '@/lib/routine/model';
import { fileStepId } from '@/lib/run/elements';
import type { RunState } from '@/lib/run/state';
import { formatNumber } from '@/lib/words';
import type { AgentLookup } from '@/server/engine/agent';
import { type RehearsalOptions, rehearse } from '@/server/engine/rehearsal/rehearse';
import type { StandIn } from '@/server/engine/rehearsal/stand-in';
import type { Engine, RunContext } from '@/server/engine/run-context';
import { UserError } from '@/server/platform/errors';
import { causesOfFilter, lendForesight } from './foresight';
import { Knowledge } from './knowledge';

/** Steps, elements and rounds, those of called routines included. All of them are in memory at once. */
const MAX_STEPS = 50_000;

export interface Foreseen {
  root: Knowledge;
  /** Of the root, once it has ended. */
  state: RunState;
  /** By the id of each run. */
  family: Map<string, Knowledge>;
}

interface Circumstances extends Pick<RehearsalOptions, 'environment' | 'trigger'> {
  setSecrets: ReadonlySet<string>;
}

/** Rehearses a run in which every call that would touch the world succeeds, with an output that is unknown. */
export async function foresee(
  engine: Engine,
  snapshot: Snapshot,
  inputs: JsonObject,
  { setSecrets, ...cause }: Circumstances,
): Promise<Foreseen> {
  const unknowns = new Unknowns();
  const originals = new Map<Routine, Snapshot>();
  const family = new Map<string, Knowledge>();
  const tooLarge = new AbortController();
  const seen = { steps: 0, calls: 0 };
  const count = (what: keyof typeof seen, more: number): void => {
    seen[what] += more;
    if (seen[what] > MAX_STEPS) tooLarge.abort();
  };

  function onEnter(run: RunContext, prefix: string): void {
    // A run that has waited for its child may be picked up anew.
    const earlier = family.get(run.id);
    const knowledge = earlier ?? new Knowledge(run, originals.get(run.snapshot.routine) as Snapshot, prefix, unknowns);
    family.set(run.id, Object.assign(knowledge, { run }));
    if (!earlier) count('steps', run.snapshot.routine.steps.length);
    lendForesight(knowledge, setSecrets, (elements) => count('steps', elements));
  }

  const standIn: StandIn = (question) =>
    question.kind === 'call' && question.agent.kind === 'routine'
      ? 'none'
      : { output: unknowns.mark([question.path.replace(/\[\d+\]/g, '')]) };

  const findAgent: AgentLookup = (definition) => {
    const real = engine.findAgent(definition);
    // The rounds of a `repeat` are counted nowhere else.
    count('calls', 1);
    if (definition.kind !== 'built-in' || !['set', 'filter'].includes(definition.name))
      return { ...real, safety: () => 'repeatable' };
    return {
      ...real,
      call(request, context) {
        const knowledge = family.get(context.runId) as Knowledge;
        const { id, secretFields } = knowledge.written(fileStepId(context.stepId));
        if (secretFields.length > 0) return { output: unknowns.mark([secretCause(id)]) };
        const isFilter = definition.name === 'filter';
        const causes = isFilter ? causesOfFilter(knowledge, request.inputs as JsonObject, context.stepId) : [];
        return causes.length > 0 ? { output: unknowns.mark(causes) } : real.call(request, context);
      },
    };
  };

  const options = { ...cause, onEnter, signal: tooLarge.signal };
  const { state } = await rehearse({ ...engine, findAgent }, loosened(snapshot, originals), inputs, standIn, options);
  if (tooLarge.signal.aborted) {
    const limit = formatNumber(MAX_STEPS);
    throw new UserError(
      'invalid',
      `The plan passes the limit of ${limit} steps, elements and rounds, with those of called routines. Plan with shorter lists.`,
    );
  }
  return { root: family.values().next().value as Knowledge, state, family };
}

/** Without what only judges, keeps or repairs a result, of which a plan has none. Secrets and artifacts come as marks. */
function loosened(snapshot: Snapshot, originals: Map<Routine, Snapshot>): Snapshot {
  const { routine, children } = snapshot;
  const loose: Routine = {
    ...routine,
    // A caller has checked the inputs already, as far as they are known.
    inputs: Object.fromEntries(
      Object.entries(routine.inputs).map(([name, schema]): [string, JsonObject] => [
        name,
        schema.default === undefined ? {} : { default: schema.default },
      ]),
    ),
    agents: Object.fromEntries(
      Object.entries(routine.agents).map(([name, agent]) => [name, { ...agent, outputSchema: undefined }]),
    ),
    steps: routine.steps.map(loosenedStep),
    secrets: [],
    artifacts: undefined,
  };
  originals.set(loose, snapshot);
  const below = Object.entries(children ?? {}).map(([name, child]) => [name, loosened(child, originals)]);
  return { ...snapshot, routine: loose, models: undefined, children: children && Object.fromEntries(below) };
}

function loosenedStep(step: Step): Step {
  const checks = step.checks.filter((check) => 'condition' in check);
  return { ...step, checks, heal: false, secretFields: [], artifacts: undefined, cacheSeconds: undefined };
}
