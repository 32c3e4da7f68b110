import type { Hook } from '@/lib/hooks/hook';
import { type McpServer, variablesOf } from '@/lib/providers/mcp-server';
import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import type { ModelAgent } from '@/lib/routine/model';

/** What a project's files would have run without any routine asking for it. */
export type Definition = { hook: Hook } | { name: string; server: McpServer } | Grant | Destination | Hosts;

/** What a file lets an agent do unasked, and the paths that it opens beyond the work folder. */
export type Grant = { allow: string[]; read: string[]; write: string[] };

/** Where a provider sends a prompt, and which variable goes along. */
export type Destination = { provider: string; address: string; key?: string };

/** The private hosts that a model may be led to call. */
export type Hosts = { hosts: string[] };

/** A definition as a person judges it. */
export interface TrustItem {
  /** The hash of the definition. */
  id: string;
  kind: 'hook' | 'mcp' | 'permissions' | 'provider' | 'network';
  title: string;
  source: string;
  /** All that decides what runs, a line each. */
  lines: string[];
  /** A routine uses it without trust. */
  isForPrompts?: true;
  trusted: { by: string; at: string } | null;
}

/** For an agent's own hooks and servers. Those in a routine's own language are like its shell steps, and those in the user's own folders are theirs. */
export function needsTrust({ source }: Pick<ModelAgent, 'source'>): boolean {
  return source.startsWith('.claude/') || (!source.startsWith('~') && /\.md$/i.test(source));
}

/** Whoever runs a prompt has chosen none of the project's code, so there every agent of the project needs trust. */
export function isProjects({ source }: Pick<ModelAgent, 'source'>): boolean {
  return !source.startsWith('~') && source !== LIBRARY_SOURCE;
}

export function describeDefinition(definition: Definition): Pick<TrustItem, 'kind' | 'title' | 'lines'> {
  if ('hook' in definition) {
    const { event, matcher, command, args, if: condition } = definition.hook;
    const title = `${event} hook${matcher ? ` for ${matcher}` : ''}${condition ? ` if ${condition}` : ''}`;
    return {
      kind: 'hook',
      title: visible(title),
      lines: (args ? [commandLine(command, args)] : command.trim().split('\n')).map(visible),
    };
  }
  if ('allow' in definition) {
    const lines = (['allow', 'read', 'write'] as const).flatMap((key) => definition[key].map((it) => `${key} ${it}`));
    return { kind: 'permissions', title: 'Permissions', lines: lines.map(visible) };
  }
  if ('hosts' in definition) return { kind: 'network', title: 'Private hosts', lines: definition.hosts.map(visible) };
  if ('provider' in definition) {
    const { provider, address, key } = definition;
    const lines = [address, ...(key ? [`# is given the secret ${key}`] : [])];
    return { kind: 'provider', title: visible(`Provider "${provider}"`), lines: lines.map(visible) };
  }
  const { name, server } = definition;
  const lines =
    server.type === 'stdio'
      ? [
          ...Object.entries(server.env).map(([key, value]) => `${key}=${quoted(value)}`),
          commandLine(server.command, server.args),
        ]
      : [server.url, ...Object.entries(server.headers).map(([key, value]) => `${key}: ${value}`)];
  const secrets = [...new Set(variablesOf(server).map((variable) => variable.name))];
  if (secrets.length > 0)
    lines.push(`# is given the ${secrets.length === 1 ? 'secret' : 'secrets'} ${secrets.join(', ')}`);
  return { kind: 'mcp', title: visible(`MCP server "${name}" (${server.type})`), lines: lines.map(visible) };
}

function commandLine(program: string, args: string[]): string {
  return [program, ...args].map(quoted).join(' ');
}

function quoted(word: string): string {
  return /^[^\s"'\\]+$/.test(word) ? word : JSON.stringify(word);
}

/** A control character or a change of writing direction could hide part of a command from the one who judges it. */
function visible(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}
