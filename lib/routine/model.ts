import type { RoutineArtifacts, StepArtifacts } from '@/lib/artifacts/artifact';
import type { EnvironmentName } from '@/lib/environments';
import type { Rule } from '@/lib/heal/rules/rule';
import type { Hook } from '@/lib/hooks/hook';
import type { Json, JsonObject } from '@/lib/json';
import type { PermissionRules } from '@/lib/permissions/rules';
import type { McpServer } from '@/lib/providers/mcp-server';
import type { ProviderProfile } from '@/lib/providers/profile';
import type { Standing } from '@/lib/publishing/publishing';
import type { Retention } from '@/lib/retention';
import type { Happening } from '@/lib/run/events';
import type { Schedule } from '@/lib/schedule/schedule';
import type { Trigger } from '@/lib/triggers/trigger';
import type { Concurrency, Workspace } from './isolation';

// A checked routine as plain data: spellings folded, defaults filled in, templates still text.
// Runs store it in their snapshot, so a change of shape needs a migration.

export type JsonSchema = JsonObject;

/** Where `outputs` is one template, a run shows its value under this name. */
export const BARE_OUTPUT = 'result';

export interface Routine {
  /** Made for `run -p`, whose caller has not chosen to run anything of the project's. */
  isPrompt?: true;
  name: string;
  description?: string;
  inputs: Record<string, JsonSchema>;
  constraints: Constraints;
  /** In the order of the file. */
  steps: Step[];
  /** Name to template. */
  outputs: JsonObject;
  /** `outputs` was one template. A calling step gets its value, which need not be an object. */
  hasBareOutput?: true;
  /** Every agent that a step calls or is repaired by, built-ins included. */
  agents: Record<string, AgentDefinition>;
  /** The names that templates read from `secrets`. */
  secrets: string[];
  /** Those of `secrets` that a run can do without, as every use is under `default`, in a condition, or in a step whose `if` tests it. */
  optionalSecrets?: string[];
  hooks?: Hook[];
  artifacts?: RoutineArtifacts;
  schedule?: Schedule;
  triggers?: Trigger[];
  concurrency?: Concurrency;
  workspace?: Workspace;
  /** The labels that its worker needs. */
  runsOn?: string[];
  /** Where it runs, unless its start names another. */
  environment?: EnvironmentName;
  /** What its providers and MCP servers read. A launch fills it in. */
  modelSecrets?: string[];
}

export interface Constraints {
  maxCostUsd: number;
  /** For models whose price is not known. */
  maxTokens: number;
  timeoutSeconds?: number;
  maxHealAttempts: number;
  healTimeoutSeconds: number;
  forbiddenActions: string[];
  /** What templates see as `constraints`, the user's own keys included. */
  values: JsonObject;
}

export interface Step {
  id: string;
  agent: string;
  /** Where the step starts in its file, from 1. */
  line: number;
  /** Templates. */
  inputs: JsonObject;
  /** Declared and referenced, each step once. */
  dependencies: Dependency[];
  if?: string;
  checks: Check[];
  timeoutSeconds: number;
  /** How long its output may be reused. */
  cacheSeconds?: number;
  /** Said by the step or by its agent. */
  idempotent: boolean;
  /** Dotted paths in the output. */
  secretFields: string[];
  /** The top-level output fields that a template, condition or check reads. */
  readFields: string[] | 'all';
  /** Absent when the step has no `heal` key. */
  heal?: false | StepHeal;
  /** The defaults of the routine's inputs that an `http` step's URL reads: a host in one of them is the author's. */
  urlDefaults?: JsonObject;
  artifacts?: StepArtifacts;
  continueOnError: boolean;
  always: boolean;
  forEach?: ForEach;
  repeat?: Repeat;
  /** The inputs that the list of `for_each` reads, if the author wrote all the rest of it. */
  itemInputs?: string[];
}

export interface ForEach {
  /** A list, or a template that gives one. */
  list: Json;
  maxParallel: number;
  /** The step's `if` reads `item` or `index`, so it is asked of each element. */
  filters?: true;
  /** Those that the step's `agent` may name, when it is a template. */
  agents?: { name: string; idempotent: boolean }[];
}

export interface Repeat {
  /** A condition on a round's `output`. */
  until: string;
  max: number;
}

export interface Dependency {
  step: string;
  /** What is read from it, such as `output.json.n` or `status`. Empty for a plain `depends_on`. */
  fields: string[];
}

export type Check = { condition: string } | { file: string } | { command: string };

export const HEAL_MODES = ['auto', 'ask', 'observe'] as const;

export interface StepHeal {
  /** `auto` when absent. */
  mode?: (typeof HEAL_MODES)[number];
  maxAttempts?: number;
  /** Paths in the inputs that a model's patch may change, as they were written. */
  allow?: string[];
  /** An agent's name. */
  repair?: string;
}

