import type { Hook } from '@/lib/hooks/hook';
import type { Json, JsonObject } from '@/lib/json';
import type { AgentDefinition, ModelSetup, RoutineAgent } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import type { LogStream } from '@/lib/run/log';
import type { Usage } from '@/lib/run/usage';
import type { ProviderSettings } from '@/server/platform/provider';
import type { Confinable } from './confinement/confinement';
import type { StepEvents } from './events/step-events';

export interface CallRequest<Definition extends AgentDefinition = AgentDefinition> {
  /** A program's `env` is already rendered. */
  agent: Definition;
  /** Rendered and checked against the contract, with defaults and without the engine's own inputs. Secrets are real. */
  inputs: Json;
  /** The host name in `inputs.url`, if the author wrote it rather than data. */
  authoredHost?: string;
  /** What a person answered to an approval. */
  answer?: Json;
}

/**
 * Thrown by `ask`, `wait` and `once` when the call can go no further for now. Agents let it through, after the work beside it
 * has ended. The call later runs again from the top, and `once` gives back what was done.
 */
export class Parked extends Error {
  constructor() {
    super('The call is parked.');
  }
}

export interface Spending {
  /** Null when the model's price is not known. */
  usd: number | null;
  tokens: number;
}

export interface EffectOptions<Value extends Json = Json> {
  /** What it does, for a person. Its start is committed first, and if it is cut off the run parks with `outcome.unknown`. */
  unsafe?: string;
  /** Its value if it was cut off and a person chooses to go on without it. */
  ifCutOff?: Value;
  /**
   * The most that it may use, held against the run's budget while it runs. With `least`, the same turn with the
   * shortest useful reply, it also runs on a budget that covers only that.
   */
  spends?: Spending & { least?: Spending };
}

export interface EffectResult<Value extends Json = Json> {
  value: Value;
  usage?: Usage;
  /** The provider failed. The step's next attempt keeps all that came before this effect, and does this one anew. */
  failed?: boolean;
  /** Its share was too small to finish. Its cost counts, its value is dropped, and the run parks for more budget. */
  starved?: boolean;
}

/** `share` is how far the budget reaches from `spends.least` (0) to `spends` (1). */
export type Effect<Value extends Json = Json> = (grant: { share: number }) => Promise<EffectResult<Value>>;

export interface ToolQuestion {
  title: string;
  tool: string;
  input: Json;
  /** Why a person is asked. */
  reason: string;
}

export interface ToolAnswer {
  allowed: boolean;
  by?: string;
  comment?: string;
}

/** Of a run with a `workspace`: the top of its worktree, and the repository's own folder. */
export interface WorktreeFolders {
  root: string;
  gitDir: string;
}

export interface CallContext extends Confinable {
  runId: string;
  stepId: string;
  /** Aborted on cancel, time-out, shutdown and a lost claim. The agent then ends its work and may throw. */
  signal: AbortSignal;
  workDir: string;
  projectDir: string;
  dataDir: string;
  worktree?: WorktreeFolders;
  models: ModelSetup | undefined;
  routineHooks: Hook[];
  /** Those that the run has pinned, for a team and for subagents. */
  agents: Record<string, AgentDefinition>;
  /** The rung that `model: auto` starts on, after the step's checks have failed on those below. */
  rung?: number;
  /** The caller's whole environment, for `run --local`. Without it a command gets a clean one. */
  callerEnv?: Record<string, string | undefined>;
  networkAllow: string[];
  provider: ProviderSettings | undefined;
  /** Takes text in pieces of any size; lines end at `\n`. Await it in a flood, to let storage keep up. */
  log(stream: LogStream, text: string): Promise<void> | undefined;
  /** Takes all that a program prints or a service answers, in case it holds an error that forbids a retry. */
  overhear(stream: string, text: string): void;
  /**
   * Runs `effect` and commits its value, or returns the value committed under `key` before a crash, a park or an
   * outage. Do not nest it in an unsafe effect. Throws `Parked`.
   */
  once<Value extends Json>(key: string, effect: Effect<Value>, options?: EffectOptions<Value>): Promise<Value>;
  /** What `once` has committed under `key`. */
  recorded(key: string): Json | undefined;
  /** A person's answer to exactly this tool and input. Throws `Parked` until there is one. `key` may be an effect's too. */
  ask(key: string, question: ToolQuestion): Promise<ToolAnswer>;
  /**
   * The value of the `signal` message for this step and `key`, or nothing once `until` has come. Throws `Parked` until
   * then, and the wait counts toward no time-out. `within` leaves this key as it is, since the sender must know it.
   */
  wait(key: string, options?: { until?: number }): Promise<Json | undefined>;
  events(): StepEvents;
  /** The same call, with every key under `prefix/`. */
  within(prefix: string): CallContext;
  /** Calls another agent under its contract, within `key`. Throws `Parked`. */
  call(key: string, agent: AgentDefinition, inputs: Json): Promise<CallResult>;
  /** Starts the step's one child run, or goes on with it, and gives its result. Throws `Parked`. */
  runChild(agent: RoutineAgent, inputs: Json): Promise<CallResult>;
  /** A secret that the run was given at its start, for a provider's key or an MCP server's variable. */
  secret(name: string): string | undefined;
  /** Puts a reference in the place of each secret. */
  conceal<Value extends Json>(value: Value): Value;
  /** Puts each secret in the place of its reference. Only for a call that a rule or a person has allowed. */
  reveal<Value extends Json>(value: Value): Value;
  /** The names of the secrets that `reveal` would put in. */
  secretsIn(value: Json): string[];
  /** Evaluates a condition in the run's scope, with more names. Throws a `TemplateError`. */
  holds(condition: string, names: JsonObject): boolean;
  /** Whether anything in the routine reads this top-level field of the output. */
  isRead(field: string): boolean;
}

/** A failed call may have an output too: a command's exit code and text stay readable. */
export type CallResult = { output: Json; failure?: undefined } | { failure: Failure; output?: Json };

export interface Agent<Definition extends AgentDefinition = AgentDefinition> {
  /**
   * `pure` touches nothing outside, so it waits for no commit. `repeatable` may run again after it was cut off.
   * `once` may not, unless its step says `idempotent`.
   */
  safety(inputs: Json): 'pure' | 'repeatable' | 'once';
  call(request: CallRequest<Definition>, context: CallContext): CallResult | Promise<CallResult>;
  /** The model above the one on which a call ended that began on `rung`, if there is one. */
  nextModel?(agent: Definition, context: CallContext, rung: number): { model: string; rung: number } | undefined;
}

/** Finds the code behind a definition. Tests and dry runs give the engine another one. */
export type AgentLookup = (definition: AgentDefinition) => Agent;
