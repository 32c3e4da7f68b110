import { expect, test } from 'vitest';
import { judge, LATE_TAKEOVERS } from './verdict';

const started = (step, at) => ({ type: 'call.started', step, at });
const ended = (step, at, body) => ({ type: 'call.ended', step, at, output: { body } });
const retry = { type: 'step.decided', step: 'unsafe-a', at: 12_000, ruling: { action: 'retry', review: 'a-1' } };

/** A worker dies during two steps. The safe one runs again, and a person retries the other, which had no effect. */
function soundEvidence() {
  return {
    accepted: ['a'],
    retried: ['a-1'],
    faults: [{ kind: 'kill -9 of a worker', victim: 'one', at: 1_000 }],
    effects: [
      { run: 'a', step: 'safe-a', receipt: 'lost', at: 20 },
      { run: 'a', step: 'safe-a', receipt: 'safe', at: 11_020 },
      { run: 'a', step: 'unsafe-a', receipt: 'unsafe', at: 12_020 },
    ],
    runs: [
      {
        ...{ id: 'a', routine: 'requests', status: 'succeeded', caller: null },
        events: [
          started('safe-a', 10),
          started('unsafe-a', 10),
          { type: 'run.claimed', at: 11_000 },
          { type: 'call.ended', step: 'unsafe-a', at: 11_000, failure: { effect: 'unknown' } },
          ended('safe-a', 11_100, 'safe'),
          retry,
          started('unsafe-a', 12_010),
          ended('unsafe-a', 12_100, 'unsafe'),
        ],
      },
    ],
    writes: [
      { run: 'a', by: 'one', at: 0, kind: 'claim' },
      { run: 'a', by: 'one', at: 10, kind: 'history' },
      { run: 'a', by: 'two', at: 10_900, kind: 'release' },
      { run: 'a', by: 'two', at: 11_000, kind: 'claim' },
      { run: 'a', by: 'two', at: 12_100, kind: 'history' },
      { run: 'a', by: 'two', at: 12_100, kind: 'release' },
    ],
    survivors: [],
    crashes: [],
  };
}

function addRun({ runs, effects, accepted }, id, step, effect, run = {}) {
  accepted.push(id);
  effects.push({ run: id, step, receipt: id, at: 1, ...effect });
  runs.push({ id, routine: 'r', status: 'succeeded', events: [started(step, 0), ended(step, 99, id)], ...run });
}

const tick = (minute) => ({ tag: `tick-a 2030-01-01T00:0${minute}:00.000Z` });

const DOCTORED = {
  'accepted runs lost': ({ accepted }) => accepted.push('b'),
  'runs left open, or failed': ({ runs }) => Object.assign(runs[0], { status: 'running' }),
  'runs doubled': (evidence) => ['b', 'c'].map((id) => addRun(evidence, id, 'safe-a', {}, { caller: 'a children[0]' })),
  'finished steps repeated': ({ effects }) => Object.assign(effects[0], { at: 13_000 }),
  'unsafe steps repeated without a person': ({ retried }) => retried.pop(),
  'side effects with no committed start': ({ effects }) => effects.push({ run: 'a', step: 'safe-b', at: 1 }),
  'outputs with no side effect': ({ effects }) => effects.pop(),
  'ticks doubled': (evidence) => ['b', 'c'].map((id) => addRun(evidence, id, 'unsafe-tick', tick(1))),
  'ticks left out': (evidence) => [1, 3].map((minute) => addRun(evidence, `t${minute}`, 'unsafe-tick', tick(minute))),
  'concurrency limits passed': (evidence) =>
    [1, 2].map((at) => addRun(evidence, `c${at}`, 'safe-alone', { tag: 'key', at, until: 9 })),
  'writes without the claim': ({ writes }) => writes.splice(4, 0, { run: 'a', by: 'one', at: 11_500, kind: 'history' }),
  'commands that outlived their worker': ({ survivors }) => survivors.push('run a on one'),
  'processes that ended by themselves': ({ crashes }) => crashes.push('two'),
  [LATE_TAKEOVERS]: ({ writes }) => Object.assign(writes[3], { at: 16_001 }),
};

const brokenChecks = (evidence) =>
  Object.entries(judge(evidence).breaches).flatMap(([check, cases]) => (cases.length > 0 ? [check] : []));

test('a sound record breaks no check', () => {
  expect(brokenChecks(soundEvidence())).toEqual([]);
  expect(judge(soundEvidence()).counts).toMatchObject({ 'safe steps repeated': 1, 'slowest takeover, ms': 10_000 });
});

test('a worker that is killed between its fetch and its claim makes a second takeover', () => {
  const evidence = soundEvidence();
  evidence.writes[3].at = 22_000;
  evidence.writes.splice(3, 0, { run: 'a', by: 'three', at: 11_000, kind: 'fetch' });
  evidence.faults.push({ kind: 'kill -9 of a worker', victim: 'three', at: 11_001 });
  expect(judge(evidence).counts).toMatchObject({ 'takeovers timed': 2, 'slowest takeover, ms': 10_999 });
});

test.each(Object.keys(judge(soundEvidence()).breaches))('a doctored record breaks only "%s"', (check) => {
  const evidence = soundEvidence();
  DOCTORED[check](evidence);
  expect(brokenChecks(evidence)).toEqual([check]);
});

test.each([
  ['before', 10, []],
  ['after', 1_010, ['finished steps repeated']],
])('a call that is made on waking, with its start committed %s the freeze', (_, committedAt, broken) => {
  const evidence = soundEvidence();
  Object.assign(evidence.faults[0], { kind: 'freeze past the lease', until: 13_000 });
  evidence.writes[1].at = committedAt;
  evidence.effects.push({ run: 'a', step: 'unsafe-a', receipt: 'late', at: 13_005 });
  expect(brokenChecks(evidence)).toEqual(broken);
});
