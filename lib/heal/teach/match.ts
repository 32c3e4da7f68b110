import type { Json, JsonObject } from '@/lib/json';
import { valueAt } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';
import { linesBackwards, plainBytes, withoutPrefix } from '../rules/lines';
import { jsonIn } from '../rules/match';
import { holdsSecret } from './secrets';
import { wordingOf } from './wording';

export interface DraftMatch {
  match: JsonObject;
  /** The words that name the error, from which its type is made. Absent if only a number told it apart. */
  subject?: string;
  /** It holds for many errors, so the person should look at what else it matches. */
  isBroad: boolean;
}

const HOLDERS = [[], ['error'], ['errors', 0], ['Error'], ['error', 'errors', 0]];
const CODE_KEYS = ['code', 'error_code', 'errorCode', 'errcode', 'Code', '__type', 'reason', 'type', 'error'];
const MESSAGE_KEYS = ['message', 'msg', 'errmsg', 'Message', 'detail', 'error_description', 'error', 'title'];
const SAYS_NOTHING = /^(?:0|-?1|error|fail(?:ed|ure)?|unknown|about:blank)$/i;

const NAMES_AN_ERROR = /error|fatal|panic|exception|错误|异常/i;
const IS_LABELLED = /(?:error|fatal|panic|exception)\]?(?::| code )|ERR! code /i;
const SOUNDS_WRONG =
  /fail|cannot|can't|could not|unable|denied|refused|invalid|not found|no such|missing|too (?:many|large|long)|exceed|locked|busy|expired|unavailable|timed out|失败|无法|超/i;
const IS_NOISE =
  /^\s*(?:at |File "|Traceback|warn|hint:|note:)| at \S+ \(|complete log|report this|potentially fixable|exit(?:ed with)? (?:code|status)|\*\*\* \[|^Node\.js v/i;
const MAX_LINES = 200;

/** A code is surer than words, and words than a status or an exit code alone. */
export function draftMatch(failure: Failure, evidence: string[], known: string[]): DraftMatch | undefined {
  const { status, code, exitCode } = failure;
  const body = failure.json ?? jsonIn(failure.text ?? '') ?? null;
  const found = byCode(body, status) ?? byMessage(body, known) ?? byLine(failure, evidence, known);
  const signal: JsonObject | undefined = status !== undefined ? { status } : code !== undefined ? { code } : undefined;
  if (found) return { ...found, match: signal ? { all: [signal, found.match] } : found.match, isBroad: false };
  const match = signal ?? (exitCode === undefined ? undefined : { exit_code: exitCode });
  return match && { match, isBroad: true };
}

type Found = Omit<DraftMatch, 'isBroad'>;

function* fieldsOf(body: Json, keys: string[]): Generator<[path: string, value: Json]> {
  for (const key of keys) {
    for (const holder of HOLDERS) {
      const path = [...holder, key];
      const value = valueAt(body, path.map(String));
      const written = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`)).join('');
      if (value !== undefined) yield [`$${written}`, value];
    }
  }
}

function byCode(body: Json, status: number | undefined): Found | undefined {
  for (const [path, value] of fieldsOf(body, CODE_KEYS)) {
    if (typeof value !== 'string' && typeof value !== 'number') continue;
    const text = String(value);
    const isCode = /^[\w.#:-]{1,64}$/.test(text) && !/\d{9}/.test(text) && !holdsSecret(text);
    if (!isCode || text === String(status) || SAYS_NOTHING.test(text)) continue;
    const message = [...fieldsOf(body, MESSAGE_KEYS)].find(([, words]) => typeof words === 'string')?.[1];
    const wording = wordingOf(String(message ?? ''), []);
    const subject = /[a-z]{3}/i.test(text) ? text : wording && wordsOf(wording);
    return { match: { json_path: path, equals: value }, subject: subject ?? `code ${text}` };
  }
  return undefined;
}

function byMessage(body: Json, known: string[]): Found | undefined {
  for (const [path, value] of fieldsOf(body, MESSAGE_KEYS)) {
    const wording = typeof value === 'string' ? wordingOf(value.split('\n')[0] ?? '', known) : undefined;
    if (wording) return { match: { json_path: path, ...wording }, subject: wordsOf(wording) };
  }
  return undefined;
}

/** Of the lines that sound most like an error, the last. The message is our own wording, so it serves only for lack of text. */
function byLine({ text, message, status, exitCode }: Failure, evidence: string[], known: string[]): Found | undefined {
  const source = text?.trim() || (status === undefined && exitCode === undefined ? message : '');
  const lines = [...linesBackwards(plainBytes(source))].slice(0, MAX_LINES).map((line) => withoutPrefix(line.text));
  for (const line of lines.toSorted((a, b) => weightOf(b, evidence) - weightOf(a, evidence))) {
    const wording = wordingOf(line, known);
    if (wording) return { match: wording, subject: wordsOf(wording) };
  }
  return undefined;
}

function weightOf(line: string, evidence: string[]): number {
  const signs = [NAMES_AN_ERROR, IS_LABELLED, SOUNDS_WRONG];
  if (evidence.includes(line.trim())) return signs.length + 1;
  return IS_NOISE.test(line) ? -1 : signs.filter((sign) => sign.test(line)).length;
}

function wordsOf(wording: Record<string, string>): string {
  return Object.values(wording).join(' ');
}