export interface AgentContract {
  name: string;
  description?: string;
  /** `built-in`, or the file that declares it. */
  source: string;
  inputSchema?: JsonSchema;
  outputSchema?: JsonSchema;
  idempotent: boolean;
  /** Its own settings, as they were written. */
  config?: JsonObject;
}

export type BuiltInName = 'set' | 'filter' | 'shell' | 'http' | 'approval' | 'wait' | 'emit' | 'team';

export interface BuiltInAgent extends AgentContract {
  kind: 'built-in';
  name: BuiltInName;
}

export interface ProgramAgent extends AgentContract {
  kind: 'program';
  command: string[];
  /** Templates that may read `inputs` (the run's), `config`, `constraints`, `secrets` and `run`. */
  env: Record<string, string>;
  cwd?: string;
}

export interface ModelAgent extends AgentContract {
  kind: 'model';
  role?: string;
  systemPrompt?: string;
  model?: string;
  provider?: string;
  /** Claude Code's names; `mcp__server`, `mcp__server__tool`, and `mcp__*` for every server. */
  tools: string[];
  /** Rules such as `Bash(psql *)`. A tool that they name is refused every call that they do not cover. */
  only?: string[];
  permissions: PermissionRules;
  /** Allow rules from the person who started the run, which need no trust. */
  approved?: string[];
  allowedPaths?: string[];
  writePaths?: string[];
  hooks?: Hook[];
  /** Whom its Agent tool may call. In a checked routine, all of them are among `agents`. */
  subagents?: string[];
  /** No step calls it, so it needs no provider but its parent's. */
  isOnlySubagent?: true;
  /** Those that a Claude Code file declares. A run has only the trusted ones. */
  mcpServers?: Record<string, McpServer>;
  /** Of a command, skill or checklist: the user message, before its arguments are put in. */
  task?: { text: string; argumentNames: string[] };
  /** Whether it is given the project's CLAUDE.md. */
  memory: boolean;
  maxTurns?: number;
  maxTokens?: number;
}

/** Another routine, called by its name as a child run. Its `inputs` and `outputs` are the contract. */
export interface RoutineAgent extends AgentContract {
  kind: 'routine';
  /** Those of the routine, and of all that it calls. */
  secrets: string[];
  optionalSecrets?: string[];
  /** How many levels of child runs a call can make. */
  depth: number;
  /** Why its output may not be cached, as words that follow its name. */
  uncacheable?: string;
  /** It has an approval, or calls a routine that has. */
  hasApproval?: boolean;
}

export type AgentDefinition = BuiltInAgent | ProgramAgent | ModelAgent | RoutineAgent;

export interface EnvironmentSettings {
  config?: JsonObject;
  constraints?: Partial<Constraints>;
}

/** `routinely.yaml`. */
export interface ProjectSettings {
  config: Record<string, Json>;
  environments?: Partial<Record<EnvironmentName, EnvironmentSettings>>;
  networkAllow: string[];
  secretsFromEnv: string[];
  /** Error types, or families as `FAMILY.*`, that are never healed. */
  ignoreList: string[];
  providers: Record<string, ProviderProfile>;
  defaultProvider?: string;
  diagnosisModel?: string;
  retention?: Retention;
}

/** What a project adds to the bundled catalog. */
export interface ProjectHealing extends Pick<ProjectSettings, 'ignoreList'> {
  rules: Rule[];
  /** By error type, from the project's articles. */
  rootCauses: Record<string, string>;
}

export interface Skill {
  name: string;
  description: string;
  body: string;
  /** Relative to the project. */
  folder: string;
}

/** What model agents need of the project. It holds no credential. */
export interface ModelSetup {
  /** CLAUDE.md with its imports. */
  memory: string;
  /** The files that it is read from, or would be if they existed, relative to the project. */
  memoryPaths?: string[];
  permissions: PermissionRules;
  /** The project's, if they are trusted. */
  hooks: Hook[];
  /** Only if they are trusted. */
  mcpServers: Record<string, McpServer>;
  skills: Skill[];
  providers: Record<string, ProviderProfile>;
  defaultProvider?: string;
  diagnosisModel?: string;
  /** What was left out and why, for the step's log. */
  notices: string[];
}

/** Everything that a run can reach, pinned when it starts. */
export interface Snapshot {
  routine: Routine;
  /** Relative to the project. */
  file: string;
  source: string;
  config: ProjectSettings['config'];
  networkAllow: ProjectSettings['networkAllow'];
  healing: ProjectHealing;
  /** Present when the run can reach a model. */
  models?: ModelSetup;
  /** By name, every routine that it can call, at any depth. */
  children?: Record<string, Snapshot>;
  /** Its steps call their agents even when the cache has an output. */
  ignoresCache?: boolean;
  /** The events that its run begins with: for a run of one step, how the steps before it ended. */
  prelude?: Happening[];
  /** Absent where there is no database. */
  standing?: Standing;
}
