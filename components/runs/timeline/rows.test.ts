import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { replay } from '@/lib/run/reducer';
import { listedElements } from '../elements/listed';
import { rowsOf, workBars } from './rows';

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

test('a large fan-out is folded down to its selected element, and lists its failures first', () => {
  const text = 'workflow: [{ step: a, agent: set, for_each: [1] }, { step: b, agent: set }]';
  const { routine } = checkRoutine(text, { file: 'r.yaml', agents: new Map() });
  const state = replay(routine, [
    { at: 0, type: 'step.expanded', step: 'a', count: 13, items: [] },
    { at: 1, type: 'step.ended', step: 'a[12]', status: 'failed' },
    { at: 1, type: 'step.ended', step: 'a[1]', status: 'succeeded' },
  ]);
  const keys = (opened, selected) => rowsOf(state, new Map(opened), selected).map(({ key }) => key);
  expect(keys([], 'b')).toEqual(['a', 'b']);
  expect(keys([], 'a[1]')).toEqual(['a', 'a[1]', 'b']);
  expect(keys([['a', true]], 'b')).toHaveLength(15);

  const ids = (status) => listedElements(state, state.steps.get('a'), status).map(({ definition }) => definition.id);
  expect(ids(undefined).slice(0, 3)).toEqual(['a[12]', 'a[0]', 'a[1]']);
  expect(ids('succeeded')).toEqual(['a[1]']);
});
