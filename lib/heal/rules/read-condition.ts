import { RE2JS, RE2JSSyntaxException } from 're2js';
import type { Report } from '@/lib/report';
import { readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { isNull, toJson, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { parseJsonPath } from './json-path';
import { CONDITION_KEYS } from './keys';
import type { Condition, TextTest } from './rule';

const LONGEST_REGEX = 2_000;
const LARGEST_PROGRAM = 2_000;
/** Without the lookbehind, many line ends in mid-text take quadratic time. */
const LAST_LINE_ENDS = /(?<!\n)\n+$/;

export const itemsOf = (node: YamlNode): YamlNode[] => (node.kind === 'list' ? node.items : [node]);

/** Several keys in one map must all hold. The result is of use only if no error was reported. */
export function readCondition(report: Report, node: YamlNode): Condition {
  const map = readValue(report, node, 'map', 'A condition, such as { contains: Rate limit },');
  if (!map) return { any: [] };
  const errorsBefore = report.errorCount;
  const { values, entries } = readFields(report, map, CONDITION_KEYS, 'A condition');
  for (const [key, { value }] of Object.entries(entries)) {
    const isEmpty = value.kind === 'list' ? value.items.length === 0 : isNull(value) || toJson(value) === '';
    // A key that takes any value has its own finding when it has none.
    const isReported = isNull(value) && CONDITION_KEYS[key as keyof typeof CONDITION_KEYS].type === 'any';
    if (isEmpty && !isReported && key !== 'equals')
      report.error('invalid-value', value.range, `"${key}" is empty. Fill it in, or remove it.`);
  }
  const tests: TextTest[] = [];
  if (values.regex) tests.push({ regex: readRegex(report, values.regex) });
  if (values.contains) tests.push({ contains: readNeedles(report, values.contains, !values.json_path) });

  const parts: Condition[] = [];
  if (values.status) parts.push({ status: readNumbers(report, values.status, 'status', 100, 599) });
  if (values.exit_code) parts.push({ exitCode: readNumbers(report, values.exit_code, 'exit_code', 0, 255) });
  if (values.code) parts.push({ code: readTexts(report, values.code, 'code').map(({ text }) => text) });
  if (values.json_path) {
    const jsonPath = readJsonPath(report, values.json_path);
    const equals = values.equals && readValue(report, values.equals, 'text', '"equals"')?.value;
    const base = equals === undefined ? { jsonPath } : { jsonPath, equals };
    parts.push(...(tests.length > 0 ? tests.map((test) => ({ ...base, test })) : [base]));
  } else {
    parts.push(...tests);
    if (entries.equals) {
      report.error('missing-key', entries.equals.key.range, '"equals" needs a "json_path". For text, use "contains".');
    }
  }
  if (values.all) parts.push({ all: values.all.items.map((item) => readCondition(report, item)) });
  if (values.any) parts.push({ any: values.any.items.map((item) => readCondition(report, item)) });
  if (values.not) parts.push({ not: { any: itemsOf(values.not).map((item) => readCondition(report, item)) } });
  if (parts.length === 0 && report.errorCount === errorsBefore) {
    report.error('missing-key', map.range, 'This condition is empty. Give it "contains", "regex" or "status".');
  }
  return parts.length === 1 && parts[0] ? parts[0] : { all: parts };
}

export function readJsonPath(report: Report, { text, range }: YamlScalar): string {
  if (parseJsonPath(text)) return text;
  const meant = `$.${text.replace(/^\$?\.?/, '')}`;
  const advice = parseJsonPath(meant)
    ? `Did you mean "${meant}"?`
    : "Write $, then any of .name, ['name'], [0] and [*].";
  report.error('invalid-value', range, `"${text}" is not a JSON path that a rule can follow. ${advice}`);
  return text;
}

function readTexts(report: Report, node: YamlNode, key: string): YamlScalar[] {
  return itemsOf(node).flatMap((item) => readValue(report, item, 'text', `"${key}"`) ?? []);
}

function readNeedles(report: Report, node: YamlNode, isOnLines: boolean): string[] {
  return readTexts(report, node, 'contains').map(({ text, range }) => {
    const needle = text.replace(LAST_LINE_ENDS, '');
    if (needle.trim() === '')
      report.error('invalid-value', range, 'This text is blank, so nearly any failure holds it.');
    else if (isOnLines && needle.includes('\n')) {
      report.error('invalid-value', range, '"contains" is tried on each line. Join several lines with "all".');
    }
    return needle;
  });
}

function readNumbers(report: Report, node: YamlNode, key: string, least: number, most: number): number[] {
  return itemsOf(node).flatMap((item) => {
    const number = readValue(report, item, 'count', `"${key}"`);
    if (number !== undefined && (number < least || number > most)) {
      report.error('invalid-value', item.range, `"${key}" needs a number from ${least} to ${most}.`);
    }
    return number ?? [];
  });
}

function readRegex(report: Report, { text, range }: YamlScalar): string {
  const source = text.replace(LAST_LINE_ENDS, '');
  const problem = regexProblem(source);
  if (problem) report.error('invalid-value', range, problem);
  return source;
}

function regexProblem(source: string): string | undefined {
  const tooLarge = 'This regex is too large to run quickly. Split it with "any", or write + for a counted repeat.';
  if (source.length > LONGEST_REGEX) return tooLarge;
  if (source.includes('\b')) return 'In double quotes, YAML reads \\b as a backspace. Put the regex in single quotes.';
  try {
    return RE2JS.compile(source).programSize() > LARGEST_PROGRAM ? tooLarge : undefined;
  } catch (error) {
    if (/\(\?<?[=!]/.test(source)) return 'A regex here has no lookahead or lookbehind. Use "all" and "not" instead.';
    if (/(?<!\\)\\[1-9k]/.test(source)) return 'A regex here has no backreference. Write the text out again.';
    if (!(error instanceof RE2JSSyntaxException)) return tooLarge;
    return `This regex is not valid: ${error.getDescription()}. For plain text, use "contains".`;
  }
}
