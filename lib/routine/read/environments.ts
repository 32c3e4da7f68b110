import { ENVIRONMENTS, type EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { type CONSTRAINT_KEYS, ENVIRONMENT_KEYS } from '@/lib/routine/keys';
import type { Constraints, EnvironmentSettings, ProjectSettings } from '@/lib/routine/model';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { isNull, type YamlMap, type YamlScalar } from '@/lib/yaml/tree';
import { readConfig } from './config';
import { readConstraints } from './constraints';
import { readFields } from './fields';
import { readValue } from './values';

const FIELD_OF = {
  max_cost: 'maxCostUsd',
  max_tokens: 'maxTokens',
  timeout: 'timeoutSeconds',
  max_heal_attempts: 'maxHealAttempts',
  heal_timeout: 'healTimeoutSeconds',
  forbidden_actions: 'forbiddenActions',
} satisfies Record<keyof typeof CONSTRAINT_KEYS, keyof Constraints>;

export function readEnvironmentName(report: Report, { text, range }: YamlScalar): EnvironmentName | undefined {
  const found = ENVIRONMENTS.find((name) => name === text);
  if (found) return found;
  const meant = text.length >= 3 ? ENVIRONMENTS.find((name) => name.startsWith(text)) : undefined;
  const name = { word: text, range, candidates: ENVIRONMENTS, meant };
  reportUnknown(report, 'invalid-value', `There is no environment "${text}".`, name);
  return undefined;
}

/** `environments` of routinely.yaml. `shared` is its `config`. */
export function readEnvironments(report: Report, map: YamlMap, shared: JsonObject): ProjectSettings['environments'] {
  const environments: Partial<Record<EnvironmentName, EnvironmentSettings>> = {};
  const ownKeys: YamlScalar[] = [];
  for (const { key, value } of map.entries.values()) {
    const name = readEnvironmentName(report, key);
    const fields = name && !isNull(value) && readValue(report, value, 'map', `"${name}"`);
    if (!fields) continue;
    const { config, constraints } = readFields(report, fields, ENVIRONMENT_KEYS, 'An environment').values;
    environments[name] = {
      config: config && readConfig(report, config),
      constraints: constraints && readOverrides(report, constraints),
    };
    for (const entry of config?.entries.values() ?? []) ownKeys.push(entry.key);
  }
  for (const { text, range } of ownKeys.filter(({ text }) => !Object.hasOwn(shared, text))) {
    const lacking = ENVIRONMENTS.filter((name) => !Object.hasOwn(environments[name]?.config ?? {}, text));
    if (lacking.length === 0) continue;
    const message = `"${text}" has no value in ${lacking.join(' and ')}, where a step that reads it fails. Give it one under the project's "config".`;
    report.warning('missing-key', range, message);
  }
  return environments;
}

/** Only what is written: a default must not take the place of a routine's own limit. */
function readOverrides(report: Report, map: YamlMap): Partial<Constraints> {
  const all = readConstraints(report, map);
  const limits = Object.entries(FIELD_OF).flatMap(([key, field]) =>
    map.entries.has(key) ? [[field, all[field]]] : [],
  );
  const values = Object.entries(all.values).filter(([key]) => map.entries.has(key));
  return { ...Object.fromEntries(limits), values: Object.fromEntries(values) };
}
