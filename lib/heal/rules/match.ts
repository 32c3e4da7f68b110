import { isJsonObject, type Json, type JsonObject, textOf, tryParseJson } from '@/lib/json';
import { MEGABYTE } from '@/lib/limits';
import type { Failure } from '@/lib/run/failure';
import { valuesAt } from './json-path';
import { patternOf } from './pattern';
import type { Condition, Rule } from './rule';
import { type Effort, MOST_STEPS, quoteAround, Search } from './search';

const MOST_EVIDENCE = 6;
const LONGEST_JSON = 4 * MEGABYTE;

export interface Match {
  evidence: string[];
  fields: JsonObject;
  /** The offset of the last line that it rests on, or -1. */
  position: number;
}

/** A failure as conditions read it. Leaving a part out asks whether a rule depends on it. */
export interface Subject extends Pick<Failure, 'status' | 'exitCode' | 'code'> {
  search?: Search;
  json?: () => Json | undefined;
}

export function subjectOf(failure: Failure, rules: readonly Rule[]): Subject {
  const { status, exitCode, code } = failure;
  const output = failure.text || failure.message;
  let parsed: { json?: Json } | undefined;
  const json = (): Json | undefined => {
    parsed ??= { json: failure.json ?? jsonIn(output) };
    return parsed.json;
  };
  return { status, exitCode, code, search: new Search(output, rules), json };
}

/** The whole output as JSON, or else its last line. */
export function jsonIn(output: string): Json | undefined {
  const whole = output.trim();
  const end = whole.slice(-LONGEST_JSON - 1);
  for (const text of [whole, end.slice(end.lastIndexOf('\n') + 1)]) {
    if (text.length > LONGEST_JSON || !/^[[{]/.test(text)) continue;
    // Many a log line starts with a bracket.
    const json = tryParseJson(text);
    if (json !== undefined) return json;
  }
  return undefined;
}

/** Tries one rule by itself, whatever other rules would say. */
export function matchRule(rule: Rule, failure: Failure): Match | undefined {
  return matchSubject(rule, subjectOf(failure, listOf(rule)));
}

const lists = new WeakMap<Rule, Rule[]>();

/** The same list each time, since its index is kept by it. */
function listOf(rule: Rule): Rule[] {
  const list = lists.get(rule) ?? [rule];
  lists.set(rule, list);
  return list;
}

export function matchSubject(rule: Rule, subject: Subject, effort: Effort = 'project'): Match | undefined {
  const match = evaluate(rule.match, subject, effort);
  if (!match) return undefined;
  const { evidence, fields } = merge([match, ...(rule.evidence ?? []).map((item) => evaluate(item, subject, effort))]);
  const taken = Object.entries(rule.fields ?? {}).flatMap(([name, path]) =>
    select(subject, path, 1).map((value) => [
      name,
      typeof value === 'object' && value ? quoteAround(textOf(value)) : value,
    ]),
  );
  return {
    evidence: [...new Set(evidence)].slice(0, MOST_EVIDENCE),
    fields: { ...fields, ...Object.fromEntries(taken) },
    position: match.position,
  };
}

function evaluate(condition: Condition, subject: Subject, effort: Effort): Match | undefined {
  if ('all' in condition) {
    const matches: Match[] = [];
    for (const part of condition.all) {
      const match = evaluate(part, subject, effort);
      if (!match) return undefined;
      matches.push(match);
    }
    return merge(matches);
  }
  if ('any' in condition) {
    const matches = condition.any.map((part) => evaluate(part, subject, effort));
    return matches.some(Boolean) ? merge(matches) : undefined;
  }
  if ('not' in condition) return evaluate(condition.not, subject, effort) ? undefined : merge([]);
  if ('status' in condition) return among(condition.status, subject.status, 'HTTP status');
  if ('exitCode' in condition) return among(condition.exitCode, subject.exitCode, 'Exit code');
  if ('code' in condition) return among(condition.code, subject.code, 'Error code');
  if ('jsonPath' in condition) return evaluateJson(condition, subject);
  const printed = subject.search?.find(condition, effort);
  return printed && { evidence: [printed.quote], fields: printed.fields, position: printed.position };
}

function among<Value>(wanted: Value[], value: Value | undefined, label: string): Match | undefined {
  if (value === undefined || !wanted.includes(value)) return undefined;
  return { evidence: [`${label} ${value}`], fields: {}, position: -1 };
}

function evaluateJson(
  { jsonPath, equals, test }: Extract<Condition, { jsonPath: string }>,
  subject: Subject,
): Match | undefined {
  const pattern = test && patternOf(test);
  let characters = MOST_STEPS / (pattern?.weight() ?? 1);
  for (const value of select(subject, jsonPath)) {
    if (equals === undefined ? value === null : !isSame(value, equals)) continue;
    const text = textOf(value).slice(0, characters);
    const sighting = pattern ? pattern.find(text) : { index: 0, fields: {} };
    if (sighting) {
      return {
        evidence: [`${jsonPath} is ${quoteAround(text, sighting.index)}`],
        fields: sighting.fields,
        position: -1,
      };
    }
    characters -= text.length;
    if (characters < 1) break;
  }
  return undefined;
}

function select(subject: Subject, path: string, most?: number): Json[] {
  const json = subject.json?.();
  return json === undefined ? [] : valuesAt(json, path).slice(0, most);
}

/** Services are loose about `999` and `"999"`, so those are the same. */
function isSame(value: Json, wanted: Json): boolean {
  return !isJsonObject(value) && !Array.isArray(value) && String(value) === String(wanted);
}

function merge(matches: (Match | undefined)[]): Match {
  const held = matches.filter((match) => match !== undefined).sort((a, b) => a.position - b.position);
  return {
    evidence: held.flatMap(({ evidence }) => evidence),
    fields: Object.fromEntries(held.flatMap(({ fields }) => Object.entries(fields))),
    position: held.at(-1)?.position ?? -1,
  };
}
