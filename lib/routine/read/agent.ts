import type { Range } from '@/lib/finding';
import { readHooks } from '@/lib/hooks/read';
import { readPaths, readPermissions } from '@/lib/permissions/read';
import { AGENT_TOOL } from '@/lib/permissions/rules';
import type { Report } from '@/lib/report';
import { isReservedName } from '@/lib/routine/built-ins';
import type { AgentDraft } from '@/lib/routine/draft';
import { AGENT_KEYS } from '@/lib/routine/keys';
import type { AgentContract, ModelAgent, ProgramAgent } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import { BUILT_IN_TOOLS, readToolList } from '@/lib/routine/tool-list';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlMap, type YamlScalar } from '@/lib/yaml/tree';
import { readAgentConfig } from './config';
import { type Fields, headOf, readFields } from './fields';
import { readSchema } from './schema';
import { checkName, readValue } from './values';

type AgentFields = Fields<typeof AGENT_KEYS>;

const MODEL_KEYS = [
  'system_prompt',
  'model',
  'provider',
  'tools',
  'permissions',
  'allowed_paths',
  'write_paths',
  'hooks',
  'subagents',
  'memory',
  'max_turns',
  'max_tokens',
] as const;
const PROGRAM_KEYS = ['env', 'cwd'] as const;

/** Reads an agent declared in `file`. An agent with a file of its own has that file's name to fall back on. */
export function readAgent(report: Report, map: YamlMap, file: string, fileName?: string): AgentDraft | undefined {
  const fields = readFields(report, map, AGENT_KEYS, 'An agent');
  const { values, entries } = fields;
  const name = values.name ?? (fileName === undefined ? undefined : nameAt(map, fileName));
  if (!name) {
    report.error('missing-key', headOf(map), 'An agent needs "name".');
    return undefined;
  }
  checkName(report, name, "An agent's name");
  if (isReservedName(name.text)) {
    report.error('invalid-name', name.range, `"${name.text}" is the name of a built-in agent. Choose another.`);
  }
  for (const key of entries.command ? MODEL_KEYS : PROGRAM_KEYS) {
    const message = entries.command
      ? `"${key}" is for model agents, and "command" makes this one a program. Remove one of the two.`
      : `"${key}" is for program agents. Add "command", or remove it.`;
    if (entries[key]) report.error('unknown-key', entries[key].key.range, message);
  }
  const contract = {
    name: name.text,
    description: values.description?.text.trim(),
    source: file,
    inputSchema: values.input_schema && readSchema(report, values.input_schema),
    outputSchema: values.output_schema && readSchema(report, values.output_schema),
    idempotent: values.idempotent ?? false,
    ...(values.config && { config: readAgentConfig(report, values.config) }),
  };
  const behaviour = entries.command ? readProgram(report, fields) : readModel(report, fields);
  return { map, name, range: map.range, definition: { ...contract, ...behaviour }, env: values.env };
}

function nameAt(map: YamlMap, text: string): YamlScalar {
  return { kind: 'scalar', value: text, text, style: 'plain', range: headOf(map) };
}

function readProgram(
  report: Report,
  { values, entries }: AgentFields,
): Pick<ProgramAgent, 'kind' | 'command' | 'env' | 'cwd'> {
  const words = (values.command?.items ?? []).flatMap((item) => readValue(report, item, 'text', 'An argument') ?? []);
  if (entries.command && (values.command?.items.length === 0 || isNull(entries.command.value))) {
    report.error('invalid-value', entries.command.key.range, '"command" needs a program, as in [python3, tool.py].');
  }
  for (const { text, range } of values.cwd ? [...words, values.cwd] : words) {
    if (!hasTemplate(text)) continue;
    const message =
      'This is passed on as it is, not rendered. A program gets values on its standard input, or in "env".';
    report.warning('template', range, message);
  }
  const env = [...(values.env?.entries ?? [])].map(([name, { value }]) => [
    name,
    readValue(report, value, 'text', `"${name}"`)?.text ?? '',
  ]);
  return {
    kind: 'program',
    command: words.map(({ text }) => text),
    env: Object.fromEntries(env),
    cwd: values.cwd?.text,
  };
}

function readModel(report: Report, { values, entries }: AgentFields): Omit<ModelAgent, keyof AgentContract> {
  const grant = readToolList((values.tools ?? []).map(({ text }) => text));
  if (entries.tools) warnOfUnknownTools(report, entries.tools.key.range, grant);
  for (const key of ['max_turns', 'max_tokens'] as const) {
    if (entries[key] && values[key] === 0)
      report.error('invalid-value', entries[key].value.range, `"${key}" must be at least 1.`);
  }
  const subagents = values.subagents?.map(({ text }) => text);
  const { only } = grant;
  const tools = subagents?.length ? [...new Set([...grant.tools, AGENT_TOOL])] : grant.tools;
  const permissions = readPermissions(values.permissions, report, { strict: true });
  return {
    kind: 'model',
    role: values.role?.text,
    systemPrompt: values.system_prompt?.text,
    model: values.model?.text,
    provider: values.provider?.text,
    tools,
    ...(only.length > 0 && { only }),
    permissions: { ...permissions, allow: [...new Set([...permissions.allow, ...only])] },
    allowedPaths: readPaths(values.allowed_paths, report),
    writePaths: readPaths(values.write_paths, report),
    hooks: values.hooks && readHooks(values.hooks, report, { strict: true }),
    ...(subagents && { subagents }),
    memory: values.memory ?? true,
    maxTurns: values.max_turns,
    maxTokens: values.max_tokens,
  };
}

export function warnOfUnknownTools(report: Report, range: Range, list: { tools: string[]; unknown: string[] }): void {
  const [first, ...others] = list.unknown;
  if (first === undefined) return;
  const names = list.unknown.map((name) => `"${name}"`).join(', ');
  const fault = others.length > 0 ? `The tools ${names} are` : `The tool ${names} is`;
  const result = list.tools.length === 0 ? 'so this list gives no tool' : 'and left out';
  report.warning('unsupported', range, `${fault} not supported, ${result}.${didYouMean(first, BUILT_IN_TOOLS)}`);
}
