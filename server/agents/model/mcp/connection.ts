import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type Transport,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '@/lib/json';
import { type McpServer, PROJECT_VARIABLE } from '@/lib/providers/mcp-server';
import type { CallContext } from '@/server/engine/agent';
import { messageOf } from '@/server/platform/errors';
import { fetchFor } from '@/server/platform/http/fetch';
import { VERSION } from '@/server/platform/package';
import { previewOf, tailOf, tailWindow } from '../../excerpt';
import { HttpTransport } from './http-transport';
import { ProcessTransport } from './process-transport';

// The SDK is slow to load, so this module is only ever imported dynamically.

/** `npx` may have to fetch the server first. */
const START_SECONDS = 60;
const CALL_SECONDS = 600;
const GOODBYE_MS = 2_000;
const LAST_WORDS_LENGTH = 600;

type Limits = { signal: AbortSignal; timeout: number };

/** One server, whose variables are already expanded. Its errors say what happened in whole sentences. */
export class Connection {
  #session: Promise<Client> | undefined;
  /** One for each session. */
  readonly #transports: Transport[] = [];
  #stderr = '';

  constructor(
    private readonly server: McpServer,
    private readonly context: CallContext,
  ) {}

  async open(): Promise<ListedTool[]> {
    const seconds = this.server.timeoutSeconds ?? START_SECONDS;
    return (await this.#ask(seconds, (client, limits) => client.listTools(undefined, limits))).tools;
  }

  call({ outputSchema, ...toolDefinition }: ListedTool, input: JsonObject): Promise<CallToolResult> {
    // The SDK calls a result that misses its schema a failure, and a model would then repeat what was done.
    return this.#ask(this.server.timeoutSeconds ?? CALL_SECONDS, (client, limits) =>
      client.callTool({ name: toolDefinition.name, arguments: input }, { ...limits, toolDefinition }),
    );
  }

  async close(): Promise<void> {
    const last = this.#transports.at(-1);
    if (last instanceof HttpTransport) {
      await untilAborted(last.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    }
    await Promise.all(this.#transports.map((transport) => transport.close()));
  }

  /** A server that has forgotten a session answers 404 and does nothing. The protocol then asks for a new session. */
  #ask<Value>(seconds: number, request: (client: Client, limits: Limits) => Promise<Value>): Promise<Value> {
    return this.#within(seconds, async (limits) => {
      const session = this.#sessionWithin(limits);
      const client = await session;
      return request(client, limits).catch(async (error) => {
        if (!(error instanceof SdkHttpError && error.status === 404 && client.transport?.sessionId)) throw error;
        if (this.#session === session) this.#session = undefined;
        return request(await this.#sessionWithin(limits), limits);
      });
    });
  }

  #sessionWithin(limits: Limits): Promise<Client> {
    this.#session ??= this.#connect(limits).catch((error) => {
      this.#session = undefined;
      throw error;
    });
    return this.#session;
  }

  async #connect(limits: Limits): Promise<Client> {
    // An older stdio server may exit at a request that it does not know, so only http asks for the newer protocol.
    const versionNegotiation = { mode: this.server.type === 'http' ? 'auto' : 'legacy' } as const;
    const client = new Client({ name: 'routinely', version: VERSION }, { logger: {}, versionNegotiation });
    const transport = this.#transportFor(this.server);
    this.#transports.push(transport);
    await client.connect(transport, limits);
    // The older transport's session ends with its stream, and no answer can come on the next one.
    client.onerror = (error) => {
      if (!(error instanceof SseError)) return;
      this.#session = undefined;
      void client.close();
    };
    return client;
  }

  #transportFor(server: McpServer): Transport {
    const { projectDir, workDir, signal, log } = this.context;
    if (server.type === 'stdio') {
      const command = { argv: [server.command, ...server.args] };
      const env = { [PROJECT_VARIABLE]: projectDir, ...server.env };
      return new ProcessTransport(this.context, { command, cwd: workDir, env, signal }, (text) => {
        this.#stderr = (this.#stderr + text).slice(-tailWindow(LAST_WORDS_LENGTH));
        return log('stderr', text);
      });
    }
    const url = URL.parse(server.url);
    if (!url) throw new Error('Its "url" is no complete address');
    const options = { fetch: fetchFor(url.hostname), requestInit: { headers: server.headers } };
    return server.type === 'sse' ? new SSEClientTransport(url, options) : new HttpTransport(url, options);
  }

  /** The SDK's own limit covers one request, and not the wait for an event stream or a list of many pages. */
  async #within<Value>(seconds: number, work: (limits: Limits) => Promise<Value>): Promise<Value> {
    const timeout = seconds * 1_000;
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), timeout);
    const signal = AbortSignal.any([this.context.signal, limit.signal]);
    try {
      return await untilAborted(work({ signal, timeout }), signal);
    } catch (error) {
      this.context.signal.throwIfAborted();
      const isLate = limit.signal.aborted || (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout);
      throw new Error(
        isLate ? `It timed out after ${seconds} s. "timeout" gives it longer, in ms.` : this.#explain(error),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  #explain(error: unknown): string {
    const [transport] = this.#transports;
    const ending = transport instanceof ProcessTransport ? transport.ending : undefined;
    const lastWords = tailOf(this.#stderr, LAST_WORDS_LENGTH, this.context).trim();
    if (ending) return lastWords ? `${ending} It printed: ${lastWords}` : ending;
    const { status, code, name } = error as { status?: number; code?: unknown; name?: string };
    if ([status, code].some((value) => value === 401 || value === 403) || name === 'UnauthorizedError') {
      return 'It refused the credentials. Give it a token in "headers": signing in with OAuth is not supported.';
    }
    const said = previewOf(messageOf(error), this.context, LAST_WORDS_LENGTH).replace(/[.:\s]+$/, '');
    return `${status ? `It answered ${status}: ` : ''}${said.replace(/^it /, 'It ')}.`;
  }
}

function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
