import type { Hook } from '@/lib/hooks/hook';
import { describeTypes, isJsonObject, type Json, textOf } from '@/lib/json';
import type { AgentDefinition } from './model';
import type { Shape } from './shape';
import { rulesOf } from './tool-list';

// An agent as people read about it, in the terminal and on the pages.

export const LIBRARY_SOURCE = 'bundled';

/** A schema can hold itself. */
const MAX_FIELD_DEPTH = 3;

export function summaryOf(agent: AgentDefinition) {
  const { name, kind, source } = agent;
  const description = agent.description ?? (agent.kind === 'model' ? agent.role : undefined) ?? '';
  return { name, kind, source, description, tools: agent.kind === 'model' ? agent.tools : [] };
}

/** Under the keys of the language. */
export function settingsOf(agent: AgentDefinition): Record<string, Json | undefined> {
  const { idempotent, config } = agent;
  if (agent.kind === 'built-in' || agent.kind === 'routine') return { idempotent };
  if (agent.kind === 'program') return { command: agent.command, cwd: agent.cwd, config, idempotent };
  const { role, model, provider, tools, only = [] } = agent;
  const rules = Object.entries(agent.permissions).filter(([, list]) => list.length > 0);
  return {
    ...{ role, model, provider, tools: rulesOf({ tools, only }) },
    subagents: agent.subagents,
    allowed_paths: agent.allowedPaths,
    write_paths: agent.writePaths,
    permissions: rules.length > 0 ? Object.fromEntries(rules) : undefined,
    hooks: agent.hooks?.length ? hooksAsWritten(agent.hooks) : undefined,
    memory: agent.memory ? undefined : false,
    max_turns: agent.maxTurns,
    max_tokens: agent.maxTokens,
    config,
    idempotent,
    system_prompt: agent.systemPrompt,
  };
}

function hooksAsWritten(hooks: Hook[]): Json {
  const events: Record<string, Json[]> = {};
  for (const { event, timeoutSeconds, ...hook } of hooks) {
    events[event] = [...(events[event] ?? []), { ...hook, timeout: timeoutSeconds }];
  }
  return events;
}

/** The settings that say something, each as one line. The system prompt is not among them. */
export function settingLines(agent: AgentDefinition): [key: string, text: string][] {
  const { system_prompt: _, permissions, hooks, memory, config, ...settings } = settingsOf(agent);
  const lists = {
    ...settings,
    ...(isJsonObject(permissions) && permissions),
    hooks: hooks && Object.keys(hooks),
    memory: memory === false && 'false',
    config: config && Object.entries(config).map(([key, value]) => `${key} = ${textOf(value)}`),
  };
  const wordsOf = (value: Json | undefined) => (Array.isArray(value) && value.length === 0 ? 'none' : value);
  return Object.entries(lists)
    .map(([key, value]): [string, string] => [key, [wordsOf(value) || []].flat().join(key === 'command' ? ' ' : ', ')])
    .filter(([, text]) => text);
}

interface ContractField {
  path: string;
  type: string;
  /** `required`, its default, or nothing. */
  need: string;
  note: string;
}

/** A contract's fields, nested ones too. `whole` says what the value is, where it is not an object of known fields. */
export function describeContract(shape: Shape): { whole?: string; fields: ContractField[] } {
  const whole = shape.fields ? undefined : [typeWords(shape), shape.description].filter(Boolean).join('. ');
  return { whole, fields: fieldsOf(shape, '', 1) };
}

function fieldsOf(shape: Shape, path: string, depth: number): ContractField[] {
  if (depth > MAX_FIELD_DEPTH) return [];
  if (shape.element) return fieldsOf(shape.element, `${path}[]`, shape.element.element ? depth + 1 : depth);
  return [...(shape.fields ?? [])].flatMap(([name, field]) => {
    const fallback = field.schema?.default;
    const otherwise = fallback === undefined ? '' : `default ${textOf(fallback)}`;
    const choices = field.choices ? `One of: ${field.choices.map(textOf).join(', ')}.` : '';
    const here = path ? `${path}.${name}` : name;
    const need = shape.required?.includes(name) ? 'required' : otherwise;
    const note = `${field.description ?? ''} ${choices}`.trim();
    return [{ path: here, type: typeWords(field), need, note }, ...fieldsOf(field, here, depth + 1)];
  });
}

function typeWords({ types }: Shape): string {
  return types ? describeTypes(types) : 'anything';
}
