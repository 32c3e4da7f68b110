import { asHttpError, HttpError } from './error';
import { exchange, type Hop, type HttpResponse, headerOf } from './exchange';
import { destinationOf, matchesEntry, plainHost } from './network-rule';
import { routeTo } from './route';

export interface HttpRequest extends Omit<Hop, 'url'> {
  url: string;
  /** The host name that the author wrote, which need not be public. */
  authoredHost?: string;
  /** The project's `network.allow`. */
  allow: string[];
  /** A redirect for which this says no is given back as the answer, with its target. */
  mayFollow?(from: URL, to: URL): boolean;
  /** On abort, `sendRequest` and the body's reader throw the signal's reason. */
  signal: AbortSignal;
}

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
/** Any other header may be a credential. */
const CROSS_ORIGIN_HEADERS = new Set(['accept', 'accept-encoding', 'accept-language', 'content-type', 'user-agent']);

/** Sends a request under the network rule and follows its redirects. It never retries. Throws an `HttpError`. */
export async function sendRequest(
  request: HttpRequest,
): Promise<HttpResponse & { redirects: number; unfollowed?: URL }> {
  const { allow, signal } = request;
  let hop = firstHop(request);
  let isAuthored = plainHost(request.authoredHost ?? '') === plainHost(hop.url.hostname);

  for (let redirects = 0; ; redirects++) {
    try {
      const destination = destinationOf(hop.url);
      const isTrusted = isAuthored || allow.some((entry) => matchesEntry(entry, destination));
      const response = await exchange(hop, await routeTo(hop.url, { isTrusted, allow }), signal);
      const location = REDIRECT_STATUSES.has(response.status) && headerOf(response, 'location');
      if (!location) return { ...response, redirects };

      response.body.destroy();
      if (redirects === MAX_REDIRECTS) {
        throw new HttpError('redirects', `it was redirected more than ${MAX_REDIRECTS} times.`, { sent: 'answered' });
      }
      const next = redirectedHop(hop, response.status, location);
      if (request.mayFollow?.(hop.url, next.url) === false) return { ...response, redirects, unfollowed: next.url };
      isAuthored &&= next.url.origin === hop.url.origin || isUpgradeToTls(hop.url, next.url);
      hop = next;
    } catch (error) {
      signal.throwIfAborted();
      const failure = asHttpError(error, 'nothing');
      if (redirects > 0 && failure.sent === 'nothing') failure.sent = 'answered';
      throw failure;
    }
  }
}

function firstHop(request: HttpRequest): Hop {
  const url = parseHttpUrl(request.url);
  if (!url) throw new HttpError('invalid', 'The URL must be complete, and start with http:// or https://.');
  const headers: Hop['headers'] = { 'user-agent': 'routinely', ...request.headers };
  for (const [name, value] of Object.entries(headers)) {
    if (/[\r\n]/.test(value)) {
      throw new HttpError('invalid', `The header "${name}" holds a line break. Remove it, for example with "| strip".`);
    }
  }
  delete headers['content-length'];
  if (url.username || url.password) {
    // Each escape stands for one byte, so this reads them without assuming that they spell UTF-8.
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    headers.authorization ??= `Basic ${btoa(bytes)}`;
  }
  return { url, method: request.method, headers, body: request.body };
}

function redirectedHop(from: Hop, status: number, location: string): Hop {
  // Header bytes are read as Latin-1, but servers that do not escape a location mean UTF-8.
  const url = parseHttpUrl(Buffer.from(location, 'latin1').toString(), from.url);
  if (!url) throw new HttpError('redirects', 'it was redirected to what is no HTTP URL.', { sent: 'answered' });
  const becomesGet = status === 303 ? from.method !== 'HEAD' : status < 303 && from.method === 'POST';
  const isKept = (name: string) =>
    (url.origin === from.url.origin || CROSS_ORIGIN_HEADERS.has(name)) && !(becomesGet && name.startsWith('content-'));
  const headers = Object.fromEntries(Object.entries(from.headers).filter(([name]) => isKept(name)));
  return becomesGet ? { url, method: 'GET', headers } : { ...from, url, headers };
}

export function isUpgradeToTls(from: URL, to: URL): boolean {
  return to.protocol === 'https:' && to.hostname === from.hostname && !from.port && !to.port;
}

function parseHttpUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href);
  return url && (url.protocol === 'http:' || url.protocol === 'https:') ? url : undefined;
}
