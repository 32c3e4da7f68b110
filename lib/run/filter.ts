import { TRIGGER_TYPES } from '../triggers/trigger';

/** What a run records as its trigger. */
export const RUN_TRIGGERS = ['page', 'api', 'command', 'schedule', ...TRIGGER_TYPES, 'parent'] as const;

export const MAX_SEARCH_LENGTH = 200;
