import type { ArtifactDraft } from '@/lib/artifacts/read';
import type { EnvironmentName } from '@/lib/environments';
import type { Range } from '@/lib/finding';
import type { Hook } from '@/lib/hooks/hook';
import type { Schedule } from '@/lib/schedule/schedule';
import type { TriggerDraft } from '@/lib/triggers/read';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar } from '@/lib/yaml/tree';
import type { AgentDefinition, Constraints, JsonSchema, StepHeal } from './model';

// A routine as it was read, faults and all. Its parts are still nodes, so that rules and editors can point at them.

export interface RoutineDraft {
  /** All of it, with the keys that the language does not know. */
  map: YamlMap;
  name?: YamlScalar;
  description?: string;
  /** Absent when `inputs` could not be read, so that nothing is known of them. */
  inputs?: Map<string, JsonSchema>;
  constraints: Constraints;
  agents: AgentDraft[];
  /** False when `agents` could not be read, so that an unknown agent may be one of them. */
  hasAllAgents: boolean;
  steps: StepDraft[];
  /** The agents that have subagents, with those filled in, and the subagents. Set when the names are looked up. */
  delegates?: AgentDefinition[];
  /** One template is here as a map of one entry. */
  outputs?: YamlMap;
  hasBareOutput?: true;
  /** Filled in as names are looked up. */
  calledRoutines: Set<string>;
  hooks?: Hook[];
  concurrency?: { limit: number; key?: YamlScalar; cancelPrevious: boolean };
  environment?: EnvironmentName;
  workspace?: { ref: YamlScalar };
  runsOn: string[];
  /** Absent too when its timing has a fault. */
  schedule?: Schedule;
  triggers: TriggerDraft[];
  artifacts: ArtifactDraft[];
  /** False when one could not be read, so that an unknown name may be its. */
  hasAllArtifacts: boolean;
}

export interface AgentDraft {
  map: YamlMap;
  name: YamlScalar;
  range: Range;
  definition: AgentDefinition;
  env?: YamlMap;
}

export interface StepDraft {
  map: YamlMap;
  id?: YamlScalar;
  range: Range;
  description?: string;
  agentName?: YamlScalar;
  /** Set when the name is looked up. */
  agent?: AgentDefinition;
  inputs?: YamlMap;
  /** There even when its value could not be read. */
  inputsEntry?: YamlEntry;
  dependsOn: YamlScalar[];
  /** The artifacts that it produces. */
  outputs: YamlScalar[];
  condition?: YamlScalar;
  checks: { kind: 'condition' | 'file' | 'command'; node: YamlScalar }[];
  timeoutSeconds: number;
  cacheSeconds?: number;
  idempotent?: boolean;
  secretFields: YamlScalar[];
  heal?: false | StepHeal;
  healAllow: YamlScalar[];
  repairerName?: YamlScalar;
  /** Set when the name is looked up. */
  repairer?: AgentDefinition;
  /** The lead, then the members. Set when the names are looked up. */
  team?: AgentDefinition[];
  continueOnError: boolean;
  always: boolean;
  alwaysEntry?: YamlEntry;
  forEach?: { list?: YamlNode; maxParallel: number };
  repeat?: { until?: YamlScalar; max: number };
  /** The agents that `agentName` may name, when it is a template. `agent` is then absent. */
  specialists?: AgentDefinition[];
}
