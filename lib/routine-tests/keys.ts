import type { KeyTable } from '@/lib/routine/keys';

export const FILE_KEYS = {
  tests: { type: 'list', required: true, description: 'A list of tests, each with a name.' },
} as const satisfies KeyTable;

const COMMON_KEYS = {
  name: { type: 'text', required: true, description: 'What the test shows.' },
  description: { type: 'text', description: 'A note for readers.' },
  config: { type: 'map', description: "Values that take the place of the project's." },
  secrets: { type: 'map', description: 'Values in the place of the made-up ones. Null leaves one unset.' },
  environment: { type: 'text', description: 'Whose config and constraints hold.' },
  expect: { type: 'map', description: 'What must come of it. Without it, that it succeeds.' },
} as const satisfies KeyTable;

export const TEST_KEYS = {
  ...COMMON_KEYS,
  inputs: { type: 'map', description: "The routine's inputs." },
  trigger: { type: 'map', description: 'What templates see as "trigger".' },
  now: { type: 'text', description: 'When the run starts, such as 2030-01-31T09:00:00Z.' },
  steps: { type: 'map', description: 'Stand-ins, by step id.' },
  artifacts: { type: 'map', description: 'The content of artifacts, by name.' },
  agent: { type: 'text', description: 'The one agent to test.' },
} as const satisfies KeyTable;

export const ANSWER_KEYS = {
  output: { type: 'any', description: "The call's output." },
  error: { type: 'any', description: 'Text, or "type" and "message".' },
} as const satisfies KeyTable;

const RUN_KEY = { run: { type: 'boolean', description: 'True lets a program really run.' } } as const;

export const AGENT_TEST_KEYS = {
  ...COMMON_KEYS,
  agent: TEST_KEYS.agent,
  inputs: { type: 'any', description: 'What the agent is given.' },
  ...ANSWER_KEYS,
  ...RUN_KEY,
} as const satisfies KeyTable;

export const STAND_IN_KEYS = {
  ...ANSWER_KEYS,
  ...RUN_KEY,
  approve: { type: 'boolean', description: 'True approves, and false rejects.' },
  skip: { type: 'boolean', description: 'True: the call fails, and a person skips the step.' },
  supply: { type: 'any', description: 'The call fails, and a person supplies this output, which no check sees.' },
  check: { type: 'boolean', description: "False fails the step's check on a file or a command." },
  repair: { type: 'map', description: 'The "output" or "error" of the agent that repairs this failure.' },
} as const satisfies KeyTable;

export const ERROR_KEYS = {
  type: { type: 'text', description: 'The error type, where the rules are not to work it out.' },
  message: { type: 'text', description: 'What went wrong.' },
} as const satisfies KeyTable;

const OUTCOME_KEYS = {
  status: { type: 'text', description: 'How it ends.' },
  error: { type: 'any', description: 'Its error type or a part of its message, or "type" and "message".' },
} as const satisfies KeyTable;

export const EXPECT_KEYS = {
  ...OUTCOME_KEYS,
  outputs: { type: 'map', description: "The run's outputs." },
  steps: { type: 'map', description: 'By step id, a status or more.' },
  heals: { type: 'list', description: 'Every heal, in the order of the steps.' },
  artifacts: { type: 'map', description: 'By name, what is stored.' },
} as const satisfies KeyTable;

export const STEP_EXPECT_KEYS = {
  ...OUTCOME_KEYS,
  inputs: { type: 'any', description: 'The rendered inputs of its last attempt.' },
  output: { type: 'any', description: 'Its output.' },
  attempts: { type: 'count', description: 'How often it was tried.' },
  prompt: { type: 'any', description: 'The message that its model is sent.' },
  system_prompt: { type: 'any', description: 'The system prompt that its model is sent.' },
} as const satisfies KeyTable;

export const HEAL_KEYS = {
  step: { type: 'any', description: 'The step that failed.' },
  attempt: { type: 'any', description: 'The attempt that failed, from 1.' },
  error_type: { type: 'any', description: 'What the error was taken for.' },
  action: { type: 'any', description: 'What was done about it.' },
  patch: { type: 'any', description: "The change to the step's inputs." },
  status: { type: 'any', description: 'success, failed or proposed.' },
  agent: { type: 'any', description: 'The agent that repaired.' },
} as const satisfies KeyTable;
