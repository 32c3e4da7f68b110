import { artifactsShape } from '@/lib/artifacts/shape';
import type { JsonObject } from '@/lib/json';
import { FILTER_TYPES } from '@/lib/template/filters';
import { parseTemplate } from '@/lib/template/parse';
import { SCOPE_WORDS } from '@/lib/template/scope';
import { type Expression, hasTemplate, type Segment, SyntaxProblem } from '@/lib/template/syntax';
import { EVENT_SHAPE, triggerShape } from '@/lib/triggers/shape';
import { toJson, type YamlNode } from '@/lib/yaml/tree';
import type { RoutineDraft, StepDraft } from './draft';
import { ENGINE_INPUTS } from './engine-inputs';
import type { StepNode } from './graph';
import { UNKNOWN_AT_LAUNCH } from './isolation';
import { eitherShape, itemShape } from './item-shape';
import { listShape, memberOf, objectShape, type Shape, shapeOfSchema, shapeOfValue, UNKNOWN } from './shape';
import type { Site } from './sites';

const text = (description: string): Shape => ({ types: ['string'], description });

const STATUS: Shape = {
  ...text('How the step ended.'),
  choices: ['succeeded', 'failed', 'skipped', 'blocked', 'cancelled'],
};
const ERROR = objectShape(
  Object.entries({ type: text('The error type, such as network.503.'), message: text('What went wrong.') }),
  'Why the step failed.',
);
const RUN = objectShape(
  Object.entries({ id: text("The run's id."), url: text("The run's page."), started_at: text('In ISO 8601.') }),
  'This run.',
);
const TRIGGER = triggerShape();
const SECRETS: Shape = { types: ['object'], otherFields: text('A secret.'), description: 'Secrets, by name.' };

const INDEX: Shape = { types: ['integer'], description: "The element's place in the list, from 0." };
const ROUND: Shape = { types: ['integer'], description: 'How many rounds came before this one.' };

const listOf = (element: Shape, description: string): Shape => ({ types: ['array'], element, description });

const stepShape = (output: Shape): Shape => objectShape(Object.entries({ output, status: STATUS, error: ERROR }));

/** The names that a template can read at each place of a routine, with their shapes. */
export class Scopes {
  private readonly outputs = new Map<StepDraft, Shape>();
  private readonly items = new Map<StepDraft, Shape>();
  private readonly base: Map<string, Shape>;
  private readonly otherNames: Shape | undefined;

  /** `order` has each step after those that it reads. Without a routine, as in an agent's file, inputs are unknown. */
  constructor(
    routine: RoutineDraft | undefined,
    order: StepNode[],
    config: JsonObject | undefined,
    findAgents?: (step: StepDraft, scope: Shape) => void,
  ) {
    const inputs = [...(routine?.inputs ?? [])].map(([name, schema]) => [name, shapeOfSchema(schema)] as const);
    const workflow = objectShape([], 'The steps, by id.');
    this.otherNames = routine?.inputs ? undefined : UNKNOWN;
    this.base = new Map([
      ...inputs.filter(([name]) => !SCOPE_WORDS.has(name)),
      ['inputs', routine?.inputs ? objectShape(inputs, "The run's inputs.") : UNKNOWN],
      ['workflow', workflow],
      ['steps', workflow],
      ['constraints', routine ? shapeOfValue(routine.constraints.values) : UNKNOWN],
      ['config', config ? shapeOfValue(config) : UNKNOWN],
      ['secrets', SECRETS],
      ['artifacts', artifactsShape(routine?.artifacts)],
      ['run', RUN],
      ['trigger', TRIGGER],
    ]);
    // In a cycle, a step is read before its output is known.
    for (const { draft } of order) if (draft.id) workflow.fields?.set(draft.id.text, stepShape(UNKNOWN));
    const inferred = new Set<string>();
    for (const { draft } of order) {
      if (draft.forEach) {
        const item = itemShape(draft.forEach.list, (node) => shapeOfNode(node, this.at('list')));
        this.items.set(draft, { ...item, description: item.description ?? 'The element that this call is for.' });
      }
      findAgents?.(draft, this.at('start', draft));
      this.outputs.set(draft, this.inferOutput(draft));
      const output = this.resultOf(draft);
      if (!draft.id) continue;
      // Of two steps with one id, either may be meant.
      workflow.fields?.set(draft.id.text, stepShape(inferred.has(draft.id.text) ? UNKNOWN : output));
      inferred.add(draft.id.text);
    }
  }

  /** The scope as one object shape. Checks, completion and hover all start here. */
  at(place: Site['place'], step?: StepDraft): Shape {
    const scope: Shape = { types: ['object'], fields: this.base, otherFields: this.otherNames };
    if (place === 'launch')
      return { ...scope, fields: new Map([...this.base].filter(([name]) => !UNKNOWN_AT_LAUNCH.has(name))) };
    if (place === 'env') {
      const names = [...this.base].filter(([name]) => !['workflow', 'steps', 'artifacts', 'trigger'].includes(name));
      return { ...scope, fields: new Map(names) };
    }
    if (place === 'trigger') {
      return objectShape([...this.base].filter(([name]) => ['trigger', 'config', 'constraints'].includes(name)));
    }
    const added: [string, Shape][] = [];
    if (step && place !== 'list') added.push(...this.namesOfElement(step, place));
    if (place === 'where' && step?.agent?.name === 'wait') added.push(['event', EVENT_SHAPE]);
    // A misspelt `filter` is reported once, and not again for its `item`.
    else if (step && (place === 'where' || (!step.agent && !step.forEach)))
      added.push(['item', this.outputOf(step).element ?? UNKNOWN]);
    if (step && place === 'check') added.push(['output', this.outputOf(step)]);
    return added.length > 0 ? { ...scope, fields: new Map([...this.base, ...added]) } : scope;
  }

