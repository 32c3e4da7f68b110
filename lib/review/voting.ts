import type { JsonObject } from '@/lib/json';
import { hasRole, type Role } from '@/lib/roles';

/** A person who has not been removed, or a service token that is still valid. */
export interface Voter {
  /** `token:NAME` for a service. */
  name: string;
  kind: 'person' | 'service';
  role: Role;
  groups: string[];
  email?: string;
}

/** Whose approvals a review needs. */
export interface VotingRules {
  kind: string;
  /** Names, e-mail addresses and groups, in lower case. Empty where any operator may answer. */
  approvers: string[];
  quorum: number;
  /** Those whose own work it is. */
  barred: string[];
}

export interface Vote {
  who: string;
  /** Of what they were shown. */
  hash: string;
  at: string;
  comment: string | null;
  values: JsonObject | null;
}

/** How a review's approvals stand. */
export interface Tally {
  approvers: string[];
  quorum: number;
  /** Oldest first. `lapsed` says why one no longer counts. */
  votes: (Vote & { lapsed: string | null })[];
  /** Whose votes count. */
  approved_by: string[];
  /** Who else could approve. */
  awaited: string[];
  /** Why the quorum cannot be reached as things are. */
  impasse: string | null;
  /** What those who have approved entered in the form. The others approve the same. */
  values: JsonObject | null;
}

/** All that a list of approvers may call a voter. */
function namesOf({ name, email, groups }: Voter): string[] {
  return [name, name.replace(/^token:/, ''), ...(email ? [email] : []), ...groups].map((each) => each.toLowerCase());
}

/** Why a voter cannot approve or reject. No role is an exception. */
export function refusalToVote(rules: VotingRules, voter: Voter, action: 'approve' | 'reject'): string | undefined {
  const { kind, approvers, quorum, barred } = rules;
  if (!hasRole(voter.role, 'operator')) return `This needs the role "operator", and you have "${voter.role}".`;
  const isNamed = namesOf(voter).some((name) => approvers.includes(name));
  if (voter.kind === 'service' && kind === 'publish') return 'Only people decide on a publish request, not services.';
  if (approvers.length > 0 && !isNamed) return `Only its approvers can answer this: ${approvers.join(', ')}.`;
  // Or one admin could make a quorum out of tokens.
  if (voter.kind === 'service' && !isNamed && quorum > 1) {
    return `This needs ${quorum} people. A service token counts only where "approvers" names it.`;
  }
  if (action === 'reject' || !barred.includes(voter.name)) return undefined;
  return kind === 'publish'
    ? 'You cannot approve your own change. Others must.'
    : 'You started this run, or changed what led to this step, so others must approve it.';
}

/** Counts the votes that are about what `hash` stands for, and whose givers may still vote. */
export function countVotes(rules: VotingRules, voters: Voter[], cast: Vote[], hash: string): Tally {
  const eligible = new Set(voters.filter((voter) => !refusalToVote(rules, voter, 'approve')).map(({ name }) => name));
  function lapseOf(vote: Vote): string | null {
    if (vote.hash !== hash) return 'What they approved has changed since.';
    if (eligible.has(vote.who)) return null;
    return voters.some(({ name }) => name === vote.who) ? 'They may no longer approve this.' : 'They were removed.';
  }
  const votes = cast.map((vote) => ({ ...vote, lapsed: lapseOf(vote) }));
  const approvedBy = votes.filter(({ lapsed }) => !lapsed).map(({ who }) => who);
  return {
    approvers: rules.approvers,
    quorum: rules.quorum,
    votes,
    approved_by: approvedBy,
    awaited: [...eligible].filter((name) => !approvedBy.includes(name)),
    impasse: eligible.size < rules.quorum ? impasseOf(rules, voters, [...eligible]) : null,
    values: null,
  };
}

/** Whether an open review is in a voter's own view. */
export function isMine(review: VotingRules & { assignee: string | null }, me: Voter, voters: Voter[]): boolean {
  const able = voters.filter((voter) => !refusalToVote(review, voter, 'approve'));
  // One that nobody can pass would otherwise wait unseen.
  if (able.length < review.quorum && (me.role === 'admin' || review.barred.includes(me.name))) return true;
  if (refusalToVote(review, me, 'approve')) return false;
  const isTaken = review.assignee !== me.name && able.some(({ name }) => name === review.assignee);
  return !isTaken || review.quorum > 1;
}

function impasseOf({ kind, approvers, quorum, barred }: VotingRules, voters: Voter[], eligible: string[]): string {
  const known = new Set(voters.flatMap(namesOf));
  const unknown = approvers.filter((name) => !known.has(name));
  const named = voters.filter((voter) => approvers.length === 0 || namesOf(voter).some((n) => approvers.includes(n)));
  const list = (some: Voter[]): string => some.map(({ name }) => name).join(', ');
  const own = list(named.filter(({ name }) => barred.includes(name)));
  const viewers = list(named.filter(({ role }) => approvers.length > 0 && !hasRole(role, 'operator')));
  const who = eligible.length === 0 ? 'nobody' : `only ${eligible.join(', ')}`;
  return [
    `This cannot be approved: it needs ${quorum === 1 ? 'one approval' : `${quorum} approvals`}, and ${who} can give one.`,
    unknown.length > 0 && `Nobody here goes by ${unknown.map((name) => `"${name}"`).join(' or ')}.`,
    own && `${own} cannot approve their own ${kind === 'publish' ? 'change' : 'run'}.`,
    viewers && `${viewers} would need the role "operator".`,
    kind === 'publish'
      ? "An admin can invite people, change their roles, or ask for fewer approvals in the routine's protection."
      : 'An admin can invite people, or change their groups and roles.',
  ]
    .filter(Boolean)
    .join(' ');
}
