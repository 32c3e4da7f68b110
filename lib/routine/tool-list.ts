import { ownValue } from '@/lib/json';
import { AGENT_TOOL, READING_TOOLS } from '@/lib/permissions/rules';

// What a list such as "Read, Bash(git log:*), read_file" grants, in whichever words its author wrote it.

export const BUILT_IN_TOOLS = ['Read', 'Write', 'Edit', 'Glob', 'Grep', 'Bash', 'WebFetch', 'Skill'];
const EVERY_SERVER = 'mcp__*';
export const ALL_TOOLS = [...BUILT_IN_TOOLS, EVERY_SERVER];

/** Older and snake_case names, without case or `_`. None stands for a tool that does more than it did. */
const OTHER_NAMES: Record<string, string> = {
  readfile: 'Read',
  view: 'Read',
  notebookread: 'Read',
  writefile: 'Write',
  editfile: 'Edit',
  multiedit: 'Edit',
  ls: 'Glob',
  listfiles: 'Glob',
  listdirectory: 'Glob',
  globtool: 'Glob',
  searchfiles: 'Grep',
  greptool: 'Grep',
  runcommand: 'Bash',
  fetchurl: 'WebFetch',
  agent: AGENT_TOOL,
  task: AGENT_TOOL,
};

const NEGATION = /^(no|not|never|except|excluding|without|but)$/i;

export interface ToolGrant {
  tools: string[];
  /** The rules of the tools that were named only with a specifier. */
  only: string[];
}

export function toolOfRule(rule: string): string {
  return rule.replace(/\(.*/s, '');
}

/** Commas and spaces part the entries, except inside a specifier, which may lack its `)`. */
function splitToolList(text: string): string[] {
  const entries = [''];
  let depth = 0;
  for (const character of text.replace(/(^|\s)#[^)\n]{0,200}$/gm, '').replace(/(?<=\w) \(/g, '(')) {
    if (character === '(') depth++;
    if (depth === 0 && /[\s,，、[\]"']/.test(character)) entries.push('');
    else entries[entries.length - 1] += character;
    if (character === ')' && depth > 0) depth--;
  }
  return entries.filter((entry) => entry && entry !== '-');
}

function toolNamed(word: string): string | undefined {
  if (/^mcp__(\*|[\w.-]+(__\*)?)$/.test(word)) return word === EVERY_SERVER ? word : word.replace(/__\*$/, '');
  const folded = word.toLowerCase().replaceAll(/[_-]/g, '');
  return BUILT_IN_TOOLS.find((tool) => tool.toLowerCase() === folded) ?? ownValue(OTHER_NAMES, folded);
}

/** `unknown` are the entries that grant nothing here. */
export function readToolList(texts: string[]): ToolGrant & { unknown: string[] } {
  const [whole, rules, unknown] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const tools = new Set<string>();
  const entries = texts.flatMap(splitToolList);
  // Beside other entries a "*" is a bullet, and what follows "except" is not granted.
  const isAll = /^(\*|all( tools)?)$/i.test(entries.join(' '));
  const negation = entries.findIndex((entry) => NEGATION.test(entry));
  if (negation >= 0) unknown.add(entries.splice(negation).join(' '));
  for (const entry of isAll ? ALL_TOOLS : entries) {
    const [, word = '', specifier] = /^([^()]+)(?:\((.+)\))?$/s.exec(entry) ?? [];
    // A specifier on an MCP tool cannot be tested, and without it the tool would do more than was meant.
    const tool = word.startsWith('mcp__') && specifier && specifier !== '*' ? undefined : toolNamed(word);
    if (!tool) unknown.add(entry);
    else if (specifier === undefined || specifier.trim() === '*') whole.add(tool);
    else for (const part of specifiersIn(tool, specifier)) rules.add(`${tool}(${part})`);
    if (tool) tools.add(tool);
  }
  return { tools: [...tools], only: [...rules].filter((rule) => !whole.has(toolOfRule(rule))), unknown: [...unknown] };
}

/** `Bash(git diff:*, git log:*)` is two rules, since `:*` can only end one. So is `Agent(a, b)`. */
function specifiersIn(tool: string, specifier: string): string[] {
  return specifier.split(tool === AGENT_TOOL ? ',' : /(?<=:\*),/).map((part) => part.trim());
}

/** Whether these name a tool, be it through its server. */
function coveredBy(names: string[]): (tool: string) => boolean {
  const named = new Set(names);
  return (tool) =>
    named.has(tool) ||
    (tool.startsWith('mcp__') && (named.has(EVERY_SERVER) || named.has(tool.split('__', 2).join('__'))));
}

/** What both grant. Where both narrow a tool, it keeps the rules that they share. */
export function commonGrant(a: ToolGrant, b: ToolGrant): ToolGrant {
  const common: ToolGrant = { tools: [], only: [] };
  for (const tool of new Set([...a.tools.filter(coveredBy(b.tools)), ...b.tools.filter(coveredBy(a.tools))])) {
    const [first = [], second] = [a, b]
      .map(({ only }) => only.filter((rule) => toolOfRule(rule) === tool))
      .filter((rules) => rules.length > 0);
    const rules = second ? first.filter((rule) => second.includes(rule)) : first;
    if (second && rules.length === 0) continue;
    common.tools.push(tool);
    common.only.push(...rules);
  }
  return common;
}

/** Takes away the tools that `banned` names outright. What is left of the ban becomes rules to deny. */
export function withoutTools(grant: ToolGrant, banned: ToolGrant): ToolGrant & { deny: string[] } {
  const whole = banned.tools.filter((tool) => !banned.only.some((rule) => toolOfRule(rule) === tool));
  const isBanned = coveredBy(whole);
  const tools = grant.tools.filter((tool) => !isBanned(tool));
  const servers = whole.filter(coveredBy(tools));
  const only = grant.only.filter((rule) => tools.includes(toolOfRule(rule)));
  return { tools, only, deny: [...banned.only, ...servers] };
}

/** The tools that can change something or reach out. */
export function actingTools(tools: string[]): string[] {
  return tools.filter((tool) => !READING_TOOLS.includes(tool) && tool !== 'Skill' && tool !== AGENT_TOOL);
}

/** The grant as permission rules. */
export function rulesOf({ tools, only }: ToolGrant): string[] {
  return [...tools.filter((tool) => !only.some((rule) => toolOfRule(rule) === tool)), ...only];
}
