import { declaredTypes, isJsonObject, type Json, type JsonObject, ownValue } from '@/lib/json';
import { APPROVERS_NEEDED, approversIn, EXPIRY_NEEDS, expirySeconds } from '@/lib/review/approval';
import { renderCommand } from '@/lib/template/command';
import { TemplateError } from '@/lib/template/error';
import { renderOptional } from '@/lib/template/render';
import { SCOPE_WORDS, type Scope } from '@/lib/template/scope';
import type { Reference } from '@/lib/template/syntax';
import { renderUrl } from '@/lib/template/url';
import { checkValue, type Problem } from './contract';
import { objectionToDelay, readDelay } from './delay';
import { ENGINE_INPUTS } from './engine-inputs';
import type { AgentDefinition, JsonSchema, Step } from './model';
import { propertiesOf } from './schema';

type Refusal = { ok: false; message: string; problems?: Problem[] };

/** How an input's text is read. The checker and the engine must agree on it. */
export function inputSyntax(
  agent: AgentDefinition | undefined,
  input: string,
): 'command' | 'url' | 'condition' | 'template' {
  if (agent?.kind !== 'built-in') return 'template';
  if (agent.name === 'shell' && input === 'command') return 'command';
  if (agent.name === 'http' && input === 'url') return 'url';
  return ['filter', 'wait'].includes(agent.name) && input === 'where' ? 'condition' : 'template';
}

/** The input that a reference reads, as `inputs.NAME` or as a bare `NAME`. */
export function inputReadBy({ segments: [root, next] }: Reference): string | undefined {
  const name = root.key === 'inputs' ? next?.key : SCOPE_WORDS.has(String(root.key)) ? undefined : root.key;
  return name === undefined ? undefined : String(name);
}

/** Whether the agent takes one value that is not an object, so that the name of the step's one input is only a label. */
export function takesSingleValue(schema: JsonSchema | undefined): boolean {
  return declaredTypes(schema)?.includes('object') === false;
}

/** Renders a step's inputs. Throws a `TemplateError`. */
export function renderInputs(
  step: Step,
  agent: AgentDefinition,
  scope: Scope,
): { inputs: JsonObject; authoredHost?: string } {
  const entries: [string, Json][] = [];
  let authoredHost: string | undefined;
  for (const [name, template] of Object.entries(step.inputs)) {
    const syntax = inputSyntax(agent, name);
    if (typeof template !== 'string' || syntax === 'template') {
      const value = renderOptional(template, scope);
      if (value !== undefined && (value !== null || admitsNull(agent, name))) entries.push([name, value]);
      // Left out, either would let any one operator approve.
      else if (agent.name === 'approval' && (name === 'approvers' || name === 'quorum')) entries.push([name, null]);
    } else if (syntax === 'url') {
      const { url, hostIsAuthored } = renderUrl(template, scope, (reference) => isAuthored(reference, step, scope));
      if (hostIsAuthored) authoredHost = URL.parse(url)?.hostname ?? authoredHost;
      entries.push([name, url]);
    } else {
      entries.push([name, syntax === 'command' ? renderCommand(template, scope) : template]);
    }
  }
  const inputs = Object.fromEntries(entries);
  if (agent.kind === 'built-in' && agent.name === 'http') refuseLineBreaks(inputs.headers);
  return authoredHost ? { inputs, authoredHost } : { inputs };
}

function admitsNull(agent: AgentDefinition, name: string): boolean {
  const schema = ownValue(ENGINE_INPUTS, name) ?? propertiesOf(agent.inputSchema).find(([key]) => key === name)?.[1];
  return declaredTypes(schema)?.includes('null') ?? true;
}

export function isAuthorsValue({ segments: [root] }: Reference): boolean {
  return ['config', 'constraints', 'secrets'].includes(String(root.key));
}

function isAuthored(reference: Reference, step: Step, { names }: Scope): boolean {
  if (isAuthorsValue(reference)) return true;
  const root = String(reference.segments[0].key);
  // An element's own names hide the inputs that are called the same.
  if (root === 'inputs' || !Object.hasOwn(names, root)) return isDefault(inputReadBy(reference), step, names);
  return root === 'item' && step.itemInputs?.every((name) => isDefault(name, step, names)) === true;
}

function isDefault(name: string | undefined, step: Step, names: Scope['names']): boolean {
  if (name === undefined || !isJsonObject(names.inputs)) return false;
  const fallback = ownValue(step.urlDefaults ?? {}, name);
  return fallback !== undefined && JSON.stringify(fallback) === JSON.stringify(ownValue(names.inputs, name));
}

export function refuseLineBreaks(headers: Json | undefined): void {
  for (const [name, value] of Object.entries(isJsonObject(headers) ? headers : {})) {
    if (typeof value !== 'string' || !/[\r\n\0]/.test(value)) continue;
    throw new TemplateError(`The header "${name}" cannot carry a line break. If its value ends in one, add | strip.`);
  }
}

export function checkInputs(agent: AgentDefinition, value: Json): { ok: true; value: Json } | Refusal {
  const checked = agent.inputSchema ? checkValue(agent.inputSchema, value) : { ok: true as const, value };
  return checked.ok ? checked : refuse(`The inputs do not fit agent "${agent.name}"`, checked.problems);
}

/** Takes out the engine's own inputs, and checks the rest against the agent's contract. */
export function prepareCall(
  agent: AgentDefinition,
  inputs: JsonObject,
): { ok: true; value: Json; delaySeconds: number; jitterSeconds: number; timeoutSeconds?: number } | Refusal {
  const { delay_seconds: delay, jitter, timeout_seconds: timeout, ...own } = inputs;
  for (const [name, schema] of Object.entries(ENGINE_INPUTS)) {
    const given = inputs[name];
    const checked = given === undefined ? undefined : checkValue(schema, given, name);
    if (checked?.ok === false) return refuse('An input of the engine is wrong', checked.problems);
  }
  const values = takesSingleValue(agent.inputSchema) ? Object.values(own) : [];
  const value = values.length === 1 ? (values[0] as Json) : own;
  if (agent.name === 'approval' && own.approvers !== undefined && approversIn(own.approvers).length === 0) {
    return { ok: false, message: APPROVERS_NEEDED };
  }
  const checked = checkInputs(agent, value);
  if (!checked.ok) return checked;

  if (agent.name === 'approval' && own.expires !== undefined && expirySeconds(own.expires) === undefined) {
    return { ok: false, message: EXPIRY_NEEDS };
  }

  const wait = readDelay(delay, jitter);
  const objection = objectionToDelay(wait);
  if (objection) return { ok: false, message: objection };
  const call = { ok: true as const, value: checked.value, ...wait };
  return timeout === undefined ? call : { ...call, timeoutSeconds: Number(timeout) };
}

export function checkOutput(agent: AgentDefinition, output: Json): { ok: true; value: Json } | Refusal {
  // A built-in's output is made by this program, and a routine's schema is only what the checker could infer.
  if (agent.kind === 'built-in' || agent.kind === 'routine' || !agent.outputSchema) return { ok: true, value: output };
  const checked = checkValue(agent.outputSchema, output);
  return checked.ok
    ? checked
    : refuse(`The output of agent "${agent.name}" does not fit its contract`, checked.problems);
}

function refuse(lead: string, problems: Problem[]): Refusal {
  return { ok: false, message: `${lead}. ${problems.map(({ message }) => message).join(' ')}`, problems };
}
