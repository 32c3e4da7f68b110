import type { Range } from '@/lib/finding';
import { describeTypes, ownValue, typeOf } from '@/lib/json';
import type { Report } from '@/lib/report';
import { checkValue, joinPath } from '@/lib/routine/contract';
import type { StepDraft } from '@/lib/routine/draft';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import { findMisfit } from '@/lib/routine/misfit';
import { headOf } from '@/lib/routine/read/fields';
import { quoteFix, warnOfRespelling } from '@/lib/routine/read/values';
import { shapeOfNode } from '@/lib/routine/scope-shape';
import { mayBe, type Shape, shapeOfSchema, UNKNOWN } from '@/lib/routine/shape';
import { inputSyntax, takesSingleValue } from '@/lib/routine/step-inputs';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlEntry, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { addInputs } from './add-inputs';
import type { RuleContext, StepRule } from './rule';

/** Inputs that take any value, and write a number as text. */
const SENT_AS_TEXT = ['shell.stdin', 'http.body'];

const SCRIPT_INPUTS = ['command', 'cmd', 'script', 'run'];

/** What a step gives must fit what its agent takes, or each of the agents that it may name. */
export const checkAgentInputs: StepRule = (step, context) => {
  for (const agent of step.specialists ?? [step.agent]) checkInputsFor(agent, step, context);
};

function checkInputsFor(agent: StepDraft['agent'], step: StepDraft, { report, scopes }: RuleContext): void {
  const { agentName, inputs, inputsEntry } = step;
  if (!agent || !agentName || (inputsEntry && !inputs && !isNull(inputsEntry.value))) return;
  const fit = new Fit(report, scopes.at('plain', step), step, agent.name);
  const own: YamlEntry[] = [];
  for (const [name, entry] of inputs?.entries ?? []) {
    const engineInput = ownValue(ENGINE_INPUTS, name);
    const isCondition = inputSyntax(agent, name) === 'condition' && entry.value.kind === 'scalar';
    if (engineInput) fit.node(entry.value, shapeOfSchema(engineInput), name);
    else own.push(entry);
    if (agent.kind === 'built-in' && SENT_AS_TEXT.includes(`${agent.name}.${name}`))
      warnOfRespelling(report, entry.value);
    if (isCondition || inputSyntax(agent, name) === 'command') fit.asText.add(entry.value);
  }
  const script = own.find(({ key }) => SCRIPT_INPUTS.includes(key.text));
  if (script && agent.kind === 'model' && agent.name === 'bash' && !agent.inputSchema) {
    const message = `"bash" is a model agent, so a model would be asked about this. To run it as it is, write "agent: shell" with the input "command". For the model, call the input "task".`;
    report.warning('unknown-input', script.key.range, message);
  }
  const wanted = shapeOfSchema(agent.inputSchema);
  const head = inputsEntry?.key.range ?? agentName.range;
  const [only] = own;
  if (!takesSingleValue(agent.inputSchema)) fit.entries(own, wanted, '', head, inputs);
  else if (only && own.length === 1) fit.node(only.value, wanted, only.key.text);
  else {
    const message = `Agent "${agent.name}" takes ${describeTypes(wanted.types ?? [])}, so give it exactly one input, under any name.`;
    report.error(only ? 'type-mismatch' : 'missing-input', head, message);
  }
}

class Fit {
  /** Templates that give text even when they are one `{{ … }}`. */
  readonly asText = new Set<YamlNode>();

  constructor(
    private readonly report: Report,
    private readonly scope: Shape,
    private readonly step: StepDraft,
    private readonly agent: string,
  ) {}

