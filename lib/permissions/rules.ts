import { validName } from '@/lib/providers/mcp-server';

/** Rules as their author wrote them, such as `Bash(npm test:*)`. */
export interface PermissionRules {
  allow: string[];
  ask: string[];
  deny: string[];
}

export const NO_RULES: PermissionRules = { allow: [], ask: [], deny: [] };

export interface PermissionRule {
  text: string;
  tool: string;
  /** Absent when the rule covers every call of the tool. */
  specifier?: string;
}

/** Not a tool: its rules say which commands in the sandbox reach the network. */
export const NETWORK = 'Network';
/** Calls a subagent. An agent has it only if it asks for it by name, or lists `subagents`. */
export const AGENT_TOOL = 'Agent';
export const READING_TOOLS = ['Read', 'Glob', 'Grep'];
export const WRITING_TOOLS = ['Edit', 'Write'];
export const RULE_SUBJECTS = [...READING_TOOLS, ...WRITING_TOOLS, 'Bash', 'WebFetch', AGENT_TOOL, NETWORK];

export function isAboutKnownTool({ tool }: PermissionRule): boolean {
  return RULE_SUBJECTS.includes(tool) || tool.startsWith('mcp__') || tool.includes('*');
}

const RULE = /^([\w.*-]+)(?:\((.*)\))?$/s;

/** Reads a rule, or an entry of `tools`. Text that is neither gives what is wrong with it. */
export function parseRule(written: string): PermissionRule | { problem: string } {
  const text = written.trim();
  const [, word, inside] = RULE.exec(text) ?? [];
  // Its older name, which Claude Code still takes.
  const tool = word === 'Task' ? AGENT_TOOL : word;
  if (tool === undefined) return { problem: 'Write Tool or Tool(specifier), as in Bash(npm test:*).' };
  const specifier = inside?.trim();
  if (specifier === undefined || specifier === '*') return { text, tool };
  const problem = problemWith(tool, specifier);
  return problem ? { problem } : { text, tool, specifier };
}

function problemWith(tool: string, specifier: string): string | undefined {
  if (specifier === '') return `Its brackets are empty. Write ${tool} alone to cover every call.`;
  if (tool.startsWith('mcp__')) return `A rule for an MCP tool takes no specifier. Write ${tool} alone.`;
  if (tool === 'WebFetch' && !/^domain:[^\s/]+$/.test(specifier)) return 'Write WebFetch(domain:example.com).';
  if ((tool === 'Bash' || tool === NETWORK) && specifier === ':*') return `Write ${tool} alone to cover every command.`;
  return undefined;
}

/** The sound rules among these. The others were reported when their file was read. */
export function parseRules(texts: readonly string[]): PermissionRule[] {
  return texts.map(parseRule).filter((rule) => 'tool' in rule);
}

/** Whether `text` is `pattern`, in which `*` stands for anything. It never backtracks. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** Whether a rule names this tool. `mcp__server` names all the tools of that server. */
export function namesTool(rule: PermissionRule, name: string): boolean {
  // A server's own spelling, such as `files.read`, is not the one that the model is given.
  const tool = rule.tool.startsWith('mcp__') ? rule.tool.split('*').map(validName).join('*') : rule.tool;
  const isServer = tool.startsWith('mcp__') && tool.split('__').length === 2;
  return matchesWildcard(tool, name) || (isServer && name.startsWith(`${tool}__`));
}

/** `npm test:*` and `npm test *` both end at a word's boundary, so they match `npm test` and not `npm tests`. */
export function matchesCommand(specifier: string, command: string): boolean {
  const pattern = specifier.replace(/:\*$/, ' *');
  return (
    matchesWildcard(pattern, command) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), command))
  );
}

export function matchesDomain(specifier: string, url: string): boolean {
  const host = (address: string): string | undefined =>
    URL.canParse(address) ? new URL(address).hostname.replace(/\.$/, '') : undefined;
  const domain = specifier.slice('domain:'.length);
  // Read as a host, a domain gets the case and the encoding that the URL's has.
  return matchesWildcard(host(`http://${domain}`) ?? domain, host(url) ?? '');
}
