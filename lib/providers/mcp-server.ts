/** An entry of `mcpServers`, with its `${VAR}`s still in place. Runs store it, so a change of shape needs a migration. */
export type McpServer = { timeoutSeconds?: number } & (
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string> }
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string> }
);

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Claude Code gives a server this one itself. */
export const PROJECT_VARIABLE = 'CLAUDE_PROJECT_DIR';

/** These say where and as whom a server runs. Masking them as secrets would garble every path. */
export const PLAIN_VARIABLES = [PROJECT_VARIABLE, 'PWD', 'HOME', 'USER', 'PATH', 'TMPDIR'];

/** A server's tools are called `mcp__SERVER__TOOL`, in the characters that the API takes. */
export function toolPrefixOf(server: string): string {
  return `mcp__${validName(server)}__`;
}

export function validName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** Whether an entry of an agent's `tools` asks for any tool of this server. */
export function namesServer(entry: string, server: string): boolean {
  const prefix = toolPrefixOf(server);
  return entry === 'mcp__*' || `${validName(entry)}__`.startsWith(prefix);
}

/** The secrets that a server's definition reads. Those with a default are not required. */
export function variablesOf(server: McpServer): { name: string; isRequired: boolean }[] {
  const texts =
    server.type === 'stdio'
      ? [server.command, ...server.args, ...Object.values(server.env)]
      : [server.url, ...Object.values(server.headers)];
  return texts
    .flatMap((text) => [...text.matchAll(VARIABLE)])
    .map(([, name = '', fallback]) => ({ name, isRequired: fallback === undefined }))
    .filter(({ name }) => !PLAIN_VARIABLES.includes(name));
}

/** As in a shell, a default stands in for an empty value too. A value is never expanded again. */
export function expandVariables(server: McpServer, read: (name: string) => string | undefined): McpServer {
  const expand = (text: string) => text.replace(VARIABLE, (_, name: string, fallback = '') => read(name) || fallback);
  const expandAll = (texts: Record<string, string>) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, expand(text)]));
  return server.type === 'stdio'
    ? { ...server, command: expand(server.command), args: server.args.map(expand), env: expandAll(server.env) }
    : { ...server, url: expand(server.url), headers: expandAll(server.headers) };
}
