import { readArtifact } from '@/lib/artifacts/read';
import { readHooks } from '@/lib/hooks/read';
import { LIMITS } from '@/lib/limits';
import type { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import { ROUTINE_KEYS } from '@/lib/routine/keys';
import type { JsonSchema } from '@/lib/routine/model';
import { readSchedule } from '@/lib/schedule/read';
import { hasTemplate } from '@/lib/template/syntax';
import { readTriggers } from '@/lib/triggers/read';
import { formatNumber } from '@/lib/words';
import { LABEL, LABEL_RULE } from '@/lib/workers/labels';
import type { YamlScalar } from '@/lib/yaml/tree';
import { isNull, type YamlList, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { readAgent } from './agent';
import { readConstraints } from './constraints';
import { readEnvironmentName } from './environments';
import { readFields } from './fields';
import { readConcurrency, readWorkspace } from './isolation';
import { readOutputs } from './outputs';
import { readSchema } from './schema';
import { readStep } from './step';
import { checkName, readValue } from './values';

export const NO_STEPS = 'A routine needs at least one step.';

export function readRoutine(report: Report, root: YamlNode, file: string): RoutineDraft | undefined {
  if (root.kind !== 'map') {
    const state = isNull(root) ? 'This file is empty.' : 'This is not a routine.';
    report.error('missing-key', root.range, `${state} A routine has "workflow:" and, under it, a list of steps.`);
    return undefined;
  }
  const { values, entries } = readFields(report, root, ROUTINE_KEYS, 'A routine');
  const isUnread = (key: 'inputs' | 'agents' | 'artifacts'): boolean =>
    !values[key] && !!entries[key] && !isNull(entries[key].value);
  const excess = values.workflow?.items[LIMITS.steps];
  if (excess) {
    const message = `This step passes the limit of ${formatNumber(LIMITS.steps)} steps. Split the routine.`;
    report.error('limit', excess.range, message);
    return undefined;
  }
  if (values.workflow?.items.length === 0) {
    report.error('invalid-value', values.workflow.range, NO_STEPS);
  }
  const agents = mapsIn(report, values.agents, 'An agent').flatMap((map) => readAgent(report, map, file) ?? []);
  const inputs = isUnread('inputs') ? undefined : readInputs(report, values.inputs);
  const artifacts = mapsIn(report, values.artifacts, 'An artifact').map((map) => readArtifact(report, map));
  return {
    map: root,
    name: values.name,
    description: values.description?.text.trim(),
    inputs,
    schedule: readSchedule(report, entries.schedule, inputs),
    triggers: readTriggers(report, values.triggers),
    constraints: readConstraints(report, values.constraints),
    agents,
    hasAllAgents: !isUnread('agents') && agents.length === (values.agents?.items.length ?? 0),
    steps: mapsIn(report, values.workflow, 'A step').map((map) => readStep(report, map)),
    ...readOutputs(report, entries.outputs),
    calledRoutines: new Set(),
    concurrency: readConcurrency(report, values.concurrency),
    environment: values.environment && readEnvironmentName(report, values.environment),
    workspace: readWorkspace(report, values.workspace),
    runsOn: readLabels(report, values.runs_on),
    hooks: values.hooks && readHooks(values.hooks, report, { strict: true }),
    artifacts,
    hasAllArtifacts:
      !isUnread('artifacts') && artifacts.filter(({ name }) => name).length === (values.artifacts?.items.length ?? 0),
  };
}

function readLabels(report: Report, labels: YamlScalar[] = []): string[] {
  for (const { text, range } of labels) {
    if (LABEL.test(text)) continue;
    report.error('invalid-value', range, hasTemplate(text) ? '"runs_on" cannot be a template.' : LABEL_RULE);
  }
  return [...new Set(labels.map(({ text }) => text))];
}

function mapsIn(report: Report, list: YamlList | undefined, subject: string): YamlMap[] {
  return (list?.items ?? []).flatMap((item) => readValue(report, item, 'map', subject) ?? []);
}

function readInputs(report: Report, map: YamlMap | undefined): Map<string, JsonSchema> {
  const inputs = new Map<string, JsonSchema>();
  for (const [name, { key, value }] of map?.entries ?? []) {
    checkName(report, key, "An input's name");
    if (value.kind === 'scalar' && typeof value.value === 'boolean') {
      const message = `This needs a JSON Schema, such as { type: boolean, default: ${value.value} }.`;
      report.error('invalid-schema', value.range, message);
    }
    inputs.set(name, isNull(value) ? {} : readSchema(report, value));
  }
  return inputs;
}
