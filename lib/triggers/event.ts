import type { Json } from '@/lib/json';
import { MEGABYTE } from '@/lib/limits';
import type { JsonSchema } from '@/lib/routine/model';

/** As templates, the API and the command line see it. */
export type StreamEvent = {
  event_id: string;
  name: string;
  agent_role: string | null;
  stage: string | null;
  timestamp: string;
  payload: Json;
};

const MAX_PAYLOAD_BYTES = MEGABYTE;
export const MAX_LABEL_LENGTH = 200;

const EVENT_NAME = /^[\p{L}\p{M}\p{N}_.:/-]{1,200}$/u;

export function objectionToEventName(name: string): string | undefined {
  if (EVENT_NAME.test(name)) return undefined;
  return 'The name of an event has 1 to 200 letters, digits and the signs _ - . : /, as in test_failed or deploy.done.';
}

export function objectionToPayload(payload: Json): string | undefined {
  if (new TextEncoder().encode(JSON.stringify(payload)).length <= MAX_PAYLOAD_BYTES) return undefined;
  return `The payload is over the limit of ${MAX_PAYLOAD_BYTES / MEGABYTE} MB. Send a path or an id in the place of the data.`;
}

/** An event without its payload. */
export const EVENT_FIELDS: Record<Exclude<keyof StreamEvent, 'payload'>, JsonSchema> = {
  event_id: { type: 'string', description: "The event's id." },
  name: { type: 'string', description: "The event's name." },
  agent_role: { type: ['string', 'null'], description: 'Who it is from. For "emit", by default the routine.' },
  stage: { type: ['string', 'null'], description: 'Where the work stood. For "emit", by default the step.' },
  timestamp: { type: 'string', description: 'When it was stored, in ISO 8601.' },
};
