// Every mutation is in one of these lists, or audit.test.ts fails.

/** The actions that each writes. It is announced first, so that it leaves an entry even if it breaks off. */
export const AUDITED: Record<string, string[]> = {
  'session.createLink': ['sign_in.link_made'],
  'tokens.create': ['token.created'],
  'tokens.revoke': ['token.revoked'],
  'account.rename': ['person.changed'],
  'account.setPassword': ['password.changed'],
  'account.createToken': ['token.created'],
  'account.revokeToken': ['token.revoked'],
  'account.revokeSignIn': ['sign_in.revoked'],
  'people.invite': ['person.invited'],
  'people.change': ['person.changed'],
  'people.remove': ['person.removed'],
  'people.resetLink': ['password.reset_link_made'],
  'people.revokeLink': ['link.revoked'],
  'people.signOut': ['sign_in.revoked'],
  'people.changeGroup': ['group.changed'],
  'people.deleteGroup': ['group.deleted'],
  'files.save': ['routine.saved'],
  'files.restore': ['routine.restored'],
  'files.create': ['routine.created'],
  'files.import': ['routine.imported'],
  'files.rename': ['routine.renamed'],
  'files.archive': ['routine.archived'],
  'files.unarchive': ['routine.unarchived'],
  'tests.save': ['routine.tests_saved'],
  'publishing.protect': ['routine.protected'],
  'publishing.unprotect': ['routine.unprotected'],
  'publishing.request': ['publish.requested'],
  'publishing.withdraw': ['publish.withdrawn'],
  'publishing.rollback': ['routine.rolled-back'],
  'publishing.push': ['project.pushed', 'routine.published', 'publish.requested'],
  'reviews.decide': ['review.decided', 'routine.published'],
  'reviews.assign': ['review.assigned'],
  'reviews.claim': ['review.assigned'],
  'teach.save': ['rule.saved'],
  'teach.markIdempotent': ['routine.saved'],
  'providers.save': ['provider.saved'],
  'providers.remove': ['provider.removed'],
  'providers.makeDefault': ['provider.made_default'],
  'secrets.set': ['secret.set'],
  'secrets.remove': ['secret.removed'],
  'trust.grant': ['trust.granted'],
  'trust.revoke': ['trust.revoked'],
  'sandbox.change': ['sandbox.changed'],
  'notifications.add': ['channel.added'],
  'notifications.edit': ['channel.changed'],
  'notifications.remove': ['channel.removed'],
  'notifications.test': ['channel.tested'],
  'notifications.resend': ['notification.resent'],
  'notifications.setOwnMail': ['person.mail_changed'],
};

/** The change is only rows, committed with its entry, so there is nothing to announce. */
export const AUDITED_IN_COMMIT: Record<string, string[]> = {
  'runs.start': ['run.started'],
  'runs.execute': ['run.started'],
  'replay.step': ['run.started'],
  'runs.cancel': ['run.cancelled'],
  'runs.resume': ['run.resumed'],
  'schedules.pause': ['schedule.paused'],
  'schedules.resume': ['schedule.resumed'],
  'comments.add': ['run.commented', 'review.commented'],
  'comments.remove': ['run.comment_removed', 'review.comment_removed'],
};

const ONLY_READS = 'It changes nothing, and is a mutation because its input does not fit in an address.';
const UPLOAD = 'An upload has no effect until a run starts with it, which is audited.';

/** Each with the reason. */
export const NOT_AUDITED: Record<string, string> = {
  'routines.check': ONLY_READS,
  'knowledge.classify': ONLY_READS,
  'teach.preview': ONLY_READS,
  'describe.round': 'It only proposes a text. Saving that is audited.',
  'providers.test': 'It changes nothing, and is a mutation so that no page repeats it unasked.',
  'artifacts.beginUpload': UPLOAD,
  'artifacts.appendUpload': UPLOAD,
  'artifacts.finishUpload': UPLOAD,
  'files.setPositions': 'Where a step is drawn has no effect on a run.',
  'events.emit': "The event's own row records who sent it and when, and senders are as busy as runs.",
};
