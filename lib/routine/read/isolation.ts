import type { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import { CONCURRENCY_KEYS, faultOfRef, WORKSPACE_KEYS } from '@/lib/routine/isolation';
import { hasTemplate } from '@/lib/template/syntax';
import type { YamlNode } from '@/lib/yaml/tree';
import { readFields } from './fields';
import { readValue } from './values';

export function readConcurrency(report: Report, node: YamlNode | undefined): RoutineDraft['concurrency'] {
  if (!node) return undefined;
  const fields = node.kind === 'map' ? readFields(report, node, CONCURRENCY_KEYS, '"concurrency"') : undefined;
  const limit = fields ? fields.values.limit : readValue(report, node, 'count', '"concurrency"');
  if (limit === 0) {
    const { range } = fields?.entries.limit?.value ?? node;
    report.error('invalid-value', range, 'With a limit of 0 no run could start. For no limit, remove "concurrency".');
  }
  return { limit: limit ?? 1, key: fields?.values.key, cancelPrevious: fields?.values.cancel_previous ?? false };
}

export function readWorkspace(report: Report, node: YamlNode | undefined): RoutineDraft['workspace'] {
  if (!node) return undefined;
  if (node.kind !== 'map') {
    report.error('invalid-value', node.range, '"workspace" needs a "ref", as in "workspace: { ref: HEAD }".');
    return undefined;
  }
  const { ref } = readFields(report, node, WORKSPACE_KEYS, '"workspace"').values;
  const fault = ref && !hasTemplate(ref.text) && faultOfRef(ref.text);
  if (fault) report.error('invalid-value', ref.range, fault);
  return ref && { ref };
}
