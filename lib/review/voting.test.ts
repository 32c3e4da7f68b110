import { expect, test } from 'vitest';
import { countVotes, isMine, refusalToVote, type Voter } from './voting';

const person = (name, groups = [], role = 'operator'): Voter => ({
  name,
  kind: 'person',
  role,
  groups,
  email: `${name}@example.com`,
});
const ci: Voter = { name: 'token:ci', kind: 'service', role: 'admin', groups: [] };
const gate = (more = {}) => ({ kind: 'approval', approvers: [], quorum: 1, barred: [], assignee: null, ...more });
const vote = (who, hash = 'now') => ({ who, hash, at: '', comment: null, values: null });

test.each([
  ['anyone, where nobody is named', gate(), person('a'), true],
  ['a viewer who is named', gate({ approvers: ['a'] }), person('a', [], 'viewer'), false],
  ['by address', gate({ approvers: ['a@example.com'] }), person('a'), true],
  ['an admin who is not named', gate({ approvers: ['ops'] }), person('a', [], 'admin'), false],
  ['an admin who started it', gate({ approvers: ['a'], barred: ['a'] }), person('a', [], 'admin'), false],
  ['a service, where one of anyone will do', gate(), ci, true],
  ['a service, toward a quorum', gate({ quorum: 2 }), ci, false],
  ['a service that is named', gate({ approvers: ['ci', 'a'], quorum: 2 }), ci, true],
  ['a service, on a publish request', gate({ kind: 'publish', approvers: ['ci'] }), ci, false],
])('may approve: %s', (_, rules, voter, may) => {
  expect(refusalToVote(rules, voter, 'approve') === undefined).toBe(may);
});

test('a vote lapses with its content, with its giver, and with their place in the group', () => {
  const voters = [person('a', ['ops']), person('b', ['ops']), person('left')];
  const votes = [vote('a'), vote('b', 'before'), vote('left'), vote('removed')];
  const tally = countVotes(gate({ approvers: ['ops'], quorum: 2 }), voters, votes, 'now');
  expect(tally).toMatchObject({ approved_by: ['a'], awaited: ['b'], impasse: null });
  expect(tally.votes.map(({ lapsed }) => lapsed)).toEqual([
    null,
    'What they approved has changed since.',
    'They may no longer approve this.',
    'They were removed.',
  ]);
});

test('a person who is named twice is one voter', () => {
  const rules = gate({ approvers: ['a', 'ops'], quorum: 2 });
  expect(countVotes(rules, [person('a', ['ops'])], [], 'now').impasse).toContain('needs 2 approvals, and only a can');
});

test('an assignee takes a review from the others, unless they are gone or it needs several', () => {
  const voters = [person('a'), person('b')];
  const forA = (more) => isMine(gate(more), voters[0], voters);
  expect([{ assignee: 'b' }, { assignee: 'gone' }, { assignee: 'b', quorum: 2 }].map(forA)).toEqual([
    false,
    true,
    true,
  ]);
});