  /** The scope of an agent's own templates, in which its `config` lies over the project's. */
  inAgent({ config }: { config?: JsonObject }): Shape {
    const scope = this.at('env');
    const project = this.base.get('config')?.fields;
    if (config && project)
      scope.fields?.set('config', objectShape([...project, ...(shapeOfValue(config).fields ?? [])]));
    return scope;
  }

  private namesOfElement(step: StepDraft, place: Site['place']): [string, Shape][] {
    const names: [string, Shape][] = [];
    if (step.repeat && place !== 'start') {
      const description = 'The output of the round before. The first round has none.';
      names.push(['index', ROUND], ['previous', { ...this.outputOf(step), description }]);
    }
    if (step.forEach) names.push(['item', this.items.get(step) ?? UNKNOWN], ['index', INDEX]);
    return names;
  }

  /** What later steps read as its output. */
  resultOf(step: StepDraft): Shape {
    const call = this.outputOf(step);
    const rounds = step.repeat ? listOf(call, 'The output of each round, in order.') : call;
    return step.forEach ? listOf(rounds, 'The output for each element, in order.') : rounds;
  }

  /** The output of one call. */
  /** The scope of an artifact's `value`, in which `output` is all that its producer gave. */
  inArtifact(producer: string | undefined): Shape {
    const output =
      this.base
        .get('workflow')
        ?.fields?.get(producer ?? '')
        ?.fields?.get('output') ?? UNKNOWN;
    return { ...this.at('plain'), fields: new Map([...this.base, ['output', output]]) };
  }

  outputOf(step: StepDraft): Shape {
    return this.outputs.get(step) ?? UNKNOWN;
  }

  private inferOutput(step: StepDraft): Shape {
    const { agent, inputs } = step;
    if (step.specialists) return eitherShape(step.specialists.map(({ outputSchema }) => shapeOfSchema(outputSchema)));
    if (!agent || (step.inputsEntry && !inputs)) return UNKNOWN;
    const scope = this.at('plain', step);
    if (agent.kind === 'built-in' && agent.name === 'set') {
      const own = [...(inputs?.entries ?? [])].filter(([name]) => !Object.hasOwn(ENGINE_INPUTS, name));
      return objectShape(own.map(([name, { value }]) => [name, shapeOfNode(value, scope)]));
    }
    if (agent.kind === 'built-in' && agent.name === 'approval') {
      const form = inputs?.entries.get('form')?.value;
      const values = form ? shapeOfSchema(toJson(form)) : objectShape([], 'Empty, since the approval has no form.');
      return objectShape([...(shapeOfSchema(agent.outputSchema).fields ?? []), ['values', values]]);
    }
    if (step.team) {
      const [lead] = step.team;
      const result = lead?.outputSchema ? shapeOfSchema(lead.outputSchema) : text("The lead's last reply.");
      return objectShape([...(shapeOfSchema(agent.outputSchema).fields ?? []), ['result', result]]);
    }
    const items = agent.kind === 'built-in' && agent.name === 'filter' ? inputs?.entries.get('items') : undefined;
    return items
      ? { types: ['array'], element: shapeOfNode(items.value, scope).element }
      : shapeOfSchema(agent.outputSchema);
  }
}

/** Follows a path as far as it leads. `missing` is the index of the first segment that `shape` does not have. */
export function resolvePath(
  scope: Shape,
  segments: readonly Pick<Segment, 'key'>[],
): { shape: Shape; missing?: number } {
  let shape = scope;
  for (const [index, { key }] of segments.entries()) {
    const member = memberOf(shape, key);
    if (!member) return { shape, missing: index };
    shape = member;
  }
  return { shape };
}

const KEEPS_ELEMENTS = new Set('where where_exp reject reject_exp sort sort_natural uniq compact reverse'.split(' '));
const PICKS_ELEMENT = new Set(['first', 'last', 'find', 'find_exp']);

/** A path that does not resolve is unknown: it has its own finding. */
export function shapeOfExpression(expression: Expression, scope: Shape): Shape {
  switch (expression.kind) {
    case 'literal':
      return shapeOfValue(expression.value);
    case 'operation':
      return { types: ['boolean'] };
    case 'reference': {
      const { shape, missing } = resolvePath(scope, expression.reference.segments);
      return missing === undefined ? shape : UNKNOWN;
    }
    case 'filter': {
      const { name, args } = expression;
      const input = shapeOfExpression(expression.input, scope);
      if (name === 'raw') return input;
      if (KEEPS_ELEMENTS.has(name) && input.element) return { types: ['array'], element: input.element };
      if (PICKS_ELEMENT.has(name)) return input.element ?? UNKNOWN;
      if (name === 'default') {
        const fallback = args[0] && shapeOfExpression(args[0], scope).types;
        return input.types && fallback ? { types: [...new Set([...input.types, ...fallback])] } : UNKNOWN;
      }
      const type = FILTER_TYPES.get(name);
      return type ? { types: [type] } : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

/** The shape of what a node renders to. */
export function shapeOfNode(node: YamlNode, scope: Shape): Shape {
  if (node.kind === 'list') return listShape(node.items.map((item) => shapeOfNode(item, scope)));
  if (node.kind === 'map')
    return objectShape([...node.entries].map(([key, { value }]) => [key, shapeOfNode(value, scope)]));
  if (typeof node.value !== 'string' || !hasTemplate(node.value)) return shapeOfValue(node.value);
  const template = parseTemplate(node.value);
  if (template instanceof SyntaxProblem) return UNKNOWN;
  return template.whole ? shapeOfExpression(template.whole.hole.expression, scope) : { types: ['string'] };
}
