import type { TextEdit } from '@/lib/finding';
import type { Json, JsonObject } from '@/lib/json';

/** Whose keys a path starts at: a step's, those of one of the routine's own agents, or the routine's. */
export type Owner = { step: string } | { agent: string } | 'routine';

/** In the language's first spelling (`depends_on`); an edit finds and writes the one that the file uses. */
export type Path = (string | number)[];

export interface NewStep {
  id: string;
  agent: string;
  inputs?: JsonObject;
}

/** What a gesture means. An edge runs `from` the step that goes first `to` the step that waits for it. */
export type Intent =
  /** Makes the maps on the way. An index equal to a list's length appends. */
  | { type: 'set'; owner: Owner; path: Path; value: Json }
  /**
   * Takes along the maps and lists that this leaves empty, where the language does not need them.
   * A key that overrides a merged one returns to the merged value.
   */
  | { type: 'remove'; owner: Owner; path: Path }
  /** For a key that nothing refers to, such as a variable, an output or a schema's property. */
  | { type: 'rename-key'; owner: Owner; path: Path; to: string }
  | { type: 'add-step'; step: NewStep; dependsOn?: string[] }
  | { type: 'insert-step'; step: NewStep; from: string; to: string }
  | { type: 'connect'; from: string; to: string }
  | { type: 'disconnect'; from: string; to: string }
  | { type: 'delete-steps'; ids: string[] }
  | { type: 'duplicate-steps'; ids: string[] }
  | { type: 'paste-steps'; yaml: string }
  /** These also change every reference. */
  | { type: 'rename-step' | 'rename-input' | 'rename-agent' | 'rename-artifact'; from: string; to: string }
  | { type: 'add-agent'; agent: JsonObject }
  | { type: 'delete-agent'; name: string }
  /** All or nothing, and one step to undo. */
  | { type: 'batch'; intents: Intent[] };

export type EditPlan =
  | {
      /** Against the old text, in order and apart. */
      edits: TextEdit[];
      text: string;
      /** The ids of the steps that it adds. */
      added: string[];
      refusal?: undefined;
    }
  | { refusal: string };
