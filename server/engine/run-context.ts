import type { EnvironmentName } from '@/lib/environments';
import type { Json, JsonObject } from '@/lib/json';
import type { Snapshot, Step } from '@/lib/routine/model';
import type { prepareCall } from '@/lib/routine/step-inputs';
import type { RunEvent } from '@/lib/run/events';
import type { Failure } from '@/lib/run/failure';
import { outputOf, type RunState, type StepState } from '@/lib/run/state';
import type { Scope } from '@/lib/template/scope';
import type { ProviderSettings } from '@/server/platform/provider';
import type { Vault, VaultContents } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { AgentLookup } from './agent';
import type { ArtifactMoves } from './artifacts/moves';
import type { RunArtifacts } from './artifacts/run-artifacts';
import type { ArtifactStore } from './artifacts/store';
import type { Budget } from './budget';
import type { OutputCache } from './cache';
import type { Children } from './children/children';
import type { Clock } from './clock';
import type { SandboxTerms } from './confinement/policy';
import type { EventStream } from './events/stream';
import type { Healer } from './healer';
import type { Recorder } from './journal/recorder';
import type { Workspace } from './workspace/workspace';

/** What led to a run. */
export interface RunCause {
  trigger: string;
  /** What templates see as `trigger`, beside its type. It is stored as it is, so it must hold no secret. */
  triggerData?: JsonObject;
  /** The default one when absent. A child has its parent's. */
  environment?: EnvironmentName;
  /** How many triggers in a row led here. */
  chain?: number;
  /** The run and the step that called this routine as an agent. */
  parentId?: string;
  parentStep?: string;
  /** How many runs are above this one. */
  depth?: number;
  /** The run above this one in whose workspace it works. */
  workspaceOf?: string;
  /** The labels that its worker needs, where they are not simply its routine's. */
  runsOn?: string[];
}

/** A run as it is stored: `inputs` and `events` hold references in the place of secrets. */
export interface StoredRun extends RunCause {
  id: string;
  snapshot: Snapshot;
  inputs: JsonObject;
  vault?: VaultContents;
  events: RunEvent[];
  /** It has `concurrency` and holds no slot, so it may read its inbox but start no call. */
  lacksSlot?: boolean;
}

/** What a process lends to every run that it drives. */
export interface Engine {
  findAgent: AgentLookup;
  heal: Healer;
  graveSignIn(output: string): Failure['graveSign'];
  clock: Clock;
  events: EventStream;
  /** Whether the worker is close to the most runs that it can hold. */
  isCrowded?(): boolean;
  workDir: string;
  dataDir: string;
  artifacts: ArtifactStore;
  provider: ProviderSettings | undefined;
  children?: Children;
  /** Absent where nothing is stored. */
  cache?: OutputCache;
  /** Given to commands whole. Without it they get a clean environment. */
  callerEnv?: Environment;
  /** Gives nothing, or is absent, where commands need no sandbox. */
  readSandbox?(): Promise<SandboxTerms | undefined>;
  /** The address of the pages, where there are any. */
  pagesUrl?: string;
  /** Present when nothing may touch the world. Its runs have no worktree, and take the middle of every jitter. */
  rehearsal?: Rehearsing;
}

/** What a rehearsal puts in the place of all that the engine does besides calling agents. */
export interface Rehearsing {
  enter(run: RunContext): void;
  /** Why a check on a file or a command does not hold, if it does not. */
  check(run: RunContext, step: string, check: Json): Failure | undefined;
  artifacts: ArtifactMoves;
}

/** What the steps of one run share while it is driven. */
export interface RunContext {
  id: string;
  cause: RunCause;
  engine: Engine;
  snapshot: Snapshot;
  state: RunState;
  recorder: Recorder;
  vault: Vault | undefined;
  budget: Budget;
  canPark: boolean;
  workspace: Workspace | undefined;
  scope: RunScope;
  artifacts?: RunArtifacts;
  /** Bytes logged by each step. */
  logged: Map<string, number>;
  /** Of all its calls' outputs, once the first of them has been counted. */
  outputBytes?: number;
  foresight?: Foresight;
}

/** Lets a plan go on where a run would need a value that the plan does not know. */
export interface Foresight {
  prepareCall: typeof prepareCall;
  /** What stands for the elements of a `for_each`, if they are unknown. */
  sampleElements(step: Step): { items: Json[]; agents?: string[] } | undefined;
}

export interface RunScope extends Scope {
  names: Record<string, unknown> & { workflow: Record<string, unknown> };
}

export function scopeOf(
  run: StoredRun,
  inputs: JsonObject,
  startedAt: number,
  engine: Pick<Engine, 'pagesUrl'>,
  vault?: Vault,
): RunScope {
  return {
    names: {
      inputs,
      workflow: Object.create(null),
      constraints: run.snapshot.routine.constraints.values,
      config: run.snapshot.config,
      secrets: vault?.contents.secrets ?? {},
      run: {
        id: run.id,
        url: `${engine.pagesUrl ?? ''}/runs/${run.id}`,
        started_at: new Date(startedAt).toISOString(),
      },
      trigger: { ...run.triggerData, type: run.trigger },
    },
    onFilter: vault && ((args, result) => vault.learnComputed(args, result)),
  };
}

/** Lets templates see a step that has ended. */
export function publishStep(scope: RunScope, step: StepState): void {
  const output = outputOf(step);
  scope.names.workflow[step.definition.id] = {
    status: step.status,
    ...(output !== undefined && { output }),
    ...(step.error && { error: step.error }),
  };
}

export function scopeWith(scope: Scope, names: Record<string, unknown>): Scope {
  return { ...scope, names: { ...scope.names, ...names } };
}

/** The root for the run's commands, tools and paths. */
export function workDirOf({ workspace, engine }: RunContext): string {
  return workspace?.folders?.workDir ?? engine.workDir;
}

/** To be published is not enough for production's rights: without its secrets, an author can edit a failed step's command. */
export function hasProductionSecrets({ vault }: Pick<RunContext, 'vault'>): boolean {
  return vault?.contents.isProduction === true;
}

export function maskText({ vault }: RunContext, text: string): string {
  return vault ? vault.maskText(text) : text;
}
