import { readHooks } from '@/lib/hooks/read';
import { READING_TOOLS, WRITING_TOOLS } from '@/lib/permissions/rules';
import { readMcpServers } from '@/lib/providers/read-mcp';
import type { Report } from '@/lib/report';
import type { ModelAgent } from '@/lib/routine/model';
import { warnOfUnknownTools } from '@/lib/routine/read/agent';
import { commonGrant, readToolList, type ToolGrant, toolOfRule, withoutTools } from '@/lib/routine/tool-list';
import { isNull } from '@/lib/yaml/tree';
import { type ForeignKeys, leniently, toolsIn } from './foreign-keys';
import { modelNamed } from './model-name';

// The keys that agents, commands and skills have in common.

export const SHARED_KEYS = [
  'name',
  'description',
  'model',
  'tools',
  'allowedTools',
  'disallowedTools',
  'hooks',
] as const;

type Keys = Pick<ForeignKeys<(typeof SHARED_KEYS)[number] | 'mcpServers'>, 'all' | 'entry' | 'text' | 'warn'>;

export const READ_ONLY: ToolGrant = { tools: READING_TOOLS, only: [] };

/** Each list narrows what the one before it left. */
export function narrowedBy(report: Report, keys: Keys, key: 'tools' | 'allowedTools', start: ToolGrant): ToolGrant {
  return keys.all(key).reduce((grant, entry) => {
    const listed = toolsIn(entry);
    warnOfUnknownTools(report, entry.key.range, listed);
    return commonGrant(listed, grant);
  }, start);
}

export function withoutDisallowed(keys: Keys, grant: ToolGrant): ToolGrant & { deny: string[] } {
  const lists = keys.all('disallowedTools').flatMap((entry) => {
    const banned = toolsIn(entry);
    // A ban whose specifier cannot be read covers the whole tool.
    return [banned, readToolList(banned.unknown.map(toolOfRule))];
  });
  return lists.reduce<ToolGrant & { deny: string[] }>(
    (left, banned) => {
      const { deny, ...rest } = withoutTools(left, banned);
      return { ...rest, deny: [...left.deny, ...deny] };
    },
    { ...grant, deny: [] },
  );
}

/** An author who gives the tools that read files, and none that writes them, does not mean Bash to write them either. */
export function impliedWritePaths(tools: string[]): string[] | undefined {
  const has = (names: string[]) => names.some((name) => tools.includes(name));
  return has(['Bash']) && has(READING_TOOLS) && !has(WRITING_TOOLS) ? [] : undefined;
}

export function modelOf(keys: Keys): string | undefined {
  const { model, note } = modelNamed(keys.text('model') ?? 'inherit');
  if (note) keys.warn('model', note);
  return model;
}

/** `lacksGuard` when the author has a hook judge the tool calls, and it cannot run here. */
export function readExtras(
  report: Report,
  keys: Keys,
): Pick<ModelAgent, 'hooks' | 'mcpServers'> & { lacksGuard: boolean } {
  const [hooksNode, serversNode] = [keys.entry('hooks')?.value, keys.entry('mcpServers')?.value];
  const read = leniently(report, (strict) => ({ hooks: readHooks(hooksNode, strict), faults: strict.findings }));
  const { hooks, faults } = read.value;
  const mcpServers =
    serversNode && !isNull(serversNode) && serversNode.kind !== 'scalar'
      ? leniently(report, (strict) => readMcpServers(serversNode, strict)).value
      : undefined;
  const guards = hooksNode?.kind === 'map' ? hooksNode.entries.get('PreToolUse')?.value : hooksNode;
  const { start = 0, end = 0 } = guards?.range ?? {};
  const lacksGuard = faults.some(({ range }) => range.start >= start && range.start < end);
  if (lacksGuard) keys.warn('hooks', 'A hook that judges tool calls cannot run, so a person is asked in its place.');
  return { lacksGuard, hooks: hooks.length > 0 ? hooks : undefined, mcpServers };
}
