/** What a template can read. */
export interface Scope {
  /** `inputs`, `workflow`, `constraints`, `config`, `secrets`, `run`, `trigger`, and `output` or `item` where they apply. */
  names: Record<string, unknown>;
  /** Told of each value computed from others, by a filter or an encoding, so that what came from a secret is masked. */
  onFilter?: (args: unknown[], result: unknown) => void;
  /** What the date filters take for "now", where that is not the machine's time. */
  now?: () => number;
  /** Present in a plan, where some of the names hold what only a run can tell. */
  foresight?: TemplateForesight;
}

export interface TemplateForesight {
  /** The template without what would compute with an unknown. */
  knownParts(template: string, scope: Scope): string;
  /** True unless the condition is known to be false. */
  mayHold(condition: string, scope: Scope): boolean;
}

/** Names that are never short for `inputs.NAME`. */
export const SCOPE_WORDS: ReadonlySet<string> = new Set([
  'inputs',
  'workflow',
  'steps',
  'constraints',
  'config',
  'secrets',
  'run',
  'trigger',
  'artifacts',
]);

/** Reports an encoding of a value, and returns it. */
export function encoded(scope: Scope, value: unknown, text: string): string {
  if (text !== value) scope.onFilter?.([value], text);
  return text;
}
