import { expect, test } from 'vitest';
import { writersBetween } from './changes';

/** Oldest first, as `text:author`. */
const history = (words) =>
  words
    .split(' ')
    .map((word, index) => ({ number: index + 1, hash: word.split(':')[0], author: word.split(':')[1] }))
    .reverse();

test.each([
  ['those since the live text', 'a:ann b:bob c:cat', 'c', ['cat', 'bob']],
  ['nobody who came later', 'a:ann b:bob c:cat', 'b', ['bob']],
  ['nobody whose work was taken back', 'a:ann b:bob a:ann c:cat', 'c', ['cat']],
  ['the first writer of a restored text', 'a:ann b:bob a:ann b:cat', 'b', ['cat', 'bob']],
  [
    'the first writer of a restored text that was then changed',
    'a:ann b:bob a:ann b:cat c:dan',
    'c',
    ['dan', 'cat', 'bob'],
  ],
])('the writers of a change are %s', (_, versions, asked, writers) => {
  expect(writersBetween(history(versions), 'a', asked)).toEqual(writers);
});
