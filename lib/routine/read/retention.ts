import type { Report } from '@/lib/report';
import type { Retention } from '@/lib/retention';
import { RETENTION_KEYS } from '@/lib/routine/keys';
import type { YamlNode } from '@/lib/yaml/tree';
import { readFields } from './fields';

export function readRetention(report: Report, node: YamlNode): Retention {
  if (node.kind !== 'map') return { runs: readDays(report, node) };
  const { values } = readFields(report, node, RETENTION_KEYS, '"retention"');
  const [runs, logs] = [values.runs, values.logs].map((value) => value && readDays(report, value));
  if (!values.runs && !values.logs)
    report.error('missing-key', node.range, '"retention" needs "runs", "logs" or both.');
  if (values.logs && runs && logs && logs > runs) {
    report.error(
      'invalid-value',
      values.logs.range,
      'A log goes with its run, so "logs" cannot be longer than "runs".',
    );
  }
  return { runs, logs };
}

/** Stricter than other durations, where `30` is seconds and `1m` a minute. */
function readDays(report: Report, node: YamlNode): number | undefined {
  const days = node.kind === 'scalar' ? /^([1-9]\d{0,3}) ?d$/.exec(node.text)?.[1] : undefined;
  if (days) return Number(days);
  const message =
    '"retention" needs whole days from 1d to 9999d, such as 30d for a month. Leave it out to keep everything.';
  report.error('invalid-value', node.range, message);
  return undefined;
}
