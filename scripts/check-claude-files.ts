// Loads other people's Claude Code files: tsx scripts/check-claude-files.ts AGENTS_FOLDER SETTINGS_FOLDER
// What each file says is worked out here a second time, in a cruder way, and the two must agree.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { importAgent } from '@/lib/claude/agent';
import { importSettings } from '@/lib/claude/settings';
import { HOOK_EVENTS } from '@/lib/hooks/hook';
import { ALL_TOOLS } from '@/lib/routine/tool-list';

const SPELLINGS: Record<string, string> = {
  Read: 'Read|NotebookRead',
  Write: 'Write|WriteFile',
  Edit: 'Edit|MultiEdit',
  Glob: 'Glob|LS',
  Agent: 'Agent|Task',
};

function agentFaults(text: string, name: string): (string | false)[] {
  const read = (source: string) => importAgent(source, { file: `.claude/agents/${name}` }).agent;
  const agent = read(text);
  const [, head = '', body = text] = /^---\n(.*?\n)---+\n(.*)$/s.exec(text.replaceAll('\r\n', '\n')) ?? [];
  const written = (key: string) => new RegExp(`^(?:${key}):(.*(?:\\n +-.*)*)`, 'm').exec(head)?.[1]?.trim();
  const names = (list: string, tool: string): boolean =>
    tool.startsWith('mcp__')
      ? list.includes(tool)
      : new RegExp(`(^|[\\s,"[])(${SPELLINGS[tool] ?? tool})\\b`).test(list);
  const [listed = '*', banned = ''] = [written('tools|allowedTools'), written('disallowedTools')];
  const meant = [
    ...new Set([...ALL_TOOLS, ...(listed === '*' ? [] : ['Agent']), ...(listed.match(/mcp__[\w-]+/g) ?? [])]),
  ].filter((tool) => (listed === '*' || names(listed, tool)) && !names(banned, tool));
  const windows = read(`\ufeff${text.replace(/\r?\n/g, '\r\n')}`);
  return [
    agent.name !== (written('name')?.replaceAll('"', '') ?? basename(name, '.md')) && `its name is ${agent.name}`,
    !isDeepStrictEqual(agent.tools.toSorted(), meant.toSorted()) && `it has ${agent.tools}, not ${meant}`,
    /Bash\((?!\*\))/.test(listed) && !agent.only && 'its Bash is not limited',
    agent.systemPrompt !== body.trim() && 'its prompt differs',
    written('description') !== undefined && !agent.description && 'it has no description',
    !isDeepStrictEqual(agent, windows) && 'it differs with CRLF and a byte order mark',
  ];
}

interface WrittenSettings {
  permissions?: Record<string, string[]>;
  hooks?: Record<string, { hooks: { type: string }[] }[]>;
}

function settingsFaults(text: string): (string | false)[] {
  const { permissions, hooks, findings, isBroken } = importSettings(text);
  const written: WrittenSettings = JSON.parse(text);
  const isNamed = (word: string): boolean => findings.some(({ message }) => message.includes(word));
  const used = ['$schema', 'permissions', 'hooks', 'disableAllHooks', 'disabledMcpjsonServers'];
  const lostRules = Object.entries(permissions).flatMap(([list, rules]) =>
    (written.permissions?.[list] ?? []).filter((rule) => !rules.includes(rule) && !isNamed(rule)),
  );
  return [
    isBroken && 'it counts as broken',
    ...lostRules.map((rule) => `the rule ${rule} is lost`),
    ...Object.keys(written).map((key) => !used.includes(key) && !isNamed(key) && `"${key}" is not named`),
    ...Object.entries(written.hooks ?? {}).map(([event, groups]) => {
      if (!HOOK_EVENTS.some((known) => known === event)) return !isNamed(event) && `${event} is not named`;
      const commands = groups.flatMap((group) => group.hooks).filter(({ type }) => type === 'command');
      return hooks.filter((hook) => hook.event === event).length !== commands.length && `a ${event} hook is lost`;
    }),
  ];
}

const [agents = '', settings = ''] = process.argv.slice(2);
for (const [folder, extension, faultsOf] of [
  [agents, '.md', agentFaults],
  [settings, '.json', settingsFaults],
] as const) {
  const all = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const names = all.filter((name) => name.endsWith(extension));
  if (names.length === 0) {
    console.error('Usage: tsx scripts/check-claude-files.ts AGENTS_FOLDER SETTINGS_FOLDER');
    process.exit(2);
  }
  const failed = names.flatMap((name) => {
    const faults = faultsOf(readFileSync(join(folder, name), 'utf8'), name).filter(Boolean);
    return faults.length > 0 ? `  ${name}: ${faults.join('; ')}` : [];
  });
  console.log([`${folder}: ${names.length - failed.length} of ${names.length} load as written.`, ...failed].join('\n'));
  if (failed.length > 0) process.exitCode = 1;
}
