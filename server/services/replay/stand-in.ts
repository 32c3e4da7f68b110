import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@/lib/json';
import { type Detail, type Family, stepsOf, takesOf } from '@/lib/replay/recording';
import { withPlainReferences } from '@/lib/replay/secrets';
import type { AgentDefinition } from '@/lib/routine/model';
import { sampleStandIn } from '@/lib/routine-tests/stand-in-output';
import { changesBetween } from '@/lib/run/compare';
import type { StepState } from '@/lib/run/state';
import type { Answer, ArtifactQuestion, Question, StepQuestion } from '@/server/engine/rehearsal/stand-in';

/** Answers a rehearsal from a run's record. A draft gets an answer only where it asks what the run's own definitions ask. */
export class Recording {
  /** By path, why the draft got no answer. */
  readonly gaps = new Map<string, string>();
  readonly #steps: Map<string, StepState>;
  readonly #asked = new Map<string, StepQuestion[]>();

  constructor(
    private readonly family: Family,
    private readonly detail: Detail,
  ) {
    this.#steps = stepsOf(family);
  }

  /** For the run's own definitions, which come first. */
  asItWas = (question: Question): Answer => {
    if (question.kind === 'artifact') return this.#contentFor(question);
    this.#asked.set(question.path, [...(this.#asked.get(question.path) ?? []), question]);
    return this.#answer(question);
  };

  forDraft = (question: Question): Answer => {
    if (question.kind === 'artifact') return this.#contentFor(question);
    const objection = this.#objectionTo(question);
    const answer = objection ? 'none' : this.#answer(question);
    const waitsForEvent = question.agent.name === 'wait' && Object.hasOwn(Object(question.inputs), 'event');
    if (answer === 'none' && (!question.isOptional || waitsForEvent) && !this.gaps.has(question.path))
      this.gaps.set(question.path, objection ?? 'It would be tried more often than it was.');
    return answer;
  };

  #answer({ kind, path, attempt, agent }: StepQuestion): Answer {
    const step = this.#steps.get(path);
    const take = step && takesOf(step, this.detail)[attempt - 1];
    if (!take || kind === 'diagnosis' || (kind === 'call' && this.family.has(`${path}/`))) return 'none';
    if (kind === 'repair') return { output: sampleStandIn(agent, {}).output ?? null };
    const { failedCheck, misfit, errorType, repairer, ...result } = take;
    if (kind === 'call') return result;
    return failedCheck ? { failure: failedCheck } : { output: true };
  }

  #objectionTo({ kind, path, agent, inputs }: StepQuestion): string | undefined {
    const earlier = this.#asked.get(path)?.filter((question) => question.kind === kind) ?? [];
    const [first] = earlier;
    if (!first && kind !== 'call') return `The run has no record of this ${kind}.`;
    if (!first)
      return this.#steps.has(path) ? 'It was not called in the run.' : 'It is new, so the run has no record of it.';
    if (kind !== 'check' && !isDeepStrictEqual(behaviourOf(agent), behaviourOf(first.agent)))
      return agent.name === first.agent.name
        ? `Its agent "${agent.name}" has changed.`
        : `It calls "${agent.name}" in the place of "${first.agent.name}".`;
    const given = withPlainReferences(inputs);
    // A repair's brief quotes the failure, which is recorded already.
    if (kind === 'repair' || earlier.some((question) => isDeepStrictEqual(withPlainReferences(question.inputs), given)))
      return undefined;
    if (kind === 'check') return 'The run has no record of this check.';
    const [change] = changesBetween(withPlainReferences(first.inputs), given);
    return `Its input${change?.path ? ` "${change.path}"` : ''} was ${change?.a ?? 'absent'}, and would be ${change?.b ?? 'absent'}.`;
  }

  #contentFor({ use, name, path }: ArtifactQuestion): Answer {
    if (use === 'write') return 'none';
    const { artifacts, routine } = this.family.get(path.slice(0, -name.length)) ?? {};
    const stored = artifacts?.stored.get(name);
    if (stored) return { output: stored.value ?? '' };
    const wasMissing = use === 'read' && routine?.artifacts?.definitions.some((each) => each.name === name);
    return wasMissing ? { failure: { type: 'filesystem.not_found', message: 'The run did not have it.' } } : 'none';
  }
}

/** Without its contract, against which the recorded inputs and outputs are held, and without what only describes it. */
function behaviourOf(agent: AgentDefinition): Json {
  const { inputSchema, outputSchema, description, source, idempotent, ...behaviour } = agent;
  return JSON.parse(JSON.stringify(behaviour));
}
