// Every key of the language. Reading, messages, completion and a JSON Schema all come from these tables.

/** `texts` is one text or a list of them; `condition` is text or a boolean; `any` is read by its own code. */
export type KeyType = 'text' | 'texts' | 'boolean' | 'count' | 'duration' | 'condition' | 'map' | 'list' | 'any';

interface KeySpec {
  type: KeyType;
  description: string;
  required?: true;
  /** The key's other spelling. */
  alias?: string;
}

export type KeyTable = Record<string, KeySpec>;

export const ROUTINE_KEYS = {
  name: { type: 'text', description: "The routine's name, which should be that of its file." },
  description: { type: 'text', description: 'What the routine does.' },
  inputs: { type: 'map', description: 'Name to JSON Schema. An input is required unless it has a default.' },
  constraints: { type: 'map', description: 'Limits on the run, and values of your own for {{ constraints.* }}.' },
  agents: { type: 'list', description: 'Agents for this routine alone.' },
  workflow: { type: 'list', required: true, alias: 'steps', description: 'The steps.' },
  outputs: { type: 'any', description: "The run's result: name to template, or one template." },
  artifacts: { type: 'list', description: 'Files and values that steps produce or read, stored with the run.' },
  schedule: { type: 'any', description: 'When a server runs the routine by itself: cron text, or a map with "cron".' },
  triggers: { type: 'list', description: "Webhooks, events and other routines' ends that start the routine." },
  concurrency: { type: 'any', description: 'How many runs may go on at once: a number, or a map with "limit".' },
  hooks: { type: 'map', description: 'Commands to run around the tool calls of its model agents.' },
  workspace: { type: 'any', description: 'Gives each run a Git worktree of its own, at "ref".' },
  environment: {
    type: 'text',
    description: 'Whose secrets and config it runs with: development (the default), staging or production.',
  },
  runs_on: { type: 'texts', description: 'A label, or a list of them. Only a worker that has all takes the run.' },
} as const satisfies KeyTable;

export const CONSTRAINT_KEYS = {
  max_cost: { type: 'any', description: 'US dollars for the whole run. Default 10.' },
  max_tokens: {
    type: 'count',
    description: 'Tokens for the whole run, on models with no known price. Default 5000000.',
  },
  timeout: { type: 'duration', description: 'The time that the whole run may take.' },
  max_heal_attempts: { type: 'count', description: 'How often a step may be healed. Default 3.' },
  heal_timeout: { type: 'duration', description: 'The time that healing a step may take. Default 15m.' },
  forbidden_actions: { type: 'texts', description: 'Heal actions that are never taken.' },
} as const satisfies KeyTable;

export const STEP_KEYS = {
  step: { type: 'text', required: true, alias: 'name', description: "The step's id: letters, digits, - and _." },
  agent: { type: 'text', required: true, description: 'The agent to call.' },
  description: { type: 'text', description: 'A note for readers.' },
  inputs: { type: 'map', description: "The agent's inputs, as templates." },
  depends_on: {
    type: 'texts',
    alias: 'requires',
    description: 'Steps or artifacts to wait for, besides those that templates read.',
  },
  if: { type: 'condition', description: 'A condition. When it is false, the step is skipped.' },
  check: { type: 'any', description: 'What must hold for the step to count as done: one check or a list.' },
  timeout: { type: 'duration', description: 'The time that a call may take. Default 30m.' },
  idempotent: { type: 'boolean', description: 'The step is safe to repeat.' },
  secret: { type: 'texts', description: 'Output fields to treat as secrets.' },
  heal: { type: 'any', description: 'false, or how the step heals.' },
  continue_on_error: { type: 'boolean', description: 'Later steps go on after its failure, and the run can succeed.' },
  always: { type: 'boolean', description: 'It runs after a failure, skip or cancel upstream too.' },
  for_each: {
    type: 'any',
    description: 'A list, or a template that gives one: one call for each element, with item and index.',
  },
  max_parallel: { type: 'count', description: 'How many elements run at once. Default 8.' },
  repeat: {
    type: 'map',
    description: 'Calls again, with previous, until a condition on output holds: { until, max }.',
  },
  cache: { type: 'duration', description: 'How long its output may be reused by a call with the same inputs.' },
  outputs: { type: 'texts', description: 'Artifacts that the step produces.' },
} as const satisfies KeyTable;

export const REPEAT_KEYS = {
  until: {
    type: 'condition',
    required: true,
    description: "A condition on a round's output. When it holds, the step is done.",
  },
  max: {
    type: 'count',
    required: true,
    description: 'The most rounds. If "until" does not hold by then, the step fails.',
  },
} as const satisfies KeyTable;

export const CHECK_KEYS = {
  file: { type: 'text', description: 'A file that must be there and not empty.' },
  command: { type: 'text', description: 'A command that must succeed.' },
} as const satisfies KeyTable;

