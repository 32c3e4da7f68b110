import { LIMITS } from '@/lib/limits';
import type { Report } from '@/lib/report';
import type { StepDraft } from '@/lib/routine/draft';
import { REPEAT_KEYS, type STEP_KEYS } from '@/lib/routine/keys';
import { formatNumber } from '@/lib/words';
import type { YamlEntry, YamlMap } from '@/lib/yaml/tree';
import { type Fields, readFields } from './fields';

const DEFAULT_MAX_PARALLEL = 8;

/** A step's `for_each`, `max_parallel` and `repeat`. One with a fault is still there, so that its names are known. */
export function readElementKeys(
  report: Report,
  { values, entries }: Fields<typeof STEP_KEYS>,
): Pick<StepDraft, 'forEach' | 'repeat'> {
  if (entries.max_parallel && !entries.for_each) {
    report.error(
      'invalid-value',
      entries.max_parallel.key.range,
      '"max_parallel" needs "for_each". Add it, or remove this.',
    );
  }
  checkCount(report, entries.max_parallel, values.max_parallel);
  return {
    forEach: entries.for_each && { list: values.for_each, maxParallel: values.max_parallel ?? DEFAULT_MAX_PARALLEL },
    repeat: entries.repeat && readRepeat(report, entries.repeat, values.repeat),
  };
}

function readRepeat(report: Report, entry: YamlEntry, map: YamlMap | undefined): StepDraft['repeat'] {
  if (!map) {
    if (entry.value.kind === 'scalar' && entry.value.value === null)
      report.error('missing-key', entry.key.range, '"repeat" needs "until" and "max".');
    return { max: 1 };
  }
  const { values, entries } = readFields(report, map, REPEAT_KEYS, '"repeat"');
  checkCount(report, entries.max, values.max);
  return { until: values.until, max: values.max ?? 1 };
}

function checkCount(report: Report, entry: YamlEntry | undefined, count: number | undefined): void {
  if (!entry || count === undefined || (count >= 1 && count <= LIMITS.elements)) return;
  const message = `"${entry.key.text}" needs a number from 1 to ${formatNumber(LIMITS.elements)}.`;
  report.error('invalid-value', entry.value.range, message);
}
