import type { Finding } from '@/lib/finding';
import type { Replay } from '@/lib/replay/replay';
import { hasRole, type Role } from '@/lib/roles';

// Protection, requests and publications as pages and scripts see them. Times are ISO 8601.

export const DEFAULT_APPROVALS = 2;
export const MAX_APPROVALS = 10;

/** A change's author is one of the people, and cannot approve it. */
function countApprovers(people: { role: Role }[]): number {
  return people.filter(({ role }) => hasRole(role, 'operator')).length - 1;
}

/** The default, or fewer where these people could never give that many. */
export function suggestedApprovals(people: { role: Role }[]): number {
  return countApprovers(people) === 1 ? 1 : DEFAULT_APPROVALS;
}

/** Why a change could not get that many approvals, if so. */
export function shortageOfApprovers(people: { role: Role }[], approvals: number): string | undefined {
  const others = countApprovers(people);
  if (others >= approvals) return undefined;
  return others > 0
    ? `Besides its author, only ${others} could. Ask for fewer approvals, or invite more people as operators or above.`
    : 'Besides its author, nobody could. Invite more people as operators or above.';
}

/** Which definitions a run has. */
export interface Standing {
  /** Null for text that was never saved. */
  version: number | null;
  /** It is the published version of a protected routine, or a part of one. */
  isPublished: boolean;
  /** It has the name of a protected routine, and is not its published version. */
  isDraft: boolean;
  /** Where a push brought the version. It ends in `-dirty` if the files differed from the commit. */
  commit: string | null;
}

export interface Publication {
  /** From 1, for each routine. */
  number: number;
  version: number;
  origin: 'protected' | 'approved' | 'rolled-back' | 'pushed';
  by: string;
  approvedBy: string[];
  /** The id of its request. */
  request: string | null;
  commit: string | null;
  createdAt: string;
}

/** One text that publishing changes. Null where there is no such file. */
export interface FileChange {
  file: string;
  kind: 'routine' | 'agent' | 'rule' | 'settings' | 'test';
  /** The protected routine, called by this one, in whose publication the file is. */
  via: string | null;
  before: string | null;
  after: string | null;
  /** A viewer gets only routines and tests, since other files may hold private values. Both texts are then null. */
  isWithheld?: boolean;
}

export interface CheckResult {
  name: string;
  /** What was checked, such as how many tests passed. */
  summary?: string;
  /** An error among them stops the request. */
  findings: (Finding & { file: string })[];
}

/** What publishing one version would do. */
export interface Proposal {
  routine: string;
  version: number;
  liveVersion: number;
  /** Of all that is shown. A request and a vote name it. */
  hash: string;
  /** The routine's own file is first, if it changes. */
  changes: FileChange[];
  /** A text on disk that is neither live nor this version. Going live replaces it, and the history keeps it. */
  overwrites: string | null;
  checks: CheckResult[];
  approvals: number;
  /** Those who wrote a part of the change. */
  authors: string[];
  commit: string | null;
  /** Why it cannot be asked for. */
  refusal: string | null;
  /** The version against the last runs, as of the preview or the asking. It is no part of the hash, and stops nothing. */
  replay?: Replay;
}

export interface PublishRequest extends Proposal {
  /** That of its review, whose votes, assignment and comments it uses. */
  id: string;
  requestedBy: string;
  note: string | null;
  createdAt: string;
  state: 'open' | 'published' | 'rejected' | 'withdrawn' | 'lapsed';
  /** Who closed it, and their comment or why it lapsed. */
  closed: { at: string; by: string | null; comment: string | null } | null;
  /** Those that count. */
  votes: { who: string; at: string; comment: string | null }[];
  /** Why the caller cannot approve it. */
  voteRefusal: string | null;
}

export interface Protection {
  routine: string;
  approvals: number;
  live: Publication;
  latest: { version: number; author: string | null };
  /** The latest text is not the live one. */
  hasDraft: boolean;
  /** Other files that it uses, and that have changed since it was published. */
  changedFiles: string[];
  /** Its file, against the live text. */
  disk: 'same' | 'changed' | 'missing';
  requests: { id: string; version: number; requestedBy: string }[];
}

export interface PushResult {
  isDryRun: boolean;
  /** False when the server had all of it already, its requests too. */
  isChange: boolean;
  commit: string | null;
  /** `drafted` is the file of a protected routine, which the folder does not get. `kept` is gone from the sender only. */
  files: { file: string; action: 'added' | 'changed' | 'removed' | 'drafted' | 'kept' }[];
  /** The protected routines that it changes. `request` is null on a dry run, and where an admin has published. */
  routines: { name: string; action: 'requested' | 'published'; request: string | null }[];
}
