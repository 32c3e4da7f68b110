import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { replay } from '@/lib/run/reducer';
import { workBars } from './rows';

test('the time that a tool call waits for a person is drawn as waiting', () => {
  const { routine } = checkRoutine('workflow: [{ step: a, agent: set }]', { file: 'r.yaml', agents: new Map() });
  const ask = { type: 'review.opened', review: { kind: 'tool', pause: { type: 'tool' } }, parks: true };
  const events = [
    { at: 0, type: 'call.started', inputs: {} },
    { at: 10, ...ask },
    { at: 50, type: 'pause.answered', answer: { action: 'approve' } },
    { at: 60, ...ask },
  ].map((event) => ({ ...event, step: 'a' }));
  const step = replay(routine, events).steps.get('a');
  expect(workBars(step, step.attempts[0]).map(({ from, to, waiting }) => [from, to, waiting])).toEqual([
    [0, 10, false],
    [10, 50, true],
    [50, 60, false],
    [60, undefined, true],
  ]);
});
