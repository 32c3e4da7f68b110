import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { MAX_AGENT_CONFIG_BYTES } from '@/lib/routine/config';
import { hasTemplate } from '@/lib/template/syntax';
import { stringsIn, toJson, type YamlMap } from '@/lib/yaml/tree';
import { headOf } from './fields';

export function readConfig(report: Report, map: YamlMap): JsonObject {
  for (const { text, range } of stringsIn(map)) {
    if (hasTemplate(text))
      report.warning('template', range, 'A value in "config" is passed on as it is, not rendered.');
  }
  return toJson(map) as JsonObject;
}

export function readAgentConfig(report: Report, map: YamlMap): JsonObject {
  const config = readConfig(report, map);
  if (new TextEncoder().encode(JSON.stringify(config)).length > MAX_AGENT_CONFIG_BYTES) {
    const limit = `${MAX_AGENT_CONFIG_BYTES / 1000} kB`;
    report.error('limit', headOf(map), `An agent's "config" may hold ${limit}. Give larger data as an input.`);
  }
  return config;
}
