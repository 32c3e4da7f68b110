import type { Finding } from '@/lib/finding';
import { TOP } from '@/lib/finding';
import { AGENT_TOOL } from '@/lib/permissions/rules';
import type { Report } from '@/lib/report';
import { isReservedName } from '@/lib/routine/built-ins';
import { nameOfFile } from '@/lib/routine/file-name';
import type { ModelAgent, Skill } from '@/lib/routine/model';
import { readAgent } from '@/lib/routine/read/agent';
import { reportWrittenSecrets } from '@/lib/routine/rules/written-secrets';
import { ALL_TOOLS, actingTools, commonGrant, type ToolGrant } from '@/lib/routine/tool-list';
import type { YamlEntry } from '@/lib/yaml/tree';
import { ForeignKeys, leniently } from './foreign-keys';
import { readForeignFile, scalar } from './front-matter';
import {
  impliedWritePaths,
  modelOf,
  narrowedBy,
  READ_ONLY,
  readExtras,
  SHARED_KEYS,
  withoutDisallowed,
} from './limits';

/** Keys of Routinely's own agents, which mean the same in a foreign file. */
const LIMITING_KEYS = ['permissions', 'allowed_paths', 'write_paths', 'subagents'] as const;
const OTHER_KEYS = ['role', 'provider', 'max_turns', 'max_tokens', 'input_schema', 'output_schema'] as const;
const KEYS = [
  ...SHARED_KEYS,
  ...LIMITING_KEYS,
  ...OTHER_KEYS,
  ...(['system_prompt', 'prompt', 'instructions', 'permissionMode', 'readonly', 'skills', 'mcpServers'] as const),
  ...(['memory', 'isolation'] as const),
];

type Keys = ForeignKeys<(typeof KEYS)[number]>;

const MAX_NAME_LENGTH = 200;

interface Surroundings {
  file: string;
  skills?: ReadonlyMap<string, Skill>;
  /** What it has if it lists none. In Claude Code's folders that is every tool. */
  defaultTools?: string[];
}

/** Reads an agent that was written for Claude Code. No fault is an error: where in doubt, the agent gets less. */
export function importAgent(
  source: string,
  { file, skills, defaultTools = ALL_TOOLS }: Surroundings,
): { agent: ModelAgent; findings: Finding[] } {
  const { report, entries, body } = readForeignFile(source, file);
  const keys: Keys = new ForeignKeys(report, entries, KEYS);
  const limits = readOwnKeys(report, keys, LIMITING_KEYS);
  const { role, provider, maxTurns, maxTokens, inputSchema, outputSchema } = readOwnKeys(
    report,
    keys,
    OTHER_KEYS,
  ).agent;
  const { lacksGuard, hooks, mcpServers } = readExtras(report, keys);
  if (!limits.isSound) report.warning('invalid-value', TOP, 'Its limits have faults, so it gets no tools.');
  const { subagents } = limits.agent;
  const { tools: listed, only, deny } = readGrant(report, keys, limits.isSound ? defaultTools : undefined);
  const tools = limits.isSound && subagents?.length ? [...new Set([...listed, AGENT_TOOL])] : listed;
  const { permissions, allowedPaths, writePaths = impliedWritePaths(tools) } = limits.agent;
  const memory = keys.text('memory');
  if (memory && !/^(true|false)$/.test(memory))
    keys.warn('memory', `"memory: ${memory}" is not supported: the agent keeps no notes between runs.`);
  const prompts = [keys.text('system_prompt') ?? keys.text('prompt') ?? keys.text('instructions'), body];
  const agent: ModelAgent = {
    kind: 'model',
    name: nameOf(keys, file),
    description: keys.text('description'),
    source: file,
    systemPrompt: [...prompts, ...skillTexts(keys, skills)].filter(Boolean).join('\n\n') || undefined,
    model: provider ? keys.text('model') : modelOf(keys),
    tools,
    ...(only.length > 0 && { only }),
    permissions: {
      allow: [...permissions.allow, ...only],
      ask: [...permissions.ask, ...askedFirst(keys, tools, lacksGuard)],
      deny: [...permissions.deny, ...deny],
    },
    ...{ role, provider, maxTurns, maxTokens, inputSchema, outputSchema, allowedPaths, writePaths, hooks, mcpServers },
    ...(subagents && { subagents }),
    memory: memory !== 'false',
    idempotent: false,
  };
  reportWrittenSecrets(report);
  return { agent, findings: report.findings };
}