export const HEAL_KEYS = {
  mode: {
    type: 'text',
    description: 'auto applies a heal, ask waits until a person accepts it, observe only records it. Default auto.',
  },
  max_attempts: { type: 'count', description: 'How often this step may be healed.' },
  allow: { type: 'texts', description: 'The inputs that the diagnosis model may patch, such as query.per_page.' },
  repair: { type: 'text', description: 'An agent that mends the files after a failed test, build, lint or check.' },
} as const satisfies KeyTable;

export const AGENT_KEYS = {
  name: { type: 'text', description: 'The name that steps call it by.' },
  description: { type: 'text', description: 'What the agent does.' },
  input_schema: { type: 'map', description: 'JSON Schema of what it takes.' },
  output_schema: { type: 'map', description: 'JSON Schema of what it gives.' },
  idempotent: { type: 'boolean', description: 'A call is safe to repeat.' },
  role: { type: 'text', description: "The model's job, in a line." },
  system_prompt: { type: 'text', description: "The model's instructions." },
  model: { type: 'text', description: 'The model to use.' },
  tools: { type: 'texts', description: 'The tools that the model may call.' },
  provider: { type: 'text', description: 'The provider to use, from routinely.yaml.' },
  permissions: { type: 'map', description: 'Rules for tool calls, under allow, ask and deny.' },
  allowed_paths: { type: 'texts', description: 'The paths that tools may read. Default: the whole project.' },
  write_paths: { type: 'texts', description: 'The paths that tools may write. Default: those that they may read.' },
  hooks: { type: 'map', description: "Commands to run around this agent's tool calls." },
  memory: { type: 'boolean', description: 'false keeps CLAUDE.md from the model.' },
  max_turns: { type: 'count', description: 'The most turns in one call.' },
  max_tokens: { type: 'count', description: 'The most tokens in one reply.' },
  command: { type: 'list', description: 'A program and its arguments. It reads and writes JSON.' },
  env: { type: 'map', description: "Variables for the program's environment, as templates." },
  cwd: { type: 'text', description: 'The folder that the program runs in.' },
  config: {
    type: 'map',
    description:
      "Its own settings, which override the project's. A program gets ROUTINELY_CONFIG, a model is told them.",
  },
  subagents: { type: 'texts', description: 'Model agents that it may hand work to, with no more rights than it has.' },
} as const satisfies KeyTable;

export const SETTINGS_KEYS = {
  config: { type: 'map', description: 'Values for {{ config.* }}.' },
  environments: { type: 'map', description: 'What differs in development, staging and production.' },
  network: { type: 'map', description: 'Which hosts may be called.' },
  secrets_from_env: { type: 'texts', description: 'The variables that a server may read as secrets.' },
  providers: { type: 'map', description: 'Model providers, by name.' },
  default_provider: { type: 'text', description: 'The provider of an agent that names none.' },
  ignore_list: { type: 'texts', description: 'Error types, or families as FAMILY.*, that are never healed.' },
  diagnosis_model: { type: 'text', description: 'The model that diagnoses the failures that no rule knows.' },
  retention: {
    type: 'any',
    description: 'How long ended runs are kept: days such as 90d, or a map with "runs" and "logs".',
  },
} as const satisfies KeyTable;

export const RETENTION_KEYS = {
  runs: { type: 'any', description: 'For how many days after its end a run is kept, such as 90d.' },
  logs: { type: 'any', description: 'A shorter life for its log, such as 14d.' },
} as const satisfies KeyTable;

export const ENVIRONMENT_KEYS = {
  config: { type: 'map', description: "Values that take the place of the project's." },
  constraints: { type: 'map', description: "Limits and values that take the place of each routine's." },
} as const satisfies KeyTable;

export const NETWORK_KEYS = {
  allow: { type: 'texts', description: 'Private hosts that may be called even when data names them.' },
} as const satisfies KeyTable;

/** The keywords of JSON Schema that most contracts need, commonest first. */
export const SCHEMA_KEYWORD_NOTES: Record<string, string> = {
  type: 'The kind of value: string, integer, number, boolean, array or object.',
  description: 'A note for readers, forms and models.',
  default: 'The value when none is given. null makes an input optional.',
  enum: 'The only values that it may have.',
  properties: "An object's fields: name to schema.",
  required: 'The fields that an object must have.',
  additionalProperties: 'true, or a schema, to allow fields that "properties" does not list.',
  items: "The schema of a list's elements.",
  minimum: 'The least that a number may be.',
  maximum: 'The most that a number may be.',
  minLength: 'The fewest characters that text may have.',
  maxLength: 'The most characters that text may have.',
  pattern: 'A regular expression that text must match, with no lookaround.',
  format: 'A known form of text, such as date, email or uri.',
  minItems: 'The fewest elements that a list may have.',
  maxItems: 'The most elements that a list may have.',
};
