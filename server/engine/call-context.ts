import { rungOf } from '@/lib/heal/applied';
import type { Hook } from '@/lib/hooks/hook';
import { type Json, type JsonObject, ownValue } from '@/lib/json';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import type { AgentDefinition, ModelSetup, RoutineAgent, Step } from '@/lib/routine/model';
import { findEffect, RESULT_KEY } from '@/lib/run/effects';
import type { Failure } from '@/lib/run/failure';
import type { LogStream } from '@/lib/run/log';
import { type Attempt, stepOf } from '@/lib/run/state';
import { evaluateCondition } from '@/lib/template/condition';
import type { ProviderSettings } from '@/server/platform/provider';
import type { Environment } from '@/server/platform/settings';
import type { CallContext, CallResult, Effect, EffectOptions, ToolAnswer, ToolQuestion } from './agent';
import { callChild } from './children/call';
import { type Confinement, confinementOf } from './confinement/confinement';
import { Effects } from './effects';
import { scopeOfStep } from './elements';
import { type StepEvents, stepEvents } from './events/step-events';
import { LineSplitter } from './line-splitter';
import { callWithin } from './nested-call';
import { Overheard } from './overheard';
import { type RunContext, scopeWith, workDirOf } from './run-context';
import { revealForTool } from './tool-secrets';
import { within } from './within';

