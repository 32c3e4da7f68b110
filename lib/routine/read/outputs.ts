import type { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import { BARE_OUTPUT } from '@/lib/routine/model';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlEntry } from '@/lib/yaml/tree';

export function readOutputs(report: Report, entry?: YamlEntry): Pick<RoutineDraft, 'outputs' | 'hasBareOutput'> {
  if (!entry || isNull(entry.value)) return {};
  const { value } = entry;
  if (value.kind === 'map') return { outputs: value };
  if (value.kind === 'scalar' && hasTemplate(value.text)) {
    return {
      outputs: { kind: 'map', range: value.range, entries: new Map([[BARE_OUTPUT, entry]]) },
      hasBareOutput: true,
    };
  }
  report.error('invalid-value', value.range, '"outputs" needs names with templates, or one template.');
  return {};
}
