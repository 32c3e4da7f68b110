import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { CONSTRAINT_KEYS } from '@/lib/routine/keys';
import type { Constraints } from '@/lib/routine/model';
import { toJson, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { readFields } from './fields';

const DEFAULTS = { maxCostUsd: 10, maxTokens: 5_000_000, maxHealAttempts: 3, healTimeoutSeconds: 15 * 60 };

export function readConstraints(report: Report, map: YamlMap | undefined): Constraints {
  const values = map ? readFields(report, map, CONSTRAINT_KEYS, '"constraints"', { allowsOwnKeys: true }).values : {};
  const maxCostUsd = (values.max_cost && readCost(report, values.max_cost)) ?? DEFAULTS.maxCostUsd;
  const maxHealAttempts = values.max_heal_attempts ?? DEFAULTS.maxHealAttempts;
  return {
    maxCostUsd,
    maxTokens: values.max_tokens ?? DEFAULTS.maxTokens,
    timeoutSeconds: values.timeout,
    maxHealAttempts,
    healTimeoutSeconds: values.heal_timeout ?? DEFAULTS.healTimeoutSeconds,
    forbiddenActions: values.forbidden_actions?.map(({ text }) => text) ?? [],
    values: { ...(map && (toJson(map) as JsonObject)), max_cost: maxCostUsd, max_heal_attempts: maxHealAttempts },
  };
}

function readCost(report: Report, node: YamlNode): number | undefined {
  if (node.kind === 'scalar' && typeof node.value === 'number' && node.value >= 0) return node.value;
  const amount = node.kind === 'scalar' ? /^\$? ?(\d{1,9}(?:\.\d+)?)$/.exec(node.text)?.[1] : undefined;
  if (amount === undefined) {
    report.error('invalid-value', node.range, '"max_cost" needs a number of US dollars, such as 2.50.');
    return undefined;
  }
  const fix = { title: `Change to ${amount}`, edits: [{ ...node.range, text: amount }] };
  report.warning(
    'cost-as-text',
    node.range,
    `"max_cost" is text, read as ${amount} US dollars. Write it as a number.`,
    fix,
  );
  return Number(amount);
}
