import type { JsonObject } from '@/lib/json';
import type { KeyTable } from '@/lib/routine/keys';

export const OVERLAPS = ['skip', 'allow'] as const;
export const CATCH_UPS = ['latest', 'none', 'all'] as const;

/** The most missed ticks that `catch_up: all` runs, and that are recorded one by one. */
export const MAX_CAUGHT_UP = 100;

/** When a schedule ticks. */
export interface Timing {
  cron: string;
  timezone: string;
}

export interface Schedule extends Timing {
  overlap: (typeof OVERLAPS)[number];
  catchUp: (typeof CATCH_UPS)[number];
  inputs: JsonObject;
}

export const SCHEDULE_DEFAULTS = { timezone: 'UTC', overlap: 'skip', catchUp: 'latest' } as const;

export const SCHEDULE_KEYS = {
  cron: { type: 'text', required: true, description: 'Minute, hour, day of the month, month and day of the week.' },
  timezone: { type: 'text', description: 'The zone whose clock it follows, such as Europe/Berlin. Default UTC.' },
  overlap: {
    type: 'text',
    description: 'skip leaves a tick out while an earlier one still runs; allow starts it anyway. Default skip.',
  },
  catch_up: {
    type: 'text',
    description: 'Which of the ticks that passed with no server are run: latest, none or all. Default latest.',
  },
  inputs: { type: 'map', description: "Values for the routine's inputs." },
} as const satisfies KeyTable;

export const CRON_EXAMPLES = ['0 9 * * MON-FRI', '0 3 * * *', '0 * * * *', '*/15 * * * *', '0 9 * * MON', '0 0 1 * *'];
