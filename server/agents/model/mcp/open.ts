import {
  expandVariables,
  type McpServer,
  namesServer,
  PLAIN_VARIABLES,
  PROJECT_VARIABLE,
  toolPrefixOf,
  validName,
} from '@/lib/providers/mcp-server';
import { lackOf, serversNamedBy } from '@/lib/providers/secrets';
import { offerable } from '@/lib/providers/tool-schema';
import type { ModelAgent } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import type { Failure } from '@/lib/run/failure';
import type { CallContext } from '@/server/engine/agent';
import { messageOf } from '@/server/platform/errors';
import type { Environment } from '@/server/platform/settings';
import type { Tool } from '../tools/tool';
import type { Connection } from './connection';
import { apiNameOf, descriptionOf, inputSchemaOf, resultOf } from './translate';

export interface McpTools {
  /** Sorted by name, so that a resumed conversation has the same list. */
  tools: Tool[];
  /** A server that the agent names did not start. Nothing is then left open. */
  failure?: Failure;
  close(): Promise<void>;
}

/**
 * Starts the servers that an agent's `tools` name, and no others. One of its own takes the place of the project's.
 * A server that only `mcp__*` asks for may fail to start: the agent goes on without it, as in Claude Code.
 */
export async function openMcpTools(
  { tools: names, mcpServers: own }: Pick<ModelAgent, 'tools' | 'mcpServers'>,
  context: CallContext,
): Promise<McpTools> {
  const servers = serversNamedBy(names, { ...context.models?.mcpServers, ...own });
  const connections: Connection[] = [];
  const close = async () => void (await Promise.allSettled(connections.map((connection) => connection.close())));
  const exact = names.filter((entry) => entry.startsWith('mcp__') && entry !== 'mcp__*');
  const problems: string[] = [];

  const lists = await Promise.all(
    servers.map(async ([name, server]) => {
      try {
        const { Connection } = await import('./connection');
        const connection = new Connection(withVariables(server, context), context);
        connections.push(connection);
        return await toolsOf(name, connection, names);
      } catch (error) {
        const problem = `The MCP server "${name}" did not start. ${context.conceal(messageOf(error))}`;
        if (exact.some((entry) => namesServer(entry, name))) problems.push(problem);
        else if (!context.signal.aborted) await context.log('system', `${problem}\nIts tools are left out.\n`);
        return { offered: [], wanted: [] };
      }
    }),
  );
  if (problems.length > 0 || context.signal.aborted) {
    await close();
    context.signal.throwIfAborted();
    return { tools: [], failure: { message: problems.sort().join('\n'), effect: 'none' }, close };
  }

  const tools = new Map(lists.flatMap(({ wanted }) => wanted).map((tool) => [tool.name, tool]));
  const offered = lists.flatMap((list) => list.offered);
  for (const entry of exact.filter((it) => !offered.some((tool) => asksFor(it, tool)))) {
    const hint = didYouMean(
      entry,
      offered.map(({ name }) => name),
    );
    await context.log('system', `No MCP server offers "${entry}", so the agent goes without it.${hint}\n`);
  }
  return { tools: [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), close };
}

function withVariables(server: McpServer, { secret, projectDir, workDir }: CallContext): McpServer {
  const lack = lackOf(server, secret);
  if (lack) throw new Error(`It ${lack}`);
  const plain: Environment = { ...process.env, [PROJECT_VARIABLE]: projectDir, PWD: workDir };
  return expandVariables(server, (name) => (PLAIN_VARIABLES.includes(name) ? plain[name] : secret(name)));
}

interface Offer {
  server: string;
  /** As the server calls it. */
  ownName: string;
  name: string;
}

function asksFor(entry: string, { server, ownName, name }: Offer): boolean {
  const prefix = toolPrefixOf(server);
  if (entry === name || `${validName(entry)}__` === prefix) return true;
  const whole = prefix + validName(ownName);
  return entry.endsWith('*') ? whole.startsWith(validName(entry.slice(0, -1))) : validName(entry) === whole;
}

async function toolsOf(server: string, connection: Connection, names: string[]) {
  const listed = await connection.open();
  const ownNames = listed.map(({ name }) => name);
  const offered = listed.map((tool) => ({
    tool,
    server,
    ownName: tool.name,
    name: apiNameOf(server, tool.name, ownNames),
  }));
  const wanted = offered
    .filter((offer) => names.some((entry) => asksFor(entry, offer)))
    .map(
      ({ tool, name }): Tool => ({
        name,
        ...offerable(descriptionOf(tool), inputSchemaOf(tool)),
        checksOwnInput: true,
        readOnly: tool.annotations?.readOnlyHint === true,
        access: () => ({ kind: 'other' }),
        run: (input, { context }) =>
          connection.call(tool, input).then(resultOf, (error) => {
            context.signal.throwIfAborted();
            return { text: `The call to the MCP server "${server}" failed. ${messageOf(error)}`, isError: true };
          }),
      }),
    );
  return { offered, wanted };
}
