import type { Finding } from '@/lib/finding';
import { Report } from '@/lib/report';
import { headOf } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull, type YamlEntry, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { type McpServer, toolPrefixOf } from './mcp-server';

/** A tool's name is cut at 64 characters, and a rule for the whole server must still find the server's in it. */
const MAX_NAME_LENGTH = 48;

const KEYS_OF = {
  stdio: ['type', 'command', 'args', 'env', 'timeout', 'description'],
  remote: ['type', 'url', 'headers', 'timeout', 'description'],
};

/** Checks `.mcp.json`. A server with an error is left out. */
export function checkMcpFile(text: string): { findings: Finding[]; servers: Record<string, McpServer> } {
  const report = new Report(text);
  const root = parseYaml(report);
  const map = root && !isNull(root) ? readValue(report, root, 'map', '.mcp.json') : undefined;
  const node = map?.entries.get('mcpServers')?.value;
  if (map && !node && map.entries.size > 0) {
    report.warning('missing-key', headOf(map), 'No server is read from this file. Put them under "mcpServers".');
  }
  const servers = node && !isNull(node) ? readMcpServers(node, report) : {};
  return { findings: report.findings, servers };
}

/** Reads `mcpServers`: a map, or in an agent file a list of maps. A bare name in the list defines nothing. */
export function readMcpServers(node: YamlNode, report: Report): Record<string, McpServer> {
  const maps = node.kind === 'list' ? node.items.filter((item) => item.kind !== 'scalar') : [node];
  const servers = new Map<string, McpServer>();
  const namesByPrefix = new Map<string, string>();
  for (const map of maps) {
    for (const [name, entry] of readValue(report, map, 'map', '"mcpServers"')?.entries ?? []) {
      const errors = report.errorCount;
      const twin = namesByPrefix.get(toolPrefixOf(name));
      if (twin !== undefined) {
        const message = `The tools of "${name}" and "${twin}" would have the same names. Rename one, in ASCII letters.`;
        report.error('invalid-name', entry.key.range, message);
      }
      if (name.length > MAX_NAME_LENGTH) {
        report.error('invalid-name', entry.key.range, `A server's name has at most ${MAX_NAME_LENGTH} characters.`);
      }
      namesByPrefix.set(toolPrefixOf(name), name);
      const server = readServer(report, entry);
      if (server && report.errorCount === errors) servers.set(name, server);
    }
  }
  return Object.fromEntries(servers);
}

function readServer(report: Report, { key, value }: YamlEntry): McpServer | undefined {
  const subject = `The MCP server "${key.text}"`;
  const map = readValue(report, value, 'map', subject);
  if (!map) return undefined;
  const field = (name: string) => presentIn(map, name);
  const textOf = (node: YamlNode, what: string) => readValue(report, node, 'text', what)?.text ?? '';
  const required = (name: string) => {
    const node = field(name);
    if (!node || (node.kind === 'scalar' && !node.text.trim()))
      report.error('missing-key', key.range, `${subject} needs "${name}".`);
    return node ? textOf(node, `"${name}"`) : '';
  };
  const texts = (name: string) => {
    const node = field(name);
    const entries = (node && readValue(report, node, 'map', `"${name}"`)?.entries) ?? [];
    return Object.fromEntries([...entries].map(([inner, entry]) => [inner, textOf(entry.value, `"${inner}"`)]));
  };

  const [typeNode, argsNode, timeoutNode] = ['type', 'args', 'timeout'].map(field);
  const written = typeNode ? textOf(typeNode, '"type"') : field('url') && !field('command') ? 'http' : 'stdio';
  const type = written === 'streamable-http' ? 'http' : written;
  if (type !== 'stdio' && type !== 'http' && type !== 'sse') {
    const message = `${subject} is left out: its type "${type}" is not supported. Use stdio, http or sse.`;
    report.warning('unsupported', (typeNode ?? key).range, message);
    return undefined;
  }
  for (const [name, entry] of map.entries) {
    if (KEYS_OF[type === 'stdio' ? type : 'remote'].includes(name)) continue;
    report.warning('unsupported', entry.key.range, `"${name}" is not supported on a ${type} server, and is ignored.`);
  }
  // Claude Code counts this in milliseconds, and ignores less than a second.
  const timeout = (timeoutNode && readValue(report, timeoutNode, 'count', '"timeout"')) ?? 0;
  const limit = timeout >= 1_000 ? { timeoutSeconds: timeout / 1_000 } : {};

  if (type === 'stdio') {
    const items = (argsNode && readValue(report, argsNode, 'list', '"args"')?.items) ?? [];
    const args = items.map((item) => textOf(item, 'An argument'));
    return { type, command: required('command'), args, env: texts('env'), ...limit };
  }
  const url = required('url');
  if (url && !/^(https?:\/\/|\$\{)/i.test(url)) {
    report.error('invalid-value', (field('url') ?? key).range, '"url" must start with http:// or https://.');
  }
  return { type, url, headers: texts('headers'), ...limit };
}

function presentIn(map: YamlMap, name: string): YamlNode | undefined {
  const node = map.entries.get(name)?.value;
  return node && !isNull(node) ? node : undefined;
}