function nameOf(keys: Keys, file: string): string {
  const written = keys
    .text('name')
    ?.split('\n')[0]
    ?.replaceAll(/\p{Cc}/gu, '');
  const name = (written || nameOfFile(file)).slice(0, MAX_NAME_LENGTH).toWellFormed();
  if (!isReservedName(name) && name !== '__proto__') return name;
  keys.warn('name', `"${name}" is the name of a built-in agent, so steps call this one "${name}-agent".`);
  return `${name}-agent`;
}

function readOwnKeys(
  report: Report,
  keys: Keys,
  wanted: readonly (typeof KEYS)[number][],
): { agent: ModelAgent; isSound: boolean } {
  const entries = wanted.flatMap((key): [string, YamlEntry][] => {
    const entry = keys.entry(key);
    return entry ? [[key, { key: scalar(key, entry.key.range), value: entry.value }]] : [];
  });
  const map = { kind: 'map', entries: new Map(entries), range: TOP } as const;
  const { value, isSound } = leniently(report, (strict) => readAgent(strict, map, '', 'imported'));
  // It has a name and no "command".
  const agent = value?.definition as ModelAgent;
  return {
    agent: { ...agent, maxTurns: agent.maxTurns || undefined, maxTokens: agent.maxTokens || undefined },
    isSound,
  };
}

function readGrant(report: Report, keys: Keys, defaultTools: string[] | undefined): ToolGrant & { deny: string[] } {
  const isListed = keys.entry('tools') ?? keys.entry('allowedTools');
  if (defaultTools?.length === 0 && !isListed) {
    keys.warn('tools', 'It lists no "tools", so it has none. In .claude/agents/ it would have them all.');
  }
  if (keys.entry('allowedTools')) {
    const message = `Claude Code ignores this key on an agent. Here it limits the agent as "tools" does.`;
    report.warning('unknown-key', keys.entry('allowedTools')?.key.range ?? TOP, message);
  }
  const start = { tools: !defaultTools ? [] : isListed ? [...ALL_TOOLS, AGENT_TOOL] : defaultTools, only: [] };
  const listed = narrowedBy(report, keys, 'allowedTools', narrowedBy(report, keys, 'tools', start));
  const modes = keys.all('permissionMode').length > 0 ? [keys.text('permissionMode') ?? 'default'] : [];
  const isReadOnly = modes.some((mode) => /plan|read-?only/i.test(mode)) || keys.text('readonly') === 'true';
  if (!isReadOnly && modes.some((mode) => !/^(default|acceptEdits)$/.test(mode))) {
    keys.warn('permissionMode', `The mode "${modes[0]}" is not supported. The project's rules decide what is asked.`);
  }
  const readable = { ...READ_ONLY, tools: [...READ_ONLY.tools, 'WebFetch', 'Skill', AGENT_TOOL] };
  return withoutDisallowed(keys, isReadOnly ? commonGrant(listed, readable) : listed);
}

function askedFirst(keys: Keys, tools: string[], lacksGuard: boolean): string[] {
  const isIsolated = keys.entry('isolation') !== undefined;
  if (isIsolated) {
    keys.warn('isolation', '"isolation" is not supported. The agent works in the project, so it asks before a change.');
  }
  return isIsolated || lacksGuard ? actingTools(tools) : [];
}

function skillTexts(keys: Keys, skills: Surroundings['skills']): string[] {
  const names = keys.words('skills');
  const find = (name: string) => skills?.get(name.slice(name.lastIndexOf('/') + 1));
  const missing = names.filter((name) => !find(name));
  if (missing.length > 0) keys.warn('skills', `These skills are not in .claude/skills/: ${missing.join(', ')}.`);
  return names.flatMap((name) => find(name) ?? []).map(({ name, body }) => `# Skill: ${name}\n\n${body}`);
}
