import type { KeyTable } from './keys';

// `concurrency` and `workspace`: the two ways of keeping runs of one routine from meeting.

export const CONCURRENCY_KEYS = {
  limit: { type: 'count', description: 'How many runs may go on at once. Default 1.' },
  key: { type: 'text', description: 'A template. Each of its values has a limit of its own.' },
  cancel_previous: { type: 'boolean', description: 'A new run cancels the oldest ones that are in its way.' },
} as const satisfies KeyTable;

export const WORKSPACE_KEYS = {
  ref: { type: 'text', required: true, description: 'A template for the branch, tag, commit or ref to check out.' },
} as const satisfies KeyTable;

export interface Concurrency {
  limit: number;
  /** A template. */
  key?: string;
  cancelPrevious: boolean;
}

export interface Workspace {
  /** A template. */
  ref: string;
}

/** What the key and the ref cannot read, and why. */
export const UNKNOWN_AT_LAUNCH = new Map([
  ...['workflow', 'steps', 'artifacts'].map((name) => [name, 'it is worked out before the first step'] as const),
  ['secrets', 'it is shown on the run'],
]);

const MAX_REF_LENGTH = 500;
/** What `git check-ref-format` refuses, and a start that Git would read as an option or as part of a refspec. */
const NOT_IN_REF = /^[-+/.]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(\/|$)|[/.]$|^@?$/u;

/** Why a text cannot name a commit, if it cannot. */
export function faultOfRef(ref: string): string | undefined {
  if (ref.length <= MAX_REF_LENGTH && !NOT_IN_REF.test(ref)) return undefined;
  const subject = ref === '' ? 'The ref is empty' : `${JSON.stringify(ref.slice(0, 100))} is not a Git ref`;
  return `${subject}. Name a branch, a tag, a commit, or a full ref such as refs/pull/7/head.`;
}
