import { matchesWildcard } from './rules';

/** A gitignore-style pattern, split into the folder that it starts from and its names. */
export interface PathPattern {
  /** `/x` starts from the project in Claude Code's rules. `./x`, `x/y` and a bare name start from the work folder. */
  base: 'root' | 'home' | 'project' | 'work';
  /** Each may hold `*`, `?` and `[a-z]`, or be `**` or, at the start, `..`. */
  names: string[];
  /** It starts with `!`. */
  isException: boolean;
}

const BASES = [
  ['//', 'root'],
  ['~/', 'home'],
  ['/', 'project'],
  ['./', 'work'],
] as const;

export function parsePattern(written: string): PathPattern {
  const isException = written.startsWith('!');
  const text = written.slice(isException ? 1 : 0).replace(/^(~|\.|\.\.)$/, '$1/');
  const [prefix, base] = BASES.find(([start]) => text.startsWith(start)) ?? ['', 'work'];
  const names = text
    .slice(prefix.length)
    .split('/')
    .filter((name) => name !== '' && name !== '.');
  const isAnywhere = prefix === '' && names.length === 1 && names[0] !== '..' && names[0] !== '**';
  return { base, names: isAnywhere ? ['**', ...names] : names, isException };
}

export function problemWithPattern(text: string): string | undefined {
  if (text.replace(/^!/, '').trim() === '') return 'It is empty. Write "." for the whole work folder.';
  if (text.includes('{{')) return 'It cannot be a template.';
  if (/^[^{]*\{[^,]*,.*\}/s.test(text)) return 'Braces are not expanded. Write one pattern for each alternative.';
  if (text.includes('\\')) return 'Put "/" between names, and a special character in brackets, as in [*].';
  const { names } = parsePattern(text);
  const isClimbingLate = names.some((name, index) => name === '..' && index > 0 && names[index - 1] !== '..');
  return isClimbingLate ? '".." can stand only at its start.' : undefined;
}

export const hasWildcard = (name: string): boolean => /[*?[]/.test(name);

/** Matches a sequence against one with stars, going back only to the last star: at worst the product of the lengths. */
function matchesSequence(
  pattern: string[],
  star: string,
  items: string[],
  fits: (part: string, item: string) => boolean,
) {
  let [at, lastStar, resumeAt] = [0, -1, 0];
  for (let index = 0; index < items.length; ) {
    const part = pattern[at];
    if (part === star) [lastStar, resumeAt] = [at++, index];
    else if (part !== undefined && fits(part, items[index] as string)) [at, index] = [at + 1, index + 1];
    else if (lastStar < 0) return false;
    else [at, index] = [lastStar + 1, ++resumeAt];
  }
  return pattern.slice(at).every((part) => part === star);
}

function fitsCharacter(part: string, character: string): boolean {
  if (part === '?' || part === character) return true;
  const [, negation, set] = /^\[([!^]?)(.+)\]$/su.exec(part) ?? [];
  if (set === undefined) return false;
  const isInSet = [...set.matchAll(/(.)(?:-(.))?/gsu)].some(
    ([, low = '', high = low]) => low <= character && character <= high,
  );
  return isInSet !== (negation !== '');
}

function matchesName(pattern: string, name: string): boolean {
  // A folder such as Next's [id] is also matched by its own name.
  if (pattern === name || !hasWildcard(pattern)) return pattern === name;
  if (!/[?[]/.test(pattern)) return matchesWildcard(pattern, name);
  return matchesSequence(pattern.match(/\[[^[\]]+\]|./gsu) ?? [], '*', [...name], fitsCharacter);
}

/** Whether a pattern names this path or a folder above it. Both start from the same folder. */
export function covers(pattern: string[], path: string[]): boolean {
  return matchesSequence([...pattern, '**'], '**', path, matchesName);
}

/** Whether a pattern could name something inside this folder. */
export function reachesInto(pattern: string[], folder: string[]): boolean {
  for (const [index, name] of folder.entries()) {
    const part = pattern[index];
    if (part === undefined || part === '**') return true;
    if (!matchesName(part, name)) return false;
  }
  return true;
}

/** Whether one list of patterns covers the plainest path that the other names. `src/` and `docs/` do not overlap. */
export function overlaps(first: string[], second: string[]): boolean {
  const place = (text: string): PathPattern => {
    const { base, names, isException } = parsePattern(text);
    return { base, names: [base === 'project' ? 'work' : base, ...names], isException };
  };
  const lists = [first.map(place), second.map(place)];
  const examples = lists
    .flat()
    .map(({ names }) => names.filter((name) => name !== '**').map((name) => name.replace(/[*?]/g, 'x')));
  const isIn = (list: PathPattern[], path: string[]) =>
    list.findLast(({ names }) => covers(names, path))?.isException === false;
  return examples.some((path) => lists.every((list) => isIn(list, path)));
}
