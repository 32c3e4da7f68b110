import { RESPONSE_HEADERS } from '@/lib/routine/built-ins';
import type { JsonSchema } from '@/lib/routine/model';
import { objectShape, type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { EVENT_FIELDS } from './event';
import { END_STATUSES, type TriggerType } from './trigger';

const text = (description: string): JsonSchema => ({ type: 'string', description });

/** What `where` of a `wait` sees as `event`. */
export const EVENT_SHAPE = shapeOfSchema({
  type: 'object',
  description: 'The event to judge.',
  properties: { ...EVENT_FIELDS, payload: { description: 'What came with it.' } },
});

const RUN_END: JsonSchema = {
  type: 'object',
  description: 'The run that ended.',
  properties: {
    routine: text("Its routine's name."),
    run_id: text('Its id.'),
    status: { ...text('How it ended.'), enum: [...END_STATUSES] },
    outputs: { type: 'object', description: 'Its outputs.' },
    error: {
      type: ['object', 'null'],
      description: 'Why it failed.',
      properties: { type: text('The error type.'), message: text('What went wrong.') },
    },
  },
};

const FIELDS = {
  type: text('What started the run: webhook, event, routine, schedule, page, api or command.'),
  body: { description: "A webhook's body, an event's payload, or the run that ended." },
  headers: RESPONSE_HEADERS,
  event: { type: 'object', description: 'The event, without its payload.', properties: EVENT_FIELDS },
  chain: { type: 'array', items: { type: 'string' }, description: 'The routines that led here, first to last.' },
  origin: text('The id of the run or event with which the chain began.'),
  scheduled_at: text("The instant of a schedule's tick, in UTC."),
  cron: text("The schedule's cron text."),
  timezone: text("The schedule's time zone."),
  parent: {
    type: 'object',
    description: 'In a child run, what called it.',
    properties: { run: text("The run's id."), routine: text("The routine's name."), step: text("The step's id.") },
  },
} satisfies Record<string, JsonSchema>;

const { type, body, headers, event, chain, origin } = FIELDS;
const FIELDS_BY_TYPE: Record<TriggerType, Record<string, JsonSchema>> = {
  webhook: { type, body, headers },
  event: { type, body, event, chain, origin },
  routine: { type, body: RUN_END, chain, origin },
};

/** What templates see as `trigger`: in a trigger of one type, or else in a run that anything may have started. */
export function triggerShape(of?: TriggerType): Shape {
  const fields = Object.entries(of ? FIELDS_BY_TYPE[of] : FIELDS);
  return objectShape(
    fields.map(([name, schema]) => [name, shapeOfSchema(schema)]),
    'What started the run.',
  );
}
