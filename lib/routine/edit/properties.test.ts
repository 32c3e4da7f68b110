import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Json } from '@/lib/json';
import { gesturesFor } from './testing/gestures';
import { checkEveryEdit, checkGesture } from './testing/properties';
import { type Roll, randomRoutine, TEXTS } from './testing/random-routine';

const anyText = fc.oneof(
  fc.constantFrom(...TEXTS),
  fc.string({ unit: fc.constantFrom(...' \n\t:#-"\'\\,[]{}|>?!%a1é') }),
  fc.string({ unit: 'grapheme', maxLength: 5 }),
);
const anyKey = anyText.filter((key) => !/[{}]/.test(key));
const { value: anyValue } = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: anyText, weight: 4 },
    fc.constantFrom(0, -3, 1.5, 1e-7, true, false, null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(anyKey, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

// For a longer search: EDIT_RUNS=20000 EDIT_SEED=7 npx vitest run lib/routine/edit/properties --testTimeout 0
test('random edits of random routines mean what was intended, touch nothing else, and can be taken back', () => {
  const kinds = new Set<string>();
  const property = fc.property(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), anyValue, (numbers, value) => {
    const roll: Roll = (count) => numbers.next().value % count;
    let text = randomRoutine(roll);
    for (let edits = 0; edits < 3; edits++) {
      const gestures = gesturesFor(text, [value]);
      // Each kind is as likely as the others, though most gestures set a field.
      const types = [...new Set(gestures.map(({ intent }) => intent.type)), 'set', 'set', 'remove'];
      const type = types[roll(types.length)];
      const ofType = gestures.filter(({ intent }) => intent.type === type);
      const gesture = ofType[roll(ofType.length)];
      if (!gesture) continue;
      kinds.add(gesture.intent.type);
      text = checkGesture(text, gesture);
    }
  });
  fc.assert(property, { seed: Number(process.env.EDIT_SEED ?? 1), numRuns: Number(process.env.EDIT_RUNS ?? 120) });
  expect(kinds.size).toBe(15);
});

// A file takes seconds, so these are chosen for their different keys. scripts/check-edits.ts takes any others.
const ENTRIES = ['repair-tests', 'on-pull-request', 'research', 'docs-team'];
const FILES = [
  ...['self-healing', 'inventory'].map((name) => `examples/routines/${name}.yaml`),
  ...ENTRIES.map((name) => `library/${name}/routines/${name}.yaml`),
  'lib/routine/edit/testing/untidy.txt',
];

test.each(FILES)('every edit of %s is sound, also with CRLF and a BOM', (file) => {
  const { count, failures } = checkEveryEdit(readFileSync(file, 'utf8'));
  expect(failures.slice(0, 1)).toEqual([]);
  expect(count).toBeGreaterThan(100);
});
