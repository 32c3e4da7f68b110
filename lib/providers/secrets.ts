import { ownValue } from '@/lib/json';
import type { ModelAgent } from '@/lib/routine/model';
import { type McpServer, namesServer, variablesOf } from './mcp-server';
import { keySecretOf } from './presets';
import type { ProviderList } from './profile';

/** The servers that these entries of `tools` start. */
export function serversNamedBy(tools: string[], servers: Record<string, McpServer>): [string, McpServer][] {
  return Object.entries(servers).filter(([name]) => tools.some((entry) => namesServer(entry, name)));
}

/** The secrets that these agents' providers and MCP servers read. */
export function modelSecretsOf(
  agents: Pick<ModelAgent, 'provider' | 'tools' | 'mcpServers'>[],
  { providers, defaultProvider, mcpServers }: ProviderList & { mcpServers: Record<string, McpServer> },
): string[] {
  const names = agents.flatMap(({ provider = defaultProvider ?? '', tools, mcpServers: own }) => {
    const profile = ownValue(providers, provider);
    const variables = serversNamedBy(tools, { ...mcpServers, ...own }).flatMap(([, server]) => variablesOf(server));
    return [(profile && keySecretOf(profile)) ?? [], variables.map(({ name }) => name)].flat();
  });
  return [...new Set(names)];
}

/** The servers that an agent cannot do without: those that it names by more than `mcp__*`. */
export function serversNeededBy(tools: string[], servers: Record<string, McpServer>): [string, McpServer][] {
  return serversNamedBy(
    tools.filter((entry) => entry !== 'mcp__*'),
    servers,
  );
}

/** Completes a sentence about the server, if a secret that it needs is not there. */
export function lackOf(server: McpServer, secret: (name: string) => string | undefined): string | undefined {
  const missing = variablesOf(server).find(({ name, isRequired }) => isRequired && secret(name) === undefined);
  return (
    missing &&
    `needs the secret ${missing.name}. Set it with "routinely secret set", or where Routinely starts; a server reads that only if routinely.yaml lists it under "secrets_from_env".`
  );
}
