import type { JsonObject } from '@/lib/json';
import type { KeyTable } from '@/lib/routine/keys';

export const TRIGGER_TYPES = ['webhook', 'event', 'routine'] as const;
export type TriggerType = (typeof TRIGGER_TYPES)[number];

export const END_STATUSES = ['succeeded', 'failed', 'cancelled'] as const;

/** What a trigger listens to. A webhook with no secret takes only API tokens. */
export type TriggerSource =
  | { type: 'webhook'; secret?: string }
  | { type: 'event'; name: string }
  | { type: 'routine'; name: string; statuses: string[] };

/** `if` and `inputs` are still text. */
export type Trigger = TriggerSource & { if?: string; inputs: JsonObject };

/** How many triggers in a row may each start the next. */
export const MAX_CHAIN = 10;
/** How often all the chains from one first cause may together come back to a routine that is already in them. */
export const MAX_RETURNS = 100;
/** An event or a run's end that no server saw for this long starts nothing. */
export const MAX_AGE_HOURS = 24;

export const TRIGGER_KEYS = {
  webhook: { type: 'any', description: 'A request to /api/v1/hooks/ROUTINE starts the routine.' },
  event: { type: 'text', description: 'An event of this name starts the routine.' },
  routine: { type: 'any', description: "Another routine's end starts this one: its name, or { name, status }." },
  if: { type: 'condition', description: 'A condition on "trigger". When it is false, no run starts.' },
  inputs: { type: 'map', description: 'The inputs of the run, as templates that read "trigger".' },
} as const satisfies KeyTable;

export const WEBHOOK_KEYS = {
  secret: {
    type: 'text',
    description: 'The name of the secret that senders sign with, or send as a token. Without it, only API tokens pass.',
  },
} as const satisfies KeyTable;

export const ROUTINE_END_KEYS = {
  name: { type: 'text', required: true, description: 'The routine whose end it waits for.' },
  status: { type: 'texts', description: 'succeeded, failed or cancelled, or a list of them. Default succeeded.' },
} as const satisfies KeyTable;

export function hookPath(routine: string): string {
  return `/api/v1/hooks/${encodeURIComponent(routine)}`;
}
