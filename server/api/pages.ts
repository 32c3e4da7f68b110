import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { UserError } from '@/server/platform/errors';
import { PACKAGE_DIR } from '@/server/platform/package';

type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

// Next's own inline scripts need 'unsafe-inline', and Ajv in the designer's checker 'unsafe-eval'.
// Nothing may come from, or go to, another host.
const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "worker-src 'self' blob:",
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'self'",
].join('; ');

/** What the pages that sign people in need. The pattern admits no dot segment and no escape that could decode to one. */
export function isPublicPage(url: string): boolean {
  return /^\/(?:sign-in|join|icon\.svg|_next\/static(?:\/(?!\.)(?:[\w.~@[\]()-]|%5[BD])+)+)(?:\?|$)/.test(url);
}

let handler: Promise<PageHandler> | undefined;

/** Next is loaded by the first request for a page, so a server that only scripts use never pays for it. */
export async function servePage(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!handler && !existsSync(join(PACKAGE_DIR, '.next', 'BUILD_ID'))) {
    throw new UserError('unavailable', 'The pages are not built. Run "npm run build".');
  }
  handler ??= loadNext();
  response.setHeader('content-security-policy', CONTENT_POLICY);
  await (await handler)(request, response);
}

async function loadNext(): Promise<PageHandler> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: 'production' });
  const next = (await import('next')).default({ dev: false, dir: PACKAGE_DIR, quiet: true });
  // Whatever `quiet` says, Next prints how long its settings took to load, and that line is no record of the JSON log.
  const { log } = console;
  console.log = (...words) => /Running next\.config.* took/.test(String(words[0])) || log(...words);
  await next.prepare().finally(() => Object.assign(console, { log }));
  return next.getRequestHandler();
}
