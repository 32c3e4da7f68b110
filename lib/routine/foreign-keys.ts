import { CONCURRENCY_KEYS } from './isolation';
import { CONSTRAINT_KEYS, type KeyTable, ROUTINE_KEYS, STEP_KEYS } from './keys';

/** A key that users bring from GitHub Actions or Kestra, or one of ours in the wrong place. */
interface ForeignKey {
  /** The key that does its job here. It is not reported missing as well. */
  key?: string;
  /** Absent where renaming it to `key` is all that it takes. */
  advice?: string;
}

const AGENT: ForeignKey = {
  key: 'agent',
  advice: 'A step names what it calls in "agent": shell, http, set, filter or an agent of your own.',
};
const COMMAND: ForeignKey = {
  key: 'agent',
  advice: 'Write "agent: shell", and put the script in "inputs: { command: … }".',
};
const RETRY: ForeignKey = {
  advice: 'Healing retries a step: write "heal: { max_attempts: 3 }", or "idempotent: true" if it is safe to repeat.',
};

const CONSTRAINT: ForeignKey = { advice: 'It goes under "constraints", at the top of the routine.' };
const OF_AGENT: ForeignKey = { advice: 'It belongs to an agent: define one under "agents", and name it in "agent".' };

export const FOREIGN_KEYS = new Map<KeyTable, Record<string, ForeignKey>>([
  [
    ROUTINE_KEYS,
    {
      ...Object.fromEntries(Object.keys(CONSTRAINT_KEYS).map((key) => [key, CONSTRAINT])),
      id: { key: 'name' },
      tasks: { key: 'workflow' },
      jobs: {
        key: 'workflow',
        advice: 'Put the steps in one list under "workflow", and order them with "depends_on".',
      },
      on: {
        advice: 'Write "schedule" for times, and "triggers" for webhooks, events and the ends of other routines.',
      },
      env: {
        advice:
          'Give variables to each shell step in "inputs: { env: … }", and share values through "config" in routinely.yaml.',
      },
    },
  ],
  [CONCURRENCY_KEYS, { group: { key: 'key' }, 'cancel-in-progress': { key: 'cancel_previous' } }],
  [
    STEP_KEYS,
    {
      id: { key: 'step' },
      needs: { key: 'depends_on' },
      with: { key: 'inputs' },
      'continue-on-error': { key: 'continue_on_error' },
      allowFailure: { key: 'continue_on_error' },
      runIf: { key: 'if' },
      uses: AGENT,
      type: AGENT,
      run: COMMAND,
      commands: COMMAND,
      retry: RETRY,
      retries: RETRY,
      max_cost: CONSTRAINT,
      model: OF_AGENT,
      tools: OF_AGENT,
      permissions: OF_AGENT,
      prompt: { advice: 'A model is given the step\'s inputs, so write "inputs: { task: … }".' },
      repair: { advice: 'It goes under "heal", as in "heal: { repair: fixer }".' },
      env: { advice: 'For a shell step it goes under "inputs", beside "command". A program has "env" in its agent.' },
      'working-directory': { advice: 'For a shell step, write "cwd" under "inputs".' },
      'timeout-minutes': { advice: 'Write "timeout" with a unit, as in "timeout: 10m".' },
    },
  ],
]);
