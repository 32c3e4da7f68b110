import type { Json, JsonObject } from '@/lib/json';

/** RFC 6902. */
export type PatchOperation =
  | { op: 'add' | 'replace' | 'test'; path: string; value: Json }
  | { op: 'remove'; path: string }
  | { op: 'copy' | 'move'; from: string; path: string };

/** What a rule offers against its error: a built-in action, or a name of the project's own with its patch. */
export interface Fix {
  action: string;
  /** Templates. */
  parameters?: JsonObject;
  /** A condition. */
  when?: string;
  /** Its values are templates. */
  patch?: PatchOperation[];
}

export interface Diagnosis {
  errorType: string;
  /** From 0, for `unknown`, to 1, where the agent saw the cause itself. */
  confidence: number;
  rootCause: string;
  evidence: string[];
  /** What the rule took from the error. Its fixes read them as `error.fields`. */
  fields?: JsonObject;
  /** The file of the project's rule. Absent for a bundled one. */
  rule?: string;
  /** The model that wrote the cause and the evidence, and what it calls the error. */
  model?: { name: string; errorType: string };
}

export interface Remedy {
  action: string;
  /** The action's effect in a few characters, such as `2.5s`. */
  detail: string;
  /** Applies to the failed attempt's inputs. */
  patch: PatchOperation[];
  /** The host that the patch sends the request to, if the rule's author wrote it rather than data. */
  authoredHost?: string;
  /** The agent that changes files before the next attempt, and the time that it has. */
  repair?: { agent: string; seconds: number };
  /** The rung of `model: auto` that the next attempt starts on. */
  rung?: number;
}

export type Verdict =
  | { outcome: 'retry'; remedy: Remedy }
  /** The run parks until a person accepts or rejects the remedy. */
  | { outcome: 'ask'; remedy: Remedy }
  /** The remedy is only recorded, and the step fails. */
  | { outcome: 'observe'; remedy: Remedy }
  /** A remedy exists, but only a person may repeat the step. */
  | { outcome: 'propose'; remedy: Remedy; reason: string }
  /** Healing gave up, or may not touch this error. */
  | { outcome: 'escalate'; reason: string }
  | { outcome: 'fail'; reason: string };

/** What the healer made of one failed attempt. */
export type Heal = Diagnosis & Verdict & { rejected: { action: string; reason: string }[] };

/** A model's patch that reaches past what the step's author allowed. Taking it is as much as editing the inputs. */
export function isBeyondAllowed(heal: Heal): boolean {
  return heal.model !== undefined && 'remedy' in heal && heal.rejected.length > 0;
}
