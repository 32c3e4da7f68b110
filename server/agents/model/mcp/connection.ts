import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '@/lib/json';
import { type McpServer, PROJECT_VARIABLE } from '@/lib/providers/mcp-server';
import type { CallContext } from '@/server/engine/agent';
import { messageOf } from '@/server/platform/errors';
import { fetchFor } from '@/server/platform/http/fetch';
import { VERSION } from '@/server/platform/package';
import { previewOf, tailOf, tailWindow } from '../../excerpt';
import { ProcessTransport } from './process-transport';

// The SDK is slow to load, so this module is only ever imported dynamically.

/** `npx` may have to fetch the server first. */
const START_SECONDS = 60;
const CALL_SECONDS = 600;
const GOODBYE_MS = 2_000;
const LAST_WORDS_LENGTH = 600;

/** One server, whose variables are already expanded. Its errors say what happened in whole sentences. */
export class Connection {
  readonly #client: Client;
  #transport: Transport | undefined;
  #stderr = '';

  constructor(
    private readonly server: McpServer,
    private readonly context: CallContext,
  ) {
    // An older stdio server may exit at a request that it does not know, so only http asks for the newer protocol.
    const versionNegotiation = { mode: server.type === 'http' ? 'auto' : 'legacy' } as const;
    this.#client = new Client({ name: 'routinely', version: VERSION }, { logger: {}, versionNegotiation });
  }

  async open(): Promise<ListedTool[]> {
    return this.#within(this.server.timeoutSeconds ?? START_SECONDS, async (options) => {
      this.#transport = this.#transportFor(this.server);
      await this.#client.connect(this.#transport, options);
      return (await this.#client.listTools(undefined, options)).tools;
    });
  }

  call(name: string, input: JsonObject): Promise<CallToolResult> {
    const seconds = this.server.timeoutSeconds ?? CALL_SECONDS;
    return this.#within(seconds, (options) => this.#client.callTool({ name, arguments: input }, options));
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      await untilAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined);
    }
    await transport?.close();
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
    return server.type === 'sse'
      ? new SSEClientTransport(url, options)
      : new StreamableHTTPClientTransport(url, options);
  }

  /** The SDK's own limit covers one request, and not the wait for an event stream or a list of many pages. */
  async #within<Value>(
    seconds: number,
    work: (options: { signal: AbortSignal; timeout: number }) => Promise<Value>,
  ): Promise<Value> {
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
    const ending = this.#transport instanceof ProcessTransport ? this.#transport.ending : undefined;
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