/** The context of one attempt. Its methods are bound, so an agent may take them apart. */
export class Call implements CallContext {
  readonly runId: string;
  readonly stepId: string;
  readonly workDir: string;
  readonly projectDir: string;
  readonly dataDir: string;
  readonly worktree: CallContext['worktree'];
  readonly models: ModelSetup | undefined;
  readonly routineHooks: Hook[];
  readonly agents: CallContext['agents'];
  readonly rung: number;
  readonly networkAllow: string[];
  readonly provider: ProviderSettings | undefined;
  readonly callerEnv: Environment | undefined;
  /** Why the engine ended the call. It stands in for whatever the agent made of that. */
  interruption: Failure | undefined;
  // Made on first use: it costs more than the whole of a pure step.
  #controller: AbortController | undefined;
  #effects: Effects | undefined;
  #overheard: Overheard | undefined;
  #splitters: Partial<Record<LogStream, LineSplitter>> = {};
  /** The log of a step with secret fields waits here until they are known. */
  #held: [LogStream, string][] | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly step: Step,
    /** Whether to stop between effects, and leave the rest to the next worker. */
    readonly isDraining: () => boolean = () => false,
  ) {
    this.runId = run.id;
    this.stepId = step.id;
    this.workDir = workDirOf(run);
    this.worktree = run.workspace?.folders;
    this.projectDir = run.engine.workDir;
    this.dataDir = run.engine.dataDir;
    this.models = run.snapshot.models;
    this.routineHooks = run.snapshot.routine.hooks ?? [];
    this.agents = run.snapshot.routine.agents;
    this.rung = this.#attempt().endedAt === undefined ? rungOf(stepOf(run.state, step.id)) : 0;
    this.callerEnv = run.engine.callerEnv;
    this.networkAllow = run.snapshot.networkAllow;
    this.provider = run.vault?.contents.provider ?? run.engine.provider;
    if (step.secretFields.length > 0 && this.keptResult() === undefined) this.#held = [];
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.interruption) this.#controller.abort();
    return this.#controller.signal;
  }

  interrupt(failure: Failure): void {
    this.interruption ??= failure;
    this.#controller?.abort();
  }

  log = (stream: LogStream, text: string): Promise<void> | undefined => {
    const logged = (this.run.logged.get(this.step.id) ?? 0) + Buffer.byteLength(text);
    this.run.logged.set(this.step.id, logged);
    if (logged > LIMITS.logBytes) {
      const message = `The step's log passed the limit of ${LIMITS.logBytes / MEGABYTE} MB. Send its output to a file.`;
      return void this.interrupt({ type: 'resource.exhausted', message });
    }
    return this.#held ? void this.#held.push([stream, text]) : this.#write(stream, text);
  };

  overhear = (stream: string, text: string): void => {
    this.#overheard ??= new Overheard(this.run);
    this.#overheard.add(stream, text);
  };

  /** Unquoted where the output may hold secret fields that nobody has learnt. */
  graveSign(): Failure['graveSign'] {
    const sign = this.#overheard?.graveSign();
    return sign && this.step.secretFields.length > 0 ? { ...sign, evidence: [] } : sign;
  }

  once = <Value extends Json>(key: string, effect: Effect<Value>, options: EffectOptions<Value> = {}): Promise<Value> =>
    this.#kept().once(key, effect, options) as Promise<Value>;

  recorded = (key: string): Json | undefined => this.#kept().recorded(key);

  ask = (key: string, question: ToolQuestion): Promise<ToolAnswer> => this.#kept().ask(key, question);

  wait = (key: string, { until }: { until?: number } = {}): Promise<Json | undefined> => this.#kept().wait(key, until);

  /** Why the call goes no further for now, whatever its agent made of `Parked`. Read it after `settle`. */
  get halt(): Effects['halt'] {
    return this.interruption ? undefined : this.#effects?.halt;
  }

  settle(): Promise<void> | undefined {
    return this.#effects?.settle();
  }

  confinement = (): Promise<Confinement | undefined> => confinementOf(this.run);

  events = (): StepEvents => stepEvents(this.run, this.step.id);

  secret = (name: string): string | undefined => ownValue(this.run.vault?.contents.secrets ?? {}, name);

  conceal = <Value extends Json>(value: Value): Value => this.run.vault?.mask(value) ?? value;

  reveal = <Value extends Json>(value: Value): Value => revealForTool(this.run, this.#attempt().inputs, value).value;

  secretsIn = (value: Json): string[] => revealForTool(this.run, this.#attempt().inputs, value).names;

  within = (prefix: string): CallContext => within(this, prefix);

  call = (key: string, agent: AgentDefinition, inputs: Json): Promise<CallResult> =>
    callWithin(this, this.run.engine.findAgent, { key, agent, inputs });

  runChild = (agent: RoutineAgent, inputs: Json): Promise<CallResult> => {
    const timeoutSeconds = Number(this.#attempt().inputs.timeout_seconds ?? this.step.timeoutSeconds);
    return callChild(this.run, this, { agent, inputs, timeoutSeconds });
  };

  holds = (condition: string, names: JsonObject): boolean =>
    evaluateCondition(condition, scopeWith(scopeOfStep(this.run, this.step.id), names));

  isRead = (field: string): boolean => this.step.readFields === 'all' || this.step.readFields.includes(field);

  keptResult(): Json | undefined {
    return findEffect(this.#attempt(), RESULT_KEY)?.value;
  }

  keepResult(value: Json): Promise<void> {
    this.run.recorder.record({ type: 'effect.recorded', step: this.step.id, key: RESULT_KEY, value });
    return this.run.recorder.commit();
  }

  releaseLog({ withOutput }: { withOutput: boolean }): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const [stream, text] of held) if (withOutput || stream !== 'stdout') this.#write(stream, text);
  }

  endLog(): void {
    for (const [stream, splitter] of Object.entries(this.#splitters)) this.#store(stream as LogStream, splitter.end());
  }

  #kept(): Effects {
    this.#effects ??= new Effects(this.run, this.step, this);
    return this.#effects;
  }

  #write(stream: LogStream, text: string): Promise<void> | undefined {
    this.#splitters[stream] ??= new LineSplitter(this.run.vault);
    return this.#store(stream, this.#splitters[stream].push(text));
  }

  #store(stream: LogStream, lines: string[]): Promise<void> | undefined {
    return lines.length > 0 ? this.run.recorder.log(this.step.id, this.#attempt().number, stream, lines) : undefined;
  }

  #attempt(): Attempt {
    return stepOf(this.run.state, this.step.id).attempts.at(-1) as Attempt;
  }
}
