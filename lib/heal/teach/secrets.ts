import type { Range } from '@/lib/finding';
import { SECRET_FORMS } from '@/lib/routine/rules/written-secrets';

// A rule is a file that people share. So, unlike the checker, this errs on the side of taking text for a secret.

const SECRET_NAME = /authorization|cookie|credential|passw(?:or)?d|passphrase|secret|token(?!s)|(?:^|api|[-_])key$/i;

const SECRETS = [
  /«secret[^»]*»/g,
  ...SECRET_FORMS.map(([, pattern]) => pattern),
  /(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{6,}/g,
  /(?<=:\/\/)[^\s/@]{1,500}(?=@)/g,
  /(?<=(?:passw(?:or)?d|passphrase|secret|token|key|signature|sig)(?:["']? ?[=:] ?| (?=["'])))(?:"[^"]*"|'[^']*'|[^\s&,;]+)/gi,
  /(?<=--(?:password|token|secret|api-key) )\S+/g,
  /(?<=\s(?:-u|--user) )(?=\S+:)\S+/g,
];
const LONG_WORD = /[\w+=-]{20,}/g;

export function withoutSecrets(text: string, replacement: string): string {
  const known = SECRETS.reduce((rest, pattern) => rest.replace(pattern, replacement), text);
  return known.replace(LONG_WORD, (word) => (looksRandom(word) ? replacement : word));
}

/** Where `withoutSecrets` finds them. They may overlap. */
export function secretRanges(text: string): Range[] {
  const words = [...text.matchAll(LONG_WORD)].filter(([word]) => looksRandom(word));
  const matches = [...SECRETS.flatMap((pattern) => [...text.matchAll(pattern)]), ...words];
  return matches.map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

export function holdsSecret(text: string): boolean {
  return withoutSecrets(text, '') !== text;
}

/** Whether a header, variable or field of this name usually holds one. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Names, however long, seldom change between digits, small letters and capitals. */
function looksRandom(word: string): boolean {
  const changes = word.match(/\d[a-z]|[a-z]\d|[a-z][A-Z]|[A-Z]\d|\d[A-Z]/g) ?? [];
  return changes.length > word.length / 7;
}
