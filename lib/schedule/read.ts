import type { Range } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { checkValue } from '@/lib/routine/contract';
import type { JsonSchema } from '@/lib/routine/model';
import { type Fields, readFields } from '@/lib/routine/read/fields';
import { quoteFix, readValue } from '@/lib/routine/read/values';
import { nearest } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, stringsIn, toJson, type YamlEntry, type YamlMap, type YamlScalar } from '@/lib/yaml/tree';
import { faultOfCron, isNamedZone, tidyCron } from './cron';
import { CATCH_UPS, OVERLAPS, SCHEDULE_DEFAULTS, SCHEDULE_KEYS, type Schedule } from './schedule';

type Declared = Map<string, JsonSchema>;

/** `declared` is the routine's inputs, when they could be read. Gives nothing where the timing has a fault. */
export function readSchedule(report: Report, entry: YamlEntry | undefined, declared?: Declared): Schedule | undefined {
  if (!entry || isNull(entry.value)) return undefined;
  const { key, value } = entry;
  if (value.kind === 'list') {
    const message =
      'A routine has one schedule: cron text, or a map with "cron". A field can list times: "0 9,17 * * *".';
    report.error('invalid-value', value.range, message);
    return undefined;
  }
  const { values, entries }: Fields<typeof SCHEDULE_KEYS> =
    value.kind === 'map'
      ? readFields(report, value, SCHEDULE_KEYS, '"schedule"')
      : { values: { cron: readValue(report, value, 'text', '"schedule"') }, entries: {} };

  const cron = values.cron && readCron(report, values.cron);
  const timezone = values.timezone ? readZone(report, values.timezone) : SCHEDULE_DEFAULTS.timezone;
  const overlap = values.overlap ? readChoice(report, 'overlap', values.overlap, OVERLAPS) : SCHEDULE_DEFAULTS.overlap;
  const catchUp =
    (values.catch_up && readChoice(report, 'catch_up', values.catch_up, CATCH_UPS)) ?? SCHEDULE_DEFAULTS.catchUp;
  if (values.catch_up && catchUp === 'all' && overlap === 'skip') {
    const message =
      'The first missed tick would make the others skip. Add "overlap: allow", and "concurrency: 1" to the routine to run them in turn.';
    report.error('invalid-value', values.catch_up.range, message);
  }
  const hasUnreadInputs = !values.inputs && entries.inputs && !isNull(entries.inputs.value);
  if (declared && !hasUnreadInputs) checkInputs(report, values.inputs, declared, (entries.inputs?.key ?? key).range);

  const inputs = values.inputs ? (toJson(values.inputs) as JsonObject) : {};
  return cron && timezone && overlap ? { cron, timezone, overlap, catchUp, inputs } : undefined;
}

function readCron(report: Report, { text, range }: YamlScalar): string | undefined {
  const cron = tidyCron(text);
  const fault = hasTemplate(cron) ? 'Cron text cannot be a template.' : faultOfCron(cron);
  if (fault) report.error('invalid-schedule', range, fault);
  return fault ? undefined : cron;
}

function readZone(report: Report, { text, range }: YamlScalar): string | undefined {
  // Intl reads some abbreviations in ways that surprise: BST is Bangladesh, and EST has no summer time.
  const isAbbreviation = /^(?!utc|gmt)[a-z]{3}$/i.test(text);
  if (!isAbbreviation && isNamedZone(text)) return text;
  const zones = Intl.supportedValuesOf('timeZone');
  const city = `/${text.replaceAll(' ', '_').split('/').at(-1)?.toLowerCase()}`;
  const meant = zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? nearest(text, zones);
  const advice = meant ? `Did you mean "${meant}"?` : 'Name a region and a city, such as America/New_York, or UTC.';
  const fix = meant ? { title: `Change to "${meant}"`, edits: [{ ...range, text: meant }] } : undefined;
  report.error('invalid-schedule', range, `"${text}" is not the name of a time zone. ${advice}`, fix);
  return undefined;
}

function readChoice<Choice extends string>(
  report: Report,
  key: string,
  { text, range }: YamlScalar,
  candidates: readonly Choice[],
): Choice | undefined {
  const choice = candidates.find((candidate) => candidate === text);
  if (!choice)
    reportUnknown(report, 'invalid-value', `"${key}" cannot be "${text}".`, { word: text, range, candidates });
  return choice;
}

function checkInputs(report: Report, map: YamlMap | undefined, declared: Declared, head: Range): void {
  const given = new Set(map?.entries.keys());
  for (const [name, { key, value }] of map?.entries ?? []) {
    const schema = declared.get(name);
    const template = stringsIn(value).find(({ text }) => hasTemplate(text));
    if (!schema) {
      const unknown = {
        word: name,
        range: key.range,
        candidates: [...declared.keys()].filter((other) => !given.has(other)),
      };
      given.add(reportUnknown(report, 'unknown-input', `This routine has no input "${name}".`, unknown) ?? name);
    } else if (template) {
      const message =
        "A schedule's inputs are plain values. A step reads the tick's time as {{ trigger.scheduled_at }}.";
      report.error('invalid-value', template.range, message);
    } else if (!isNull(value) || schema.default !== null) {
      const checked = checkValue(schema, toJson(value), name);
      const fix = schema.type === 'string' ? quoteFix(value) : undefined;
      if (!checked.ok) report.error('type-mismatch', value.range, checked.problems[0]?.message ?? '', fix);
    }
  }
  const missing = [...declared].flatMap(([name, schema]) =>
    schema.default === undefined && !given.has(name) ? `"${name}"` : [],
  );
  if (missing.length === 0) return;
  const [noun, them] = missing.length === 1 ? ['input', 'it'] : ['inputs', 'each'];
  const message = `Nobody is there to give a scheduled run the ${noun} ${missing.join(', ')}. Give ${them} a default, or a value in "schedule: { cron: …, inputs: { … } }".`;
  report.error('missing-input', head, message);
}
