import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Finding } from '@/lib/finding';
import { TOP } from '@/lib/finding';
import { checkSections, summarize } from '@/lib/heal/article';
import { readRuleParts } from '@/lib/heal/rules/check';
import { checkErrorType } from '@/lib/heal/rules/error-type';
import { ENTRY_KEYS } from '@/lib/heal/rules/keys';
import { patternOf } from '@/lib/heal/rules/pattern';
import { familyOf, leavesOf, type Rule } from '@/lib/heal/rules/rule';
import { Report } from '@/lib/report';
import { splitFrontMatter } from '@/lib/routine/check-agent-file';
import type { KeyTable } from '@/lib/routine/keys';
import { readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import type { Failure } from '@/lib/run/failure';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull, type YamlNode } from '@/lib/yaml/tree';

// Reads catalog/ for the build and the tests. The built command holds only the result.

const FOLDER = join(import.meta.dirname, 'catalog');

const EXAMPLE_KEYS = {
  origin: { type: 'text', required: true, description: 'The tool and version that printed it, or a public address.' },
  text: { type: 'text', required: true, description: 'The message, as it was printed.' },
  status: { type: 'count', description: 'The HTTP status that came with it.' },
  exit_code: { type: 'count', description: 'The exit code that came with it.' },
  code: { type: 'text', description: 'The system code that came with it.' },
} as const satisfies KeyTable;

/** What a diagnosis needs of an entry. */
export type CompiledEntry = Omit<Rule, 'match'> & Partial<Pick<Rule, 'match'>> & { rootCause?: string };

export interface Article {
  markdown: string;
  /** The rule as it is written, in YAML. */
  rule: string;
}

export interface Entry {
  file: string;
  compiled: CompiledEntry;
  article: Article;
  examples: { origin: string; failure: Failure }[];
  nearMisses: string[];
  findings: Finding[];
}

export function readEntries(): Entry[] {
  return readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .sort()
    .map((file) => readEntry(file, readFileSync(join(FOLDER, file), 'utf8')));
}

function readEntry(file: string, text: string): Entry {
  const report = new Report(text);
  const errorType = basename(file, '.md');
  const { keys, body } = splitFrontMatter(text) ?? { keys: TOP, body: text.trim() };
  const root = parseYaml(report, keys);
  const map = root && !isNull(root) ? readValue(report, root, 'map', 'The front matter') : undefined;
  const fields = map && readFields(report, map, ENTRY_KEYS, 'An entry');
  const values = fields?.values ?? {};
  const { title, rootCause } = summarize(body);
  const parts = readRuleParts(report, values);
  const examples = (values.examples?.items ?? []).flatMap((node) => readExample(report, node));

  const fault = (message: string, range = TOP): void => report.error('invalid-value', range, message);
  checkErrorType(report, { text: errorType, range: TOP });
  checkSections(report, body, 'error');
  if (!title) fault('An article starts with a "# " title.');
  if (parts.match && examples.length === 0) fault('A rule needs an example.');
  if (values.overrides && (parts.fixes || !['resource', 'security'].includes(familyOf(errorType)))) {
    fault('"overrides" is for resource.* and security.*, which have no fixes.');
  }
  for (const leaf of parts.match ? leavesOf(parts.match) : []) {
    if (('regex' in leaf || 'contains' in leaf) && !patternOf(leaf).literals) {
      fault(
        `Each alternative needs a literal of four or more characters: ${JSON.stringify(leaf)}`,
        values.match?.range,
      );
    }
  }

  const { examples: _, near_misses: __, ...shipped } = fields?.entries ?? {};
  const rule = Object.values(shipped).map(({ key, value }) => text.slice(key.range.start, value.range.end).trimEnd());
  return {
    file,
    compiled: { errorType, ...parts, ...(values.overrides && { overrides: true }), rootCause },
    article: { markdown: body, rule: rule.join('\n') },
    examples,
    nearMisses: (values.near_misses ?? []).map((miss) => miss.text),
    findings: report.findings,
  };
}

function readExample(report: Report, node: YamlNode): Entry['examples'] {
  const map = readValue(report, node, 'map', 'An example');
  const { origin, text, status, exit_code, code } = map
    ? readFields(report, map, EXAMPLE_KEYS, 'An example').values
    : {};
  if (!origin || !text) return [];
  const failure = { message: '', text: text.text, status, exitCode: exit_code, code: code?.text };
  return [{ origin: origin.text, failure }];
}
