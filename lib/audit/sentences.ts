import { clip } from '@/lib/words';
import { DEFAULT_ENVIRONMENT } from '../environments';
import { isJsonObject, type Json, ownValue, textOf } from '../json';
import { shortCommit } from '../run/standing';
import type { AuditEntry } from './entry';
import { WORDINGS } from './wordings';

const MAX_VALUE_LENGTH = 200;

/** A piece of a sentence. One with a `kind` names something, and the page sets it off or links it. */
export interface Words {
  text: string;
  kind?: string;
}

type Told = Pick<AuditEntry, 'actor' | 'action' | 'subject' | 'detail'>;

function wordsFor(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(wordsFor).join(', ');
  if (isJsonObject(value) && 'to' in value)
    return `from ${wordsFor(value.from) || 'none'} to ${wordsFor(value.to) || 'none'}`;
  return textOf(value ?? '');
}

/** An entry in plain words. An action with no wording, such as one of an older version, is still readable. */
export function sentenceOf({ actor, action, subject, detail }: Told): Words[] {
  const [thing = '', verb = ''] = action.split('.');
  const known = ownValue(WORDINGS, action) ?? `${verb.replaceAll('_', ' ')} the ${thing} {subject}`;
  const wording = typeof known === 'string' ? known : known(detail);
  function fill(piece: string, index: number): Words {
    if (index % 2 === 0) return { text: piece };
    const [key = '', kind = key === 'subject' ? thing : key] = piece.split(':');
    const value = key === 'subject' ? subject : (ownValue(detail, key) ?? '');
    const text = key === 'environment' && thing === 'run' && value === DEFAULT_ENVIRONMENT ? '' : wordsFor(value);
    if (key === 'commit') return { kind, text: shortCommit(text) };
    return { kind, text: clip(text, MAX_VALUE_LENGTH) };
  }
  const clauses = wording.split(/\[(.*?)\]/).flatMap((clause, index) => {
    const words = clause.split(/\{(.*?)\}/).map(fill);
    const isOptional = index % 2 === 1;
    return isOptional && words.some(({ kind, text }) => kind && !text) ? [] : words;
  });
  return [{ text: actor, kind: 'actor' }, { text: ' ' }, ...clauses, { text: '.' }].filter(({ text }) => text);
}