  entries(entries: YamlEntry[], wanted: Shape, path: string, head: Range, map: YamlMap | undefined): void {
    const given = new Set(entries.map(({ key }) => key.text));
    for (const { key, value } of entries) {
      const field = wanted.fields?.get(key.text) ?? wanted.otherFields ?? (wanted.fields ? undefined : UNKNOWN);
      if (field) {
        const isRequired = wanted.required?.includes(key.text);
        if (isRequired && isNull(value) && value.range.start === value.range.end) {
          const message = `Agent "${this.agent}" needs a value for "${joinPath(path, key.text)}".`;
          this.report.error('missing-input', key.range, message);
        } else if (path || !isNull(value) || isRequired) {
          // An empty input that is not required is left out of the call.
          this.node(value, field, joinPath(path, key.text));
        }
        continue;
      }
      const candidates = [...(wanted.fields?.keys() ?? [])].filter((name) => !given.has(name));
      // By spelling alone, "cmd" would be taken for "cwd".
      const meant = candidates.find((name) => wanted.required?.includes(name) && abbreviates(key.text, name));
      const name = { word: key.text, range: key.range, candidates, meant };
      const message = `Agent "${this.agent}" has no input "${joinPath(path, key.text)}".`;
      given.add(reportUnknown(this.report, 'unknown-input', message, name) ?? key.text);
    }
    const missing = (wanted.required ?? []).filter((name) => !given.has(name));
    if (missing.length === 0) return;
    const noun = missing.length === 1 ? 'input' : 'inputs';
    const names = missing.map((name) => `"${joinPath(path, name)}"`).join(', ');
    const edit = addInputs(
      this.report,
      this.step,
      map,
      missing.map((name) => [name, this.guess(name, wanted)]),
    );
    const fix = edit && { title: `Add ${names}`, edits: [edit] };
    this.report.error('missing-input', head, `Agent "${this.agent}" needs the ${noun} ${names}.`, fix);
  }

  /** The routine's input of the same name, if it fits. Anything else would hide that a value is still needed. */
  private guess(name: string, holder: Shape): string | undefined {
    const input = this.scope.fields?.get('inputs')?.fields?.get(name);
    const fits = input && !findMisfit(input, holder.fields?.get(name) ?? UNKNOWN, name, name);
    // As a whole command it would be refused.
    return fits && inputSyntax(this.step.agent, name) !== 'command' ? `"{{ inputs.${name} }}"` : undefined;
  }

  node(node: YamlNode, wanted: Shape, path: string): void {
    if (node.kind === 'scalar') {
      if (typeof node.value !== 'string' || !hasTemplate(node.value)) this.literal(node, wanted, path);
      else if (!this.asText.has(node)) this.template(node, wanted, path);
    } else if (!mayBe(wanted, node.kind === 'map' ? 'object' : 'array')) {
      const given = describeTypes([node.kind === 'map' ? 'object' : 'array']);
      this.report.error(
        'type-mismatch',
        node.range,
        `"${path}" needs ${describeTypes(wanted.types ?? [])}, but it is ${given}.`,
      );
    } else if (node.kind === 'map') {
      this.entries([...node.entries.values()], wanted, path, headOf(node), node);
    } else {
      for (const [index, item] of node.items.entries())
        this.node(item, wanted.element ?? UNKNOWN, joinPath(path, index));
    }
  }

  private literal(node: YamlScalar, wanted: Shape, path: string): void {
    const { schema, choices } = wanted;
    if (choices && typeof node.value === 'string' && !choices.includes(node.value)) {
      const name = {
        word: node.text,
        range: node.range,
        candidates: choices.map(String),
        otherwise: `Choose from: ${choices.join(', ')}.`,
      };
      reportUnknown(this.report, 'type-mismatch', `"${path}" cannot be "${node.text}".`, name);
      return;
    }
    if (!schema || choices?.includes(node.value) || refersElsewhere(wanted)) return;
    const checked = checkValue(schema, node.value, path);
    if (checked.ok) {
      if (wanted.types?.includes('string')) warnOfRespelling(this.report, node);
      return;
    }
    const fix = mayBe(wanted, 'string') && !mayBe(wanted, typeOf(node.value)) ? quoteFix(node) : undefined;
    this.report.error('type-mismatch', node.range, checked.problems[0]?.message ?? '', fix);
  }

  private template(node: YamlScalar, wanted: Shape, path: string): void {
    const whole = /^\{\{-?((?:(?!\{\{).)*?)-?\}\}$/s.exec(node.text)?.[1]?.trim();
    const message = findMisfit(shapeOfNode(node, this.scope), wanted, path, whole ?? 'this template');
    if (message) this.report.error('type-mismatch', node.range, message);
  }
}

/** The word starts as the name does, and its letters come in the name in that order. */
function abbreviates(word: string, name: string): boolean {
  let found = 0;
  for (const letter of name) if (letter === word[found]) found++;
  return word.length >= 3 && word[0] === name[0] && found === word.length;
}

/** A part of a schema with a `$ref` in it means nothing apart from its root. */
function refersElsewhere({ schema }: Shape): boolean {
  return JSON.stringify(schema).includes('"$ref"');
}
