import type { EnvironmentName } from '@/lib/environments';
import type { Finding, Range } from '@/lib/finding';
import type { Json, JsonObject } from '@/lib/json';
import type { AgentDefinition, Routine } from '@/lib/routine/model';
import type { YamlNode } from '@/lib/yaml/tree';

/** What a test file is about, and what its names are looked up in. */
export interface Subject {
  routine?: Routine;
  /** Of an agent's test file. */
  agent?: AgentDefinition;
  findAgent(name: string): AgentDefinition | undefined;
  findRoutine(name: string): Routine | undefined;
}

/** What one call is answered. */
export interface Turn {
  range: Range;
  output?: Json;
  error?: { type?: string; message: string };
  /** What a person does in the place of the call. */
  decided?: 'skip' | 'supply';
  run?: boolean;
  check?: boolean;
  repair?: Turn;
}

export interface StepStandIn {
  /** Of its key. */
  range: Range;
  /** The last repeats. */
  turns: Turn[];
}

/** By key, what is expected of a run or a step. They stay nodes, so that a mismatch has its line. */
export type Expected = Map<string, YamlNode>;

export interface TestCase {
  name: string;
  /** Of its first key. */
  range: Range;
  /** Those within this test. With an error among them it does not run. */
  findings: Finding[];
  /** The one agent that it tests, as a routine of one step. */
  agent?: AgentDefinition;
  inputs: Json;
  config: JsonObject;
  secrets: Record<string, string | null>;
  trigger: JsonObject;
  environment?: EnvironmentName;
  startAt?: number;
  standIns: Map<string, StepStandIn>;
  artifacts: Map<string, { range: Range; content: Json }>;
  expected: Expected;
  expectedSteps: Map<string, { range: Range; expected: Expected }>;
}
