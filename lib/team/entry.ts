// What a team stores, as effects of its attempt. The lead's conversation is the step's own.

export const LEAD = 'lead';
export const EVERYONE = '*';

/** Entries are numbered from 1 with no gap, and each is committed before the next is decided on. */
export const entryKey = (number: number): string => `board ${number}`;
export const isEntryKey = (key: string): boolean => /^board \d+$/.test(key);

/** Where a member's conversation is kept. */
export const placeOfMember = (name: string): string => `member ${name}`;
/** Whose an effect is, or a conversation with this prefix. */
export const memberAt = (key: string): string => /^member ([^/]+)\//.exec(key)?.[1] ?? LEAD;

export const TASK_STATUSES = ['pending', 'in_progress', 'completed', 'deleted'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export interface TaskChanges {
  subject?: string;
  description?: string;
  status?: TaskStatus;
  /** Empty for nobody. */
  owner?: string;
  result?: string;
  addBlockedBy?: string[];
  addBlocks?: string[];
}

export type Change =
  | { type: 'joined'; member: string; agent: string; prompt?: string }
  | { type: 'created'; by: string; id: string; subject: string; description: string; owner?: string; after: string[] }
  | { type: 'updated'; by: string; id: string; changes: TaskChanges }
  | { type: 'sent'; by: string; to: string[]; text: string }
  /** It has ended its turn. */
  | { type: 'rested'; member: string; said: string }
  /** Exactly what it was told, which holds all its unread mail. Empty when the lead's result is taken. */
  | { type: 'shown'; member: string; text: string; claims?: string; nudge?: 'reminder' | 'stall' | 'stuck' }
  | { type: 'held'; member: string; path: string }
  | { type: 'failed'; member: string; reason: string };

/** `cause` is the point in a conversation that made it, so a replay finds it there and does not make it again. */
export type Entry = Change & { cause: string };
