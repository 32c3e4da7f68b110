import type { Report } from '@/lib/report';
import { readValue } from '@/lib/routine/read/values';
import { didYouMean, nearest } from '@/lib/routine/suggest';
import { isNull, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { problemWithPattern } from './patterns';
import {
  isAboutKnownTool,
  type PermissionRules,
  parseRule,
  READING_TOOLS,
  RULE_SUBJECTS,
  WRITING_TOOLS,
} from './rules';

export interface Strictness {
  /** For Routinely's own files, where what would have no effect is an error. Claude Code's files get a warning. */
  strict?: boolean;
}

type Severity = 'error' | 'warning';

const LISTS = ['allow', 'ask', 'deny'] as const;

/** Reads `permissions`, of an agent or of `.claude/settings.json`. A faulty rule is reported and left out. */
export function readPermissions(
  node: YamlNode | undefined,
  report: Report,
  { strict }: Strictness = {},
): PermissionRules {
  const rules: PermissionRules = { allow: [], ask: [], deny: [] };
  const map = node && !isNull(node) ? readValue(report, node, 'map', '"permissions"') : undefined;
  const severity = strict ? 'error' : 'warning';
  for (const [word, { key, value }] of map?.entries ?? []) {
    const list = LISTS.find((name) => name === word);
    if (!list) {
      const advice = didYouMean(word, LISTS) || ' Only allow, ask and deny are read.';
      report[severity]('unsupported', key.range, `"permissions.${word}" is not supported.${advice}`);
    } else if (!isNull(value)) {
      const items = readValue(report, value, 'texts', `"${word}"`) ?? [];
      // Without a ban that cannot be read, an agent could do more than was meant.
      const ifMalformed = list === 'allow' ? severity : 'error';
      rules[list] = items.filter((item) => isSound(report, item, ifMalformed, severity)).map(({ text }) => text.trim());
    }
  }
  return rules;
}

function isSound(report: Report, { text, range }: YamlScalar, ifMalformed: Severity, severity: Severity): boolean {
  const rule = parseRule(text);
  if ('problem' in rule) {
    report[ifMalformed]('invalid-value', range, `"${text}" is not a rule. ${rule.problem}`);
    return false;
  }
  const path = [...READING_TOOLS, ...WRITING_TOOLS].includes(rule.tool) ? rule.specifier : undefined;
  const problem = path?.startsWith('!')
    ? 'A rule cannot make an exception to another.'
    : path && problemWithPattern(path);
  if (problem) report[severity]('invalid-value', range, `"${text}" does not match what it seems to. ${problem}`);
  if (isAboutKnownTool(rule)) return true;
  const meant = nearest(rule.tool, RULE_SUBJECTS);
  const message = `"${text}" has no effect, as there is no tool "${rule.tool}".`;
  if (meant) report[severity]('invalid-value', range, `${message} Did you mean "${meant}"?`);
  else report.warning('unsupported', range, message);
  return true;
}

/** Reads `allowed_paths` or `write_paths`. */
export function readPaths(items: YamlScalar[] | undefined, report: Report): string[] | undefined {
  for (const { text, range } of items ?? []) {
    const problem = problemWithPattern(text);
    if (problem) report.error('invalid-value', range, `"${text}" is not a path pattern. ${problem}`);
  }
  return items?.map(({ text }) => text);
}
