import type { Json } from '@/lib/json';
import { type Family, stepsOf } from './recording';

/** Whether stored data has a reference in the place of a secret. */
export function holdsSecret(value: Json | undefined): boolean {
  return value !== undefined && JSON.stringify(value).includes('«secret:');
}

/** Made-up secrets have other encodings than the real ones had, so only a reference's name can be compared. */
export function withPlainReferences(value: Json): Json {
  const text = JSON.stringify(value);
  return text.includes('«secret')
    ? JSON.parse(text.replace(/«secret(?:\\\\)*:([^»#:"\\]*)[^»"\\]*»/g, '«secret:$1»'))
    : value;
}

/** The optional secrets of which the run shows no trace. A run records no list of those that it had. */
export function secretsNotSeen(family: Family): string[] {
  const { optionalSecrets = [] } = family.get('')?.routine ?? {};
  if (optionalSecrets.length === 0) return [];
  const seen = JSON.stringify(
    [...stepsOf(family).values()].map(({ attempts }) => attempts.map(({ inputs }) => inputs)),
  );
  return optionalSecrets.filter((name) => !seen.includes(`«secret:${name}`));
}
