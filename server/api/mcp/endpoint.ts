import {
  type CallToolResult,
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { hasRole } from '@/lib/roles';
import { didYouMean } from '@/lib/routine/suggest';
import type { RunReport } from '@/lib/run/report';
import { VERSION } from '@/server/platform/package';
import { liveProject } from '@/server/services/publishing/live';
import { appRouter } from '../router';
import { authorised, type Context, toTrpcError } from '../trpc';
import { GET_RUN, resultOf, routineTools } from './tools';

/** Clients give up after a minute, and a model that is told so starts the routine again. */
const WAIT_MS = 40_000;

/** Each request has a server of its own, so its caller's rights are read afresh and any server can answer the next. */
export function answerMcp(context: Context, request: Request): Promise<Response> {
  const options = { maxRequestBodySize: LIMITS.requestBytes, maxSubscriptions: 0 };
  return createMcpHandler(() => serverFor(context), options).fetch(request);
}

function serverFor(context: Context): Server {
  const { app } = context;
  const actor = authorised(context.actor, 'viewer');
  const server = new Server({ name: 'routinely', version: VERSION }, { capabilities: { tools: {} } });

  async function answer(tool: string, report: Promise<RunReport>): Promise<CallToolResult> {
    try {
      return resultOf(await report, app.engine.pagesUrl);
    } catch (error) {
      // As a result and not a protocol error, so that the model reads it and can mend its arguments.
      return { isError: true, content: [{ type: 'text', text: toTrpcError(error, `the tool ${tool}`).message }] };
    }
  }

  server.setRequestHandler('tools/list', async () => ({
    tools: [...(hasRole(actor.role, 'operator') ? routineTools(await liveProject(app)) : []), GET_RUN],
  }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: given = {} } }) => {
    const { runs } = appRouter.createCaller(context, { signal: AbortSignal.timeout(WAIT_MS) });
    if (name === GET_RUN.name) return answer(name, runs.report(given as { id: string }));

    const project = await liveProject(app);
    const tools = new Map(routineTools(project).map((tool) => [tool.name, tool.title]));
    // One that has broken since it was listed answers with its errors.
    const routine = tools.get(name) ?? project.routines.get(name)?.name;
    if (!routine) {
      const message = `There is no tool "${name}".${didYouMean(name, tools.keys())}`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    return answer(name, runs.execute({ routine, inputs: given as JsonObject, wait: true }));
  });
  return server;
}
