import { ownValue } from '@/lib/json';
import type { RoutineDraft, StepDraft } from '@/lib/routine/draft';
import { findMisfit } from '@/lib/routine/misfit';
import { headOf } from '@/lib/routine/read/fields';
import { checkConditions } from '@/lib/routine/rules/conditions';
import { checkReferences } from '@/lib/routine/rules/references';
import type { RuleContext, StepRule } from '@/lib/routine/rules/rule';
import { shapeOfNode } from '@/lib/routine/scope-shape';
import { type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { locate, sitesIn } from '@/lib/routine/sites';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlNode } from '@/lib/yaml/tree';
import { objectionToEventName } from './event';
import { describeLoop, loopThrough, type Wiring } from './loops';
import type { TriggerDraft } from './read';
import { triggerShape } from './shape';
import { objectionToWaitInput, objectionToWays } from './wait';

const literalOf = (node: YamlNode | undefined): string | undefined =>
  node?.kind === 'scalar' && typeof node.value !== 'boolean' && !isNull(node) && !hasTemplate(node.text)
    ? node.text
    : undefined;

const calls = ({ agent }: StepDraft, name: string): boolean => agent?.kind === 'built-in' && agent.name === name;

export function checkTriggers(name: string, routine: RoutineDraft, context: RuleContext): void {
  if (routine.triggers.length === 0) return;
  const { report, scopes } = context;
  const alone = new Map([[name, wiringOf(routine)]]);
  for (const trigger of routine.triggers) {
    const base = scopes.at('trigger');
    const scope = { ...base, fields: new Map(base.fields).set('trigger', triggerShape(trigger.source?.type)) };
    checkTemplates(trigger, scope, context);
    checkMapping(trigger, routine, scope, context);
    const loop = trigger.source && loopThrough(name, trigger.source, alone);
    if (loop && trigger.name) report.warning('trigger-loop', trigger.name.range, describeLoop(loop));
  }
}

export function wiringOf({ triggers, steps }: RoutineDraft): Wiring {
  const emitters = steps.filter((step) => calls(step, 'emit'));
  return {
    triggers: triggers.flatMap(({ source }) => source ?? []),
    emits: emitters.flatMap(({ inputs }) => literalOf(inputs?.entries.get('event')?.value) ?? []),
    calls: [...new Set(steps.flatMap(({ agentName }) => agentName?.text ?? []))],
  };
}

function checkTemplates({ condition, inputs }: TriggerDraft, scope: Shape, context: RuleContext): void {
  const { report } = context;
  const sites = [
    ...sitesIn(report, condition, 'condition', 'trigger'),
    ...sitesIn(report, inputs, 'template', 'trigger'),
  ];
  for (const site of sites) {
    const strangers = site.template.references.filter(({ segments }) => !scope.fields?.has(String(segments[0].key)));
    for (const { segments } of strangers) {
      const message =
        'A trigger is judged before its run exists, so it reads only "trigger", "config" and "constraints".';
      report.error('unknown-name', locate(report, site, segments[0].range), message);
    }
    if (strangers.length > 0) continue;
    checkReferences(site, scope, context);
    checkConditions(site, scope, context);
  }
}

function checkMapping(trigger: TriggerDraft, routine: RoutineDraft, scope: Shape, { report }: RuleContext): void {
  const declared = routine.inputs;
  if (!declared || !trigger.source) return;
  const given = new Set<string>();
  for (const [word, { key, value }] of trigger.inputs?.entries ?? []) {
    const schema = declared.get(word);
    if (!schema) {
      const name = { word, range: key.range, candidates: declared.keys(), otherwise: 'Declare it under "inputs".' };
      given.add(reportUnknown(report, 'unknown-field', `The routine has no input "${word}".`, name) ?? word);
      continue;
    }
    given.add(word);
    const shape = shapeOfNode(value, scope);
    // Text is read by the input's schema, and a number serves as text.
    const converts = shape.types?.some((type) => ['string', 'integer', 'number'].includes(type));
    const wanted = shapeOfSchema(schema);
    const literal = literalOf(value);
    const misfit =
      literal !== undefined && wanted.choices?.every((choice) => String(choice) !== literal)
        ? `"${word}" must be one of ${wanted.choices.join(', ')}.`
        : !converts && findMisfit(shape, wanted, word, 'this');
    if (misfit) report.error('type-mismatch', value.range, misfit);
  }
  const missing = [...declared].filter(
    ([name, schema]) => !given.has(name) && ownValue(schema, 'default') === undefined,
  );
  if (missing.length === 0) return;
  const names = missing.map(([name]) => `"${name}"`).join(', ');
  const message = `This trigger gives no value for ${names}. Add it to the trigger's "inputs", or give the input a default.`;
  report.error('missing-input', headOf(trigger.map), message);
}

export const checkWaitAndEmit: StepRule = (step, { report }) => {
  const { inputs, inputsEntry, agentName } = step;
  if (calls(step, 'emit')) {
    const event = inputs?.entries.get('event')?.value;
    const name = literalOf(event);
    const objection = name === undefined ? undefined : objectionToEventName(name);
    if (event && objection) report.error('invalid-name', event.range, objection);
  }
  if (!calls(step, 'wait') || !agentName || (inputsEntry && !inputs && !isNull(inputsEntry.value))) return;
  const given = [...(inputs?.entries ?? [])].filter(([, { value }]) => !isNull(value));
  const ways = objectionToWays(given.map(([name]) => name));
  if (ways) {
    const range = inputs?.entries.get(ways.input ?? '')?.key.range ?? agentName.range;
    report.error(ways.input ? 'invalid-value' : 'missing-input', range, ways.message);
  }
  for (const [name, { value }] of given) {
    const literal = literalOf(value);
    const objection = literal === undefined ? undefined : objectionToWaitInput(name, literal);
    if (objection) report.error('invalid-value', value.range, objection);
  }
  const timeout = step.map.entries.get('timeout') ?? inputs?.entries.get('timeout_seconds');
  if (timeout) {
    const message = 'Waiting counts toward no time-out. To limit the wait for an event, give the input "expires".';
    report.warning('invalid-value', timeout.key.range, message);
  }
};
