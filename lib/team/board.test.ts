import { expect, test } from 'vitest';
import { applyChange, blockersOf, boardOf, isOpen, tasksOf } from './board';
import { createTask, Refused, sendMessage, updateTask } from './requests';
import { wakingOf } from './waking';

const NAMES = ['lead', 'a', 'b', 'c'];

function team() {
  const changes = NAMES.map((member) => ({ type: 'joined', member, agent: member }));
  const board = boardOf(changes);
  function apply(change) {
    changes.push(JSON.parse(JSON.stringify(change)));
    applyChange(board, changes.at(-1));
  }
  return { board, changes, apply };
}

test('a task is claimed once, in its order, and completed for good', () => {
  const { board, apply } = team();
  const update = (by, id, changes) => () => apply(updateTask(board, by, id, changes));
  apply(createTask(board, 'lead', { subject: 'One' }));
  apply(createTask(board, 'lead', { subject: 'Two', blockedBy: ['#1'] }));
  expect(wakingOf(board, 'a')).toBeUndefined();
  expect(update('a', '1', { status: 'in_progress' })).toThrow('lead is still planning task 1');
  expect(update('lead', '2', { addBlocks: ['1'] })).toThrow('2 → 1 → 2');
  expect(update('lead', '1', { addBlockedBy: ['1'] })).toThrow('1 → 1');
  expect(() => sendMessage(board, 'a', 'x', 'Hi')).toThrow('The members are lead, a, b, c.');

  apply({ type: 'rested', member: 'lead', said: '' });
  apply(wakingOf(board, 'a'));
  expect(wakingOf(board, 'b')).toBeUndefined();
  expect(update('b', '1', { status: 'in_progress' })).toThrow('a has claimed task 1');
  expect(update('lead', '1', { owner: 'b' })).toThrow('a has claimed task 1');
  expect(update('b', '2', { status: 'in_progress' })).toThrow('Task 2 waits for task 1');
  update('a', '1', { status: 'completed' })();
  expect(update('a', '1', { status: 'pending' })).toThrow('final');
  expect(wakingOf(board, 'b')).toMatchObject({ claims: '2' });
});

test('whatever the members ask for, someone can always move, and the stored changes give the same board', () => {
  for (let seed = 1; seed <= 80; seed++) {
    let state = seed;
    function pick(choices) {
      state = (state * 48271) % 2147483647;
      return choices[state % choices.length];
    }
    const { board, changes, apply } = team();
    const id = () => pick(['1', '2', '3', '4', '5']);
    const wishes = [
      (by) => createTask(board, by, { subject: 'A task', owner: pick([undefined, undefined, ...NAMES]) }),
      (by) => updateTask(board, by, id(), { [pick(['addBlocks', 'addBlockedBy'])]: [id()] }),
      (by) => updateTask(board, by, id(), { status: pick(['pending', 'in_progress', 'completed', 'deleted']) }),
      (by) => updateTask(board, by, id(), { owner: pick(['', ...NAMES]) }),
      (by) => sendMessage(board, by, pick(['*', ...NAMES]), 'Hi'),
      (member) => ({ type: 'rested', member, said: '' }),
      (member) => ({ type: member === 'c' ? 'failed' : 'rested', member, said: '', reason: 'No.' }),
    ];
    for (let move = 0; move < 100; move++) {
      const able = NAMES.filter((name) => board.members.get(name).status === 'working' || wakingOf(board, name));
      expect(able.length, `seed ${seed}`).toBeGreaterThan(0);
      const name = pick(able);
      try {
        apply(wakingOf(board, name) ?? pick(wishes)(name));
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
      }
    }
    expect(boardOf(changes)).toEqual(board);
    const open = tasksOf(board).filter(isOpen);
    const started = open.filter(({ status }) => status === 'in_progress');
    expect(
      started.flatMap((task) => blockersOf(board, task)),
      `seed ${seed}`,
    ).toEqual([]);
    expect(new Set(started.map(({ owner }) => owner)).size).toBe(started.length);
    expect(open.length === 0 || open.some((task) => blockersOf(board, task).length === 0)).toBe(true);
  }
});
