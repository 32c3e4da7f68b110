import type { Json, JsonObject } from '@/lib/json';
import type { AgentDefinition, Constraints, Step } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import type { Scope } from '@/lib/template/scope';
import type { Heal } from './record';

/** A failed attempt, with all that deciding on it needs. */
export interface HealRequest {
  /** Its name. */
  routine: string;
  step: Pick<Step, 'id' | 'agent' | 'heal' | 'timeoutSeconds'>;
  agent: AgentDefinition;
  constraints: Constraints;
  /** Its text is masked. */
  failure: Failure;
  /** Secrets are real here, and in `output`. */
  inputs: JsonObject;
  output?: Json;
  /** Where an agent with `model: auto` can still go. */
  nextModel?: { model: string; rung: number };
  authoredHost?: string;
  /** The step is safe to repeat, whatever became of this attempt. */
  repeatable: boolean;
  /** The attempts before this one, since the step was last resumed. */
  earlier: { inputs: JsonObject; heal?: Heal; failure?: Failure; output?: Json }[];
  /** Since the step first failed. */
  elapsedSeconds: number;
  /** The run's own. A fix reads only `config` and `secrets` from it. */
  scope: Scope;
  /** The run holds production's secrets, so a model may change nothing but a step's timing. */
  hasProductionSecrets?: boolean;
  holdsSecret(value: Json): boolean;
}

/** Why a fix cannot be used here. */
export class Unfit extends Error {}
