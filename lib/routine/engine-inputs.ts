import type { JsonSchema } from './model';

/** Valid on every step. The engine takes them out before the agent is called. */
export const ENGINE_INPUTS: Record<string, JsonSchema> = {
  delay_seconds: { type: 'number', minimum: 0, description: 'How long to wait before the call: 365 days at most.' },
  jitter: {
    type: ['number', 'boolean'],
    minimum: 0,
    description: 'A random extra wait of up to this many seconds; true for a quarter of the delay.',
  },
  timeout_seconds: { type: 'number', exclusiveMinimum: 0, description: "Takes the place of the step's timeout." },
};
