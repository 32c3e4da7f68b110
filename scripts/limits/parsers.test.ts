import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damaged, fuzzSettings } from './damage';
import { PARSERS, readOrRefuse } from './parsers';

it.each(Object.keys(PARSERS))('reads or refuses any damaged %s', { timeout: process.env.FUZZ ? 0 : 60_000 }, (name) => {
  const parser = PARSERS[name];
  for (const sample of parser.samples) readOrRefuse(parser, sample);
  fc.assert(
    fc.property(damaged(parser.samples), (text) => readOrRefuse(parser, text)),
    fuzzSettings(60),
  );
});

it.each([
  ['any YAML', `a: ${'b: '.repeat(20_000)}`],
  ['template', '{% for each in inputs.in inputs.list %}{% endfor %}'],
  // These two would take minutes if time grew with the square of the length.
  ['path pattern', '{'.repeat(1_000_000)],
  ['path pattern', `{${','.repeat(1_000_000)}`],
])('reads or refuses a %s that once broke it (%#)', (name, text) => {
  expect(() => readOrRefuse(PARSERS[name], text)).not.toThrow();
});
