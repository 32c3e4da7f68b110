import type { JsonObject } from '../json';

/** How a change reached the server. `server` is what it did by itself, or on nobody's request. */
export const WAYS = ['page', 'api', 'command', 'server'] as const;
export type Way = (typeof WAYS)[number];

export interface AuditEntry {
  id: number;
  at: string;
  actor: string;
  via: Way;
  /** Such as `routine.saved`. Its first word says what the subject is. */
  action: string;
  subject: string;
  detail: JsonObject;
}

export const AUDIT_COLUMNS = ['id', 'at', 'actor', 'via', 'action', 'subject', 'detail'] as const;
