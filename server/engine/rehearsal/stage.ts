import type { Json } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import { stepOf } from '@/lib/run/state';
import type { Agent, AgentLookup, CallContext, CallRequest, CallResult } from '../agent';
import type { Rehearsing, RunContext } from '../run-context';
import { rehearsedArtifacts } from './artifacts';
import type { Answer, ArtifactQuestion, Question, StandIn, StepQuestion } from './stand-in';
import type { VirtualClock } from './virtual-clock';

/** No rule heals this type. */
const UNANSWERED: Failure = { type: 'human.review_required', message: 'It has no stand-in.', effect: 'none' };

const isBuiltIn = (agent: AgentDefinition, ...names: string[]): boolean =>
  agent.kind === 'built-in' && names.includes(agent.name);

/** Stands between the runs of one rehearsal and the world. */
export class Stage implements Rehearsing {
  /** By id. `prefix` is what the paths of its steps start with. */
  readonly runs = new Map<string, { run: RunContext; prefix: string }>();
  readonly unanswered: Question[] = [];
  readonly artifacts = rehearsedArtifacts((run, question) => this.#askAboutArtifact(run, question));

  constructor(
    private readonly standIn: StandIn,
    private readonly findReal: AgentLookup,
    private readonly clock: VirtualClock,
    private readonly onEnter?: (run: RunContext, prefix: string) => void,
  ) {}

  enter(run: RunContext): void {
    const { parentId = '', parentStep } = run.cause;
    const parent = this.runs.get(parentId);
    run.scope.now = this.clock.now;
    const prefix = parent ? `${parent.prefix}${parentStep}/` : '';
    this.runs.set(run.id, { run, prefix });
    this.onEnter?.(run, prefix);
  }

  check(run: RunContext, stepId: string, inputs: Json): Failure | undefined {
    const agent = run.state.routine.agents[stepOf(run.state, stepId).definition.agent] as AgentDefinition;
    const question = this.#questionOf(run, stepId, { kind: 'check', agent, inputs, isOptional: false });
    const answer = this.standIn(question);
    return typeof answer === 'string' ? this.#leaveUnanswered(question).failure : answer.failure;
  }

  findAgent: AgentLookup = (definition) => {
    const real = this.findReal(definition);
    if (isBuiltIn(definition, 'set', 'filter')) return real;
    return { ...real, call: (request, context) => this.#call(real, request, context) };
  };

  async #call(real: Agent, request: CallRequest, context: CallContext): Promise<CallResult> {
    const { run } = this.runs.get(context.runId) as { run: RunContext };
    const { agent, inputs } = request;
    const { attempts } = stepOf(run.state, context.stepId);
    const last = attempts.at(-1);
    // A call that waits runs again from the top, and was asked about the first time.
    if (last?.endedAt === undefined && (last?.child || stepOf(run.state, context.stepId).awaited !== undefined))
      return real.call(request, context);

    const kind = last?.endedAt === undefined ? 'call' : last.isRepairing ? 'repair' : 'diagnosis';
    const staysInMemory = kind === 'call' && (agent.kind === 'routine' || isBuiltIn(agent, 'wait', 'emit'));
    const isOptional = staysInMemory || kind === 'diagnosis';
    const question = this.#questionOf(run, context.stepId, { kind, agent, inputs, isOptional });
    const answer = this.standIn(question);
    if (typeof answer !== 'string' && answer.decided) {
      const { output } = revealed(run, answer);
      const ruling = { action: answer.decided, by: 'a person', ticket: '', afterAttempt: attempts.length, output };
      run.recorder.record({ type: 'step.decided', step: context.stepId, ruling });
      return { failure: { ...UNANSWERED, message: 'A person stepped in.' } };
    }
    if (typeof answer !== 'string') return revealed(run, answer);
    if (staysInMemory) {
      const result = await real.call(request, context);
      const lacksEvent = agent.kind === 'built-in' && result.failure?.type === 'outcome.no_event';
      return lacksEvent ? this.#leaveUnanswered(question) : result;
    }
    if (answer === 'real' && kind === 'call') return this.clock.holdFor(real.call(request, context));
    return isOptional ? { failure: UNANSWERED } : this.#leaveUnanswered(question);
  }

  #askAboutArtifact(run: RunContext, asked: Pick<ArtifactQuestion, 'use' | 'name' | 'inputs'>): Answer {
    const answer = this.standIn({
      ...asked,
      ...this.#placeOf(run, asked.name, asked.inputs),
      kind: 'artifact',
      isOptional: true,
    });
    return typeof answer === 'string' ? answer : revealed(run, answer);
  }

  #questionOf(
    run: RunContext,
    stepId: string,
    asked: Pick<StepQuestion, 'kind' | 'agent' | 'inputs' | 'isOptional'>,
  ): StepQuestion {
    const { definition, attempts } = stepOf(run.state, stepId);
    return { ...asked, ...this.#placeOf(run, stepId, asked.inputs), step: definition, attempt: attempts.length };
  }

  #placeOf({ id, snapshot, vault }: RunContext, name: string, inputs: Json) {
    const path = `${this.runs.get(id)?.prefix}${name}`;
    return { path, at: this.clock.now(), routine: snapshot.routine.name, inputs: vault?.mask(inputs) ?? inputs };
  }

  #leaveUnanswered(question: Question): { failure: Failure } {
    this.unanswered.push(question);
    return { failure: UNANSWERED };
  }
}

function revealed({ vault }: RunContext, result: CallResult): CallResult {
  return vault && result.output !== undefined ? { ...result, output: vault.reveal(result.output) } : result;
}
