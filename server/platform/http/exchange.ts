import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { asHttpError } from './error';
import type { Route } from './route';

export interface Hop {
  url: URL;
  method: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export interface HttpResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | string[] | undefined>;
  /** As sent, so perhaps compressed. Read it to its end or destroy it. */
  body: Readable;
}

/** One request and its answer. It uses `dispatch`, the only API of undici that tells whether anything was sent. */
export function exchange(hop: Hop, { dispatcher, origin }: Route, signal: AbortSignal): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let controller: Dispatcher.DispatchController | undefined;
    let body: Readable | undefined;
    let isOver = false;

    const finish = () => {
      isOver = true;
      signal.removeEventListener('abort', abort);
    };
    const abort = () => {
      controller?.abort(signal.reason);
      reject(signal.reason);
    };
    signal.addEventListener('abort', abort);

    const { url, method } = hop;
    const headers = { host: url.host, ...hop.headers };
    dispatcher.dispatch(
      // Undici sends an "idempotent" request again by itself in some cases, but retries are the healer's to record.
      { origin, path: url.pathname + url.search, method, headers, body: hop.body, idempotent: false },
      {
        onRequestStart(started) {
          controller = started;
          if (signal.aborted) started.abort(signal.reason);
        },
        onResponseStart(started, status, responseHeaders) {
          if (status < 200) return;
          body = new Readable({
            read: () => started.resume(),
            destroy(error, done) {
              if (!isOver) started.abort(error ?? new Error('The answer was not read.'));
              done(error);
            },
          });
          // The error may come before the reader does, who then finds it on the stream.
          body.on('error', () => {});
          resolve({ status, headers: responseHeaders, body });
        },
        onResponseData(started, chunk) {
          if (!body?.push(chunk)) started.pause();
        },
        onResponseEnd() {
          finish();
          body?.push(null);
        },
        onResponseError(_, error) {
          finish();
          const failure = signal.aborted ? signal.reason : asHttpError(error, controller ? 'unanswered' : 'nothing');
          body?.destroy(failure);
          reject(failure);
        },
      },
    );
  });
}

export function headerOf({ headers }: Pick<HttpResponse, 'headers'>, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}
