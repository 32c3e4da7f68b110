import { expect, test } from 'vitest';
import { installed } from '../testing/installed';

test('it counts the words of each text', async () => {
  expect((await installed('fan-out').run()).outputs).toEqual({ counts: [5, 5, 7], total: 17 });
});
