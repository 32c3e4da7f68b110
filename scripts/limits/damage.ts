import fc from 'fast-check';

/** `FUZZ=20000` raises the number of cases for each parser, and `FUZZ=20000:7` picks the seed too. */
export function fuzzSettings(usualCases: number): { numRuns: number; seed: number } {
  const [cases, seed = '1'] = process.env.FUZZ?.split(':') ?? [usualCases];
  return { numRuns: Number(cases), seed: Number(seed) };
}

/** What means something to one parser or another. */
const TOKENS = [
  ...' \t\n\r\0"\'`\\/*?!#$%&()[]{}<>|;:,.-=@~a1\u2028\ufeff\ud83d',
  ...[
    '{{',
    '}}',
    '{%',
    '%}',
    '{{ a }}',
    '$(',
    '${',
    '$((',
    '<<',
    '<!--',
    '```',
    '---\n',
    '- ',
    ': ',
    '\n  ',
    '**/',
    'a ',
    'a.',
  ],
  ...[
    '&a ',
    '*a',
    '<<: ',
    '!!',
    '? ',
    '\x1b[',
    '<b>',
    '<ul><li>',
    '{% if a %}',
    ' | a',
    ' or a',
    '__proto__',
    'constructor',
    'null',
    '1e999',
  ],
];

const place = fc.noBias(fc.nat(100_000));

function damage(text: string, [kind, from, length, token]: [number, number, number, string]): string {
  const start = from % (text.length + 1);
  const [before, cut, after] = [text.slice(0, start), text.slice(start, start + length), text.slice(start + length)];
  const word = /[\w$-]+/;
  return [
    before + token + cut + after,
    before + after,
    before + token + after,
    before + cut + cut + after,
    before + (cut + after).replace(word, () => token),
    before + (cut + after).replace(/: .*/, () => `: ${token}`),
    before + after + cut,
    before,
  ][kind] as string;
}

/** Mostly a valid text with a few faults, which gets further into a parser than noise does. */
export function damaged(samples: string[]): fc.Arbitrary<string> {
  const token = fc.noBias(fc.constantFrom(...TOKENS, '[]', '{}', '[[]]', '-1', '""', 'true'));
  const faults = fc.array(fc.tuple(fc.noBias(fc.nat(7)), place, fc.nat(30), token), { maxLength: 4 });
  const nearlyValid = fc.tuple(fc.constantFrom(...samples), faults).map(([text, all]) => all.reduce(damage, text));
  return fc.oneof({ arbitrary: nearlyValid, weight: 8 }, fc.string({ unit: token }), fc.string({ unit: 'binary' }));
}

/** A text with a part that can be repeated, to see how the time to read it grows. */
export interface Pump {
  before: string;
  part: string;
  after: string;
}

export function pumps(samples: string[]): fc.Arbitrary<Pump> {
  const tokens = fc.array(fc.noBias(fc.constantFrom(...TOKENS)), { maxLength: 2 });
  const parts = fc.tuple(fc.constantFrom(...samples), place, fc.integer({ min: 1, max: 20 }), tokens, fc.boolean());
  return fc.noBias(parts).map(([text, from, length, chosen, isCut]) => {
    const start = from % text.length;
    const part = chosen.join('') || text.slice(start, start + length);
    return { before: text.slice(0, start), part, after: isCut ? '!' : text.slice(start) };
  });
}

export const pumped = ({ before, part, after }: Pump, length: number): string =>
  before + part.repeat(Math.ceil(length / part.length)) + after;
