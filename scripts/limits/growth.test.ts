import { expect, it } from 'vitest';
import { growthFaults } from './growth';
import { PARSERS } from './parsers';
import { IS_HEAVY } from './testing/served';

it.runIf(IS_HEAVY).each(Object.keys(PARSERS))('reads a long or deep %s in linear time', { timeout: 0 }, (name) => {
  expect([...growthFaults([name])]).toEqual([]);
});
