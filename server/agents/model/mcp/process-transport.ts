import { PassThrough } from 'node:stream';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import { type Confinable, runConfined } from '@/server/engine/confinement/confinement';
import { messageOf } from '@/server/platform/errors';
import type { ProcessRequest } from '@/server/platform/spawn';

/** How long a server may take to leave by itself once its input has ended, as the protocol asks. */
const GOODBYE_MS = 500;

/** MCP over the standard streams of a process from the one spawner, so that it dies with its worker. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, if it went by itself. */
  ending: string | undefined;
  readonly #input = new PassThrough();
  readonly #stop = new AbortController();
  readonly #buffer = new ReadBuffer({ maxBufferSize: LIMITS.outputBytes });
  #running: Promise<void> | undefined;

  constructor(
    private readonly where: Confinable,
    private readonly request: Pick<ProcessRequest, 'command' | 'cwd' | 'env' | 'signal'>,
    private readonly onStderr: (text: string) => Promise<void> | undefined,
  ) {}

  async start(): Promise<void> {
    const signal = AbortSignal.any([this.request.signal, this.#stop.signal]);
    this.#running = runConfined(this.where, {
      ...this.request,
      signal,
      stdin: this.#input,
      onOutput: (stream, text) => (stream === 'stderr' ? this.onStderr(text) : void this.#read(text)),
    })
      .then(
        ({ exitCode, killedBy }) => (killedBy ? `It was killed by ${killedBy}.` : `It exited with code ${exitCode}.`),
        messageOf,
      )
      .then((ending) => {
        if (!signal.aborted && !this.#input.writableEnded) this.ending = ending;
        this.onclose?.();
      });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#input.writableEnded) this.#input.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#input.end();
    const timer = setTimeout(() => this.#stop.abort(), GOODBYE_MS);
    await this.#running;
    clearTimeout(timer);
  }

  #read(text: string): void {
    try {
      this.#buffer.append(Buffer.from(text));
    } catch {
      throw new Error(`It sent a message over the limit of ${LIMITS.outputBytes / MEGABYTE} MB.`);
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        // A line of JSON that is no message, such as a log record.
        this.onerror?.(new Error(messageOf(error)));
      }
    }
  }
}
