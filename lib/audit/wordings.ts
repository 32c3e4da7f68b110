import { type JsonObject, ownValue, textOf } from '../json';

const DECISIONS: Record<string, string> = {
  approve: 'approved',
  reject: 'rejected',
  accept: 'accepted',
  retry: 'chose to retry',
  edit: 'changed the inputs and retried',
  supply: 'supplied the output for',
  skip: 'chose to skip',
  fail: 'chose to fail',
};

function decided({ action, title, kind, step }: JsonObject): string {
  const verb = ownValue(DECISIONS, textOf(action ?? '')) ?? 'decided on';
  if (step && !(title && kind === 'approval')) return `${verb} the step {step}[ of {routine}][ in the run {run}]`;
  return `${verb} ${title ? '“{title}”' : 'the review {subject}'}[ in the run {run}]`;
}

/**
 * What follows the actor's name, for each action. `{subject}` and `{KEY}` of the detail are filled in, `{KEY:KIND}`
 * says what the value names, and a `[clause]` is left out if a value in it is missing.
 */
export const WORDINGS: Record<string, string | ((detail: JsonObject) => string)> = {
  'run.started': 'started {routine}[ version {version}][ in {environment}] as the run {subject}',
  'run.cancelled': 'cancelled the run {subject} of {routine}',
  'run.resumed': 'resumed the run {subject} of {routine}[ from {from}]',
  'run.commented': 'commented on the run {subject} of {routine}',
  'run.comment_removed': 'removed a comment by {author:person} from the run {subject}',

  'routine.created': 'created {subject}[ from the example {from}]',
  'routine.imported': 'imported {subject} from {from}',
  'routine.installed': 'installed {subject} from the library',
  'routine.saved': 'saved version {version} of {subject}',
  'routine.restored': 'restored version {from} of {subject} as version {version}',
  'routine.tests_saved': 'saved the tests of {subject}',
  'routine.renamed': 'renamed {from} to {subject}',
  'routine.archived': 'archived {subject}',
  'routine.unarchived': 'took {subject} out of the archive',
  'routine.protected': 'protected {subject}[, and set the approvals that a change needs to {approvals}]',
  'routine.unprotected': 'took the protection off {subject}',
  'routine.published': ({ past_protection }) =>
    `published version {version} of {subject}[, approved by {approvers}]${past_protection ? ', without approvals' : ''}`,
  'routine.rolled-back': 'rolled {subject} back[ from version {from}] to version {version}',
  'publish.requested': 'asked to publish version {version} of {subject:routine}[ in the request {request:review}]',
  'publish.withdrawn': 'withdrew the request to publish {subject:routine}',
  'project.pushed': 'pushed the project[ at the commit {commit}][: {files}]',
  'rule.saved': 'saved the healing rule {subject}',
  'schedule.paused': 'paused the schedule of {subject}',
  'schedule.resumed': 'resumed the schedule of {subject}',

  'review.decided': (detail) => `${decided(detail)}[, leaving {needed} more to approve]`,
  'review.assigned': ({ to }) =>
    to ? 'assigned the review {subject} to {to:person}' : 'unassigned the review {subject}',
  'review.commented': 'commented on the review {subject}[ of {routine}]',
  'review.comment_removed': 'removed a comment by {author:person} from the review {subject}',

  'person.invited': 'invited {subject} ({email}) as {role}[, in {groups}]',
  'person.joined': 'joined[, invited by {link_from:person}][ through {issuer}]',
  'person.linked': 'linked their account to {issuer}',
  'person.changed':
    'changed {subject}[, role {role}][, groups {groups}][, address {email}][, display name {displayName}]',
  'person.removed': 'removed {subject}[, who was {role}]',
  'person.mail_changed': ({ is_on }) => `turned their e-mail notifications ${is_on ? 'on' : 'off'}`,
  'group.changed': 'changed the group {subject}[, adding {added}][, removing {removed}]',
  'group.deleted': 'deleted the group {subject}',
  'link.revoked': 'revoked the link for {subject:person}',
  'password.changed': 'changed their password',
  'password.reset_link_made': 'made a link that resets the password of {subject:person}',
  'password.reset': 'set a new password[ with a link from {link_from:person}]',
  'sign_in.started': 'signed in[ with {with}][ from {address}]',
  'sign_in.link_made': 'made a link that signs in as {subject:person}',
  'sign_in.revoked': ({ count }) =>
    count === undefined ? 'ended a sign-in of theirs' : 'signed {subject:person} out everywhere',
  'token.created': 'created the token {subject}[ with the role {role}]',
  'token.revoked': 'revoked the token {subject}[ of {person}]',

  'secret.set': 'set the secret {subject}[ in {environment}]',
  'secret.removed': 'removed the secret {subject}[ from {environment}]',
  'backup.started': 'started a backup',
  'backup.restored': 'restored the backup of {subject}',
  'key.rotated': 'rotated the key that encrypts secrets',
  'key.reset': 'started over with a new key, giving up what the lost one encrypted',
  'provider.saved': 'saved the model provider {subject}',
  'provider.removed': 'removed the model provider {subject}',
  'provider.made_default': 'made {subject} the default model provider',
  'trust.granted': 'trusted {what}, from {subject}',
  'trust.revoked': 'stopped trusting {what}, from {subject}',
  'retention.confirmed': 'confirmed the retention that keeps {subject}',
  'retention.lapsed': 'stopped pruning, since routinely.yaml no longer keeps {subject}',
  'retention.pruned': 'pruned to keep {subject} (runs: {runs}, further logs: {logs})',
  'sandbox.changed': 'set the sandbox to {subject}[, able to read {readable}][, able to write {writable}]',
  'channel.added': 'added the notification channel {subject}',
  'channel.changed': 'changed the notification channel {subject}',
  'channel.removed': 'removed the notification channel {subject}',
  'channel.tested': 'sent a test through the channel {subject}',
  'notification.resent': 'sent a notification through {subject} again',

  'change.unconfirmed': 'began {subject}, which broke off and may have taken effect',
};
