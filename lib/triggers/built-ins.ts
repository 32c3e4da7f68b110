import type { BuiltInAgent } from '@/lib/routine/model';
import { MAX_LABEL_LENGTH } from './event';

const DURATION = ['string', 'number'];
const LABEL = { type: 'string', maxLength: MAX_LABEL_LENGTH };

export const WAIT_AGENT: BuiltInAgent = {
  kind: 'built-in',
  name: 'wait',
  source: 'built-in',
  description: 'Waits for a while, until a time, or for an event. A waiting run needs no worker.',
  idempotent: true,
  inputSchema: {
    type: 'object',
    additionalProperties: false,
    properties: {
      for: { type: DURATION, description: 'How long to wait, such as 90s, 5m, 2h or 3d.' },
      until: { type: 'string', description: 'A time with its offset, such as 2030-01-31T09:00:00Z.' },
      event: { type: 'string', description: "The name of an event. Those since the run's start count." },
      where: { type: 'string', description: 'A condition on `event`, such as event.payload.id == inputs.id.' },
      expires: { type: DURATION, description: 'How long to wait for the event before the step fails. Default: ever.' },
    },
  },
  outputSchema: { description: "The event's payload, or null after a wait for a time." },
};

export const EMIT_AGENT: BuiltInAgent = {
  kind: 'built-in',
  name: 'emit',
  source: 'built-in',
  description: 'Adds an event to the stream, where triggers and waiting runs see it.',
  idempotent: true,
  inputSchema: {
    type: 'object',
    required: ['event'],
    additionalProperties: false,
    properties: {
      event: { type: 'string', description: "The event's name, such as test_failed." },
      payload: { description: 'Any value of up to 1 MB. Secrets in it are masked.' },
      agent_role: { ...LABEL, description: "Who it is from. Default: the routine's name." },
      stage: { ...LABEL, description: "Where the work stands. Default: the step's id." },
    },
  },
  outputSchema: { type: 'string', description: "The event's id." },
};
