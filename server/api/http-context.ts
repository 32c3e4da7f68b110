import type { HttpBindings } from '@hono/node-server';
import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import type { Context as HonoContext } from 'hono';
import { html } from 'hono/html';
import { outageIn } from '@/server/platform/errors';
import { type Context, problemsOf, toTrpcError } from './trpc';

export interface Http {
  Bindings: HttpBindings;
  Variables: { context: Context };
}

export type HttpContext = HonoContext<Http>;

const RETRY_SECONDS = 5;

/** The shape of every error outside tRPC's own protocol. */
export function errorResponse(cause: unknown, c: HttpContext): Response {
  const error = toTrpcError(cause, `${c.req.method} ${c.req.routePath}`);
  const body = { error: { code: error.code.toLowerCase(), message: error.message, problems: problemsOf(error) } };
  if (error.code === 'UNAUTHORIZED') c.header('www-authenticate', 'Bearer');
  if (outageIn(error)) {
    c.header('retry-after', String(RETRY_SECONDS));
    if (c.req.header('accept')?.startsWith('text/html')) return c.html(outagePage(error.message), 503);
  }
  return c.json(body, getHTTPStatusCodeFromError(error) as 400);
}

/** No page of Next's can be shown, since nobody can be signed in. This one loads the wanted page again by itself. */
function outagePage(message: string): string {
  return String(html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <meta name="color-scheme" content="light dark" />
      <meta http-equiv="refresh" content="${RETRY_SECONDS}" />
      <title>Routinely is unavailable</title>
      <main style="font: 16px/1.5 system-ui, sans-serif; max-width: 34rem; margin: 20vh auto; padding: 0 1rem">
        <h1 style="font-size: 1.25rem">Routinely is unavailable</h1>
        <p>${message}</p>
        <p>This page tries again every ${RETRY_SECONDS} seconds.</p>
      </main>
    </html>`);
}

export function noSuchRoute(c: HttpContext): never {
  throw new TRPCError({ code: 'NOT_FOUND', message: `There is no route ${c.req.method} ${c.req.path}.` });
}
