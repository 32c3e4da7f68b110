import type { JsonObject } from '@/lib/json';
import type { Report } from '@/lib/report';
import { headOf, readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { toJson, type YamlList, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { objectionToEventName } from './event';
import {
  END_STATUSES,
  ROUTINE_END_KEYS,
  TRIGGER_KEYS,
  TRIGGER_TYPES,
  type Trigger,
  type TriggerSource,
  WEBHOOK_KEYS,
} from './trigger';

export interface TriggerDraft {
  map: YamlMap;
  /** Absent when it has a fault. */
  source?: TriggerSource;
  /** Where it names its secret, event or routine. */
  name?: YamlScalar;
  condition?: YamlScalar;
  inputs?: YamlMap;
}

type Source = Pick<TriggerDraft, 'source' | 'name'>;

export function readTriggers(report: Report, list: YamlList | undefined): TriggerDraft[] {
  return (list?.items ?? []).flatMap((item) => {
    const map = readValue(report, item, 'map', 'A trigger');
    return map ? readTrigger(report, map) : [];
  });
}

export function triggersOf(drafts: TriggerDraft[]): Trigger[] {
  return drafts.flatMap(({ source, condition, inputs }) =>
    source ? { ...source, if: condition?.text, inputs: inputs ? (toJson(inputs) as JsonObject) : {} } : [],
  );
}

function readTrigger(report: Report, map: YamlMap): TriggerDraft {
  const before = report.errorCount;
  const { values, entries } = readFields(report, map, TRIGGER_KEYS, 'A trigger');
  const draft = { map, condition: values.if, inputs: values.inputs };
  const [type, second] = TRIGGER_TYPES.filter((each) => entries[each]);
  if (second) {
    const message = `A trigger has only one of "${type}" and "${second}". Make each an item of "triggers".`;
    report.error('invalid-value', entries[second]?.key.range ?? map.range, message);
    return draft;
  }
  if (values.webhook) return { ...draft, ...readWebhook(report, values.webhook) };
  if (values.event) return { ...draft, ...readEvent(report, values.event) };
  if (values.routine) return { ...draft, ...readRoutineEnd(report, values.routine) };
  if (report.errorCount === before) {
    const message = type ? '"event" needs the name of an event.' : 'A trigger needs "webhook", "event" or "routine".';
    report.error('missing-key', headOf(map), message);
  }
  return draft;
}

function readWebhook(report: Report, node: YamlNode): Source {
  if (node.kind !== 'map') {
    report.error('invalid-value', node.range, '"webhook" needs { secret: NAME }, or {} to take only API tokens.');
    return {};
  }
  const { values, entries } = readFields(report, node, WEBHOOK_KEYS, '"webhook"');
  const { secret } = values;
  if (entries.secret && !/^[A-Za-z_]\w*$/.test(secret?.text ?? '')) {
    const message = '"secret" needs the name of a secret, such as GITHUB_HOOK: not its value, and not a template.';
    report.error('invalid-name', secret?.range ?? entries.secret.key.range, message);
    return {};
  }
  return { source: { type: 'webhook', secret: secret?.text }, name: secret };
}

function readEvent(report: Report, name: YamlScalar): Source {
  const objection = objectionToEventName(name.text);
  if (objection) report.error('invalid-name', name.range, objection);
  return objection ? {} : { source: { type: 'event', name: name.text }, name };
}

function readRoutineEnd(report: Report, node: YamlNode): Source {
  const { name, status } =
    node.kind === 'map'
      ? readFields(report, node, ROUTINE_END_KEYS, '"routine"').values
      : { name: readValue(report, node, 'text', '"routine"'), status: undefined };
  for (const { text: word, range } of status ?? []) {
    if (END_STATUSES.some((known) => known === word)) continue;
    reportUnknown(report, 'invalid-value', `A run cannot end as "${word}".`, { word, range, candidates: END_STATUSES });
  }
  const statuses = status?.length ? status.map(({ text }) => text) : ['succeeded'];
  return name ? { source: { type: 'routine', name: name.text, statuses }, name } : {};
}
