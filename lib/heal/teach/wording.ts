import { escapeRegex } from '@/lib/text';
import { withoutSecrets } from './secrets';

/** A condition on text, in the language of rules. */
export type Wording = { contains: string } | { regex: string };

/** Stands for what was taken out. No error text holds it, since control characters go first. */
const GAP = '\0';
const MAX_LINE = 1_000;
const MAX_LENGTH = 160;
const MIN_LETTERS = 6;

const VARYING = [
  /\b[a-z][a-z\d+]*:\/\/[^\s"'<>]+/gi,
  /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g,
  // The folders of an absolute path, but not its file.
  /(?<![\w.])(?:~|[A-Z]:)?(?:[/\\][\w.@~-]+)+(?=[/\\])/g,
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?=\d|[A-Z][a-z]{2} +\d)/g,
  /\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?= +\d)/g,
];
const WORD = /[A-Za-z\d_](?:[\w.:+-]*[A-Za-z\d_])?/g;
const BEFORE_A_CODE = /\b(?:code|errno|error|sqlstate|status|http)[\s:=[("']{1,4}$/i;

/** What stays the same in a line of an error. `known` are values that may differ in the next run, such as its inputs. */
export function wordingOf(line: string, known: string[]): Wording | undefined {
  let text = withoutSecrets(line.replace(/(?!\t)\p{Cc}/gu, ' '), GAP).slice(0, MAX_LINE);
  for (const pattern of VARYING) text = text.replace(pattern, GAP);
  for (const value of known) text = text.replace(new RegExp(`(?<!\\w)${escapeRegex(value)}(?!\\w)`, 'g'), GAP);
  text = text.replace(WORD, (word, at: number, whole: string) =>
    /\d/.test(word) && !isCode(word, whole.slice(0, at), whole[at + word.length]) ? GAP : word,
  );

  // Signs between two gaps, as in a date, say nothing.
  const parts = text.slice(0, MAX_LENGTH).toWellFormed().split(GAP);
  const literals = parts.filter((part) => /[\p{L}\d]/u.test(part));
  const letters = literals.join('').match(/\p{L}/gu) ?? [];
  if (letters.length < MIN_LETTERS || !literals.some((part) => part.trim().length >= 4)) return undefined;
  const trimmed = literals.map((part, index) => {
    const start = index === 0 ? part.replace(/^[\s\]):,|-]+/, '') : part;
    return index === literals.length - 1 ? start.replace(/[\s[(:,=]+$/, '') : start;
  });
  const [only] = trimmed;
  return only && trimmed.length === 1 ? { contains: only } : { regex: trimmed.map(escapeRegex).join('.*') };
}

/** `E1042` or `ORA-00942:` names the error, where `ORD-1042` in the middle of a sentence names a thing. */
function isCode(word: string, before: string, after: string | undefined): boolean {
  if (BEFORE_A_CODE.test(before) && /^(?:[A-Z]{1,6}[-_]?)?\d{1,5}$/.test(word)) return true;
  return after === ':' && before.trim() === '' && /^[A-Z]{1,6}-?\d{2,5}$/.test(word);
}
