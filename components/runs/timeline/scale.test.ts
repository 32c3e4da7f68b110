import { expect, test } from 'vitest';
import { timeScale } from './scale';

const DAY = 86_400_000;

test('a short wait is drawn to scale', () => {
  const scale = timeScale({ from: 0, to: 4000 }, [{ from: 0, to: 10 }]);
  expect(scale.place(1000)).toBe(0.25);
  expect(scale.ticks).toEqual([0, 1000, 2000, 3000, 4000]);
});

test('a day between two seconds of work leaves the work most of the width', () => {
  const scale = timeScale({ from: 0, to: DAY + 1000 }, [
    { from: DAY, to: DAY + 1000 },
    { from: 0, to: 1000 },
  ]);
  expect(scale.gaps).toEqual([{ from: 1000, to: DAY }]);
  expect(scale.place(1000)).toBeGreaterThan(0.4);
  expect(scale.place(DAY)).toBeLessThan(0.6);
  expect(scale.place(DAY + 1000)).toBeCloseTo(1);
});

test('a run that has only waited gives the wait the whole width', () => {
  expect(timeScale({ from: 0, to: DAY }, []).place(DAY)).toBe(1);
});

test('a run that took no time still has a scale', () => {
  expect(timeScale({ from: 5, to: 5 }, []).place(5)).toBe(0);
});
