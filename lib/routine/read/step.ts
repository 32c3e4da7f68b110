import type { Report } from '@/lib/report';
import type { StepDraft } from '@/lib/routine/draft';
import { readBoolean } from '@/lib/routine/input-text';
import { CHECK_KEYS, HEAL_KEYS, STEP_KEYS } from '@/lib/routine/keys';
import { HEAL_MODES } from '@/lib/routine/model';
import { reportUnknown } from '@/lib/routine/unknown-name';
import type { YamlMap, YamlNode } from '@/lib/yaml/tree';
import { readElementKeys } from './elements';
import { readFields } from './fields';
import { checkName, readValue } from './values';

const DEFAULT_TIMEOUT_SECONDS = 30 * 60;

export function readStep(report: Report, map: YamlMap): StepDraft {
  const id = (map.entries.get('step') ?? map.entries.get('name'))?.value;
  report.step = id?.kind === 'scalar' ? id.text : undefined;
  const { values, entries } = readFields(report, map, STEP_KEYS, 'A step');
  if (values.step) checkName(report, values.step, "A step's id");
  const checks = values.check?.kind === 'list' ? values.check.items : values.check ? [values.check] : [];
  const step: StepDraft = {
    map,
    id: values.step,
    range: map.range,
    description: values.description?.text.trim(),
    agentName: values.agent,
    inputs: values.inputs,
    inputsEntry: entries.inputs,
    dependsOn: values.depends_on ?? [],
    outputs: values.outputs ?? [],
    condition: values.if,
    checks: checks.flatMap((node) => readCheck(report, node)),
    timeoutSeconds: values.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    cacheSeconds: values.cache,
    idempotent: values.idempotent,
    secretFields: values.secret ?? [],
    healAllow: [],
    ...(values.heal && readHeal(report, values.heal)),
    continueOnError: values.continue_on_error ?? false,
    always: values.always ?? false,
    alwaysEntry: entries.always,
    ...readElementKeys(report, { values, entries }),
  };
  report.step = undefined;
  return step;
}

function readCheck(report: Report, node: YamlNode): StepDraft['checks'] {
  if (node.kind !== 'map') {
    const condition = readValue(report, node, 'condition', 'A check');
    return condition ? [{ kind: 'condition', node: condition }] : [];
  }
  const before = report.errorCount;
  const { values } = readFields(report, node, CHECK_KEYS, 'A check');
  const checks = (['file', 'command'] as const).flatMap((kind) => (values[kind] ? [{ kind, node: values[kind] }] : []));
  if (checks.length === 0 && report.errorCount === before) {
    report.error('missing-key', node.range, 'A check needs "file" or "command", or is a condition on "output".');
  }
  return checks;
}

function readHeal(report: Report, node: YamlNode): Partial<Pick<StepDraft, 'heal' | 'healAllow' | 'repairerName'>> {
  if (node.kind !== 'map') {
    const heals = node.kind === 'scalar' ? readBoolean(node.text) : undefined;
    if (heals === undefined) {
      report.error('invalid-value', node.range, '"heal" needs false, or settings such as { max_attempts: 5 }.');
    }
    return { heal: heals && {} };
  }
  const { mode, max_attempts: maxAttempts, allow = [], repair } = readFields(report, node, HEAL_KEYS, '"heal"').values;
  const known = HEAL_MODES.find((each) => each === mode?.text);
  if (mode && !known) {
    const name = { word: mode.text, range: mode.range, candidates: [...HEAL_MODES] };
    reportUnknown(report, 'invalid-value', `There is no heal mode "${mode.text}".`, name);
  }
  const heal = {
    ...(known && { mode: known }),
    ...(maxAttempts !== undefined && { maxAttempts }),
    ...(allow.length > 0 && { allow: allow.map(({ text }) => text) }),
    ...(repair && { repair: repair.text }),
  };
  return { heal, healAllow: allow, repairerName: repair };
}
