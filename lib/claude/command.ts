import type { Finding } from '@/lib/finding';
import { AGENT_TOOL, WRITING_TOOLS } from '@/lib/permissions/rules';
import { nameOfFile } from '@/lib/routine/file-name';
import { GENERAL_AGENT } from '@/lib/routine/library/agents';
import type { AgentDefinition, ModelAgent, Skill } from '@/lib/routine/model';
import { warnOfUnknownTools } from '@/lib/routine/read/agent';
import { actingTools, rulesOf, toolOfRule } from '@/lib/routine/tool-list';
import { ForeignKeys, toolsIn } from './foreign-keys';
import { readForeignFile } from './front-matter';
import {
  impliedWritePaths,
  modelOf,
  narrowedBy,
  READ_ONLY,
  readExtras,
  SHARED_KEYS,
  withoutDisallowed,
} from './limits';
import { ARGUMENTS_SCHEMA } from './task';

const KEYS = [...SHARED_KEYS, 'mcpServers', 'arguments', 'agent', 'disable-model-invocation'] as const;
const SKILL_FILE = /\/SKILL\.md$/i;
const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]+)`/g;
const DESCRIPTION_LENGTH = 200;

export interface ImportedCommand {
  /** What follows the `/`. */
  name: string;
  /** For a skill that a model may choose by itself. */
  skill?: Skill;
  /** The command may name an agent to run as, and agents may name skills, so this comes second. */
  asAgent(findAgent: (name: string) => AgentDefinition | undefined): { agent: ModelAgent; findings: Finding[] };
}

/** Reads `.claude/commands/NAME.md` or `.claude/skills/NAME/SKILL.md`. Nothing in it is run. */
export function importCommand(source: string, file: string): ImportedCommand {
  const { report, entries, body } = readForeignFile(source, file);
  const keys = new ForeignKeys(report, entries, KEYS);
  const folder = file.slice(0, file.lastIndexOf('/'));
  const isSkill = SKILL_FILE.test(file);
  const name = nameOfFile(isSkill ? folder : file);
  const text = body
    .replaceAll(/\$\{CLAUDE_(SKILL|PROJECT)_DIR\}/g, (_, which) => (which === 'SKILL' ? folder : '.'))
    // So that it passes the same rules as any other command.
    .replaceAll(INLINE_COMMAND, '(run `$1` with Bash, and use its output here)');
  const description = keys.text('description') ?? /[^#\s].*/.exec(body)?.[0].slice(0, DESCRIPTION_LENGTH) ?? '';
  const isOffered = isSkill && keys.text('disable-model-invocation') !== 'true';

  const asAgent: ImportedCommand['asAgent'] = (findAgent) => {
    const base = baseOf(keys, findAgent);
    const lists = [...keys.all('tools'), ...keys.all('allowedTools')];
    const delegates = base === GENERAL_AGENT && lists.some((entry) => toolsIn(entry).tools.includes(AGENT_TOOL));
    const offered = delegates ? [...base.tools, AGENT_TOOL] : base.tools;
    const listed = narrowedBy(report, keys, 'tools', { tools: offered, only: base.only ?? [] });
    const { tools, only, deny } = withoutDisallowed(keys, listed);
    const { lacksGuard, hooks, mcpServers } = readExtras(report, keys);
    const approved = keys.all('allowedTools').flatMap((entry) => {
      const grant = toolsIn(entry);
      warnOfUnknownTools(report, entry.key.range, { ...grant, tools });
      return rulesOf(grant);
    });
    // "allowed-tools" approves, and Claude Code asks about the rest. A rule for Edit covers Write too.
    const named = approved.map(toolOfRule).flatMap((tool) => (WRITING_TOOLS.includes(tool) ? WRITING_TOOLS : tool));
    const others = actingTools(tools).filter((tool) => !named.includes(tool) && !tool.startsWith('mcp__'));
    const ask = lacksGuard ? actingTools(tools) : keys.entry('allowedTools') ? others : [];
    const agent: ModelAgent = {
      ...base,
      ...{ name, description, tools, source: file, inputSchema: ARGUMENTS_SCHEMA, outputSchema: undefined },
      model: modelOf(keys) ?? base.model,
      writePaths: base.writePaths ?? impliedWritePaths(tools),
      only: only.length > 0 ? only : undefined,
      permissions: {
        allow: [...base.permissions.allow, ...approved],
        ask: [...base.permissions.ask, ...ask],
        deny: [...base.permissions.deny, ...deny],
      },
      hooks: hooks ? [...(base.hooks ?? []), ...hooks] : base.hooks,
      mcpServers: mcpServers ? { ...base.mcpServers, ...mcpServers } : base.mcpServers,
      task: { text: text || description, argumentNames: keys.words('arguments') },
    };
    return { agent, findings: report.findings };
  };
  return { name, asAgent, ...(isOffered && { skill: { name, description, body: text, folder } }) };
}

function baseOf(
  keys: ForeignKeys<(typeof KEYS)[number]>,
  findAgent: (name: string) => AgentDefinition | undefined,
): ModelAgent {
  const wanted = keys.text('agent');
  if (!wanted) return GENERAL_AGENT;
  // Claude Code's own are Explore and Plan.
  const agent = findAgent(wanted) ?? findAgent(wanted.toLowerCase());
  if (agent?.kind === 'model') return agent;
  keys.warn('agent', `There is no model agent "${wanted}", so this runs with tools that only read.`);
  return { ...GENERAL_AGENT, ...READ_ONLY };
}
