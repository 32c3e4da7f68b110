import type { RequestListener } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { TRPCError } from '@trpc/server';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { Hono } from 'hono';
import { LIMITS } from '@/lib/limits';
import { ROUTINE_SCHEMA } from '@/lib/routine/json-schema';
import { outageIn, UserError } from '@/server/platform/errors';
import type { Actor, App } from '@/server/services/app';
import { TOO_LARGE } from './body';
import { refusalOf, type Site } from './guard';
import { errorResponse, type Http, type HttpContext, noSuchRoute } from './http-context';
import { isPublicPage, servePage } from './pages';
import { UPLOADS_PATH } from './rest/artifacts';
import { sendBackup } from './rest/backup';
import { answerWebhook } from './rest/events';
import { rest } from './rest/rest';
import { appRouter } from './router';
import { setCookies, signInRoutes } from './sign-in-routes';
import { authorised, type Context, toTrpcError } from './trpc';

const TRPC_PATH = '/api/trpc/';
const METRICS_PATH = '/metrics';
const HEALTH_TIMEOUT_MS = 3_000;
const NO_ANSWER = 'The database does not answer.';

export function publicListener(app: App, site: Site): RequestListener {
  return listenerOf(publicRoutes(app, site));
}

/** What the network sees. The order matters: what comes before the sign-in check is all that is open without it. */
export function publicRoutes(app: App, site: Site): Hono<Http> {
  return new Hono<Http>()
    .use((c, next) => {
      const { incoming, outgoing } = c.env;
      outgoing.setHeader('x-content-type-options', 'nosniff').setHeader('referrer-policy', 'same-origin');
      const refusal = refusalOf(incoming.headers, site);
      if (refusal) throw new UserError('forbidden', refusal);
      if (Number(incoming.headers['content-length']) > LIMITS.requestBytes && c.req.path !== UPLOADS_PATH) {
        throw new TRPCError({ code: 'PAYLOAD_TOO_LARGE', message: TOO_LARGE });
      }
      return next();
    })
    .get('/healthz', (c) => checkHealth(app, c))
    .get('/routine.schema.json', (c) => c.json<unknown>(ROUTINE_SCHEMA))
    .post('/api/v1/hooks/:routine', (c) => answerWebhook(app, c))
    .route('/', signInRoutes(app))
    .get('*', (c, next) => (isPublicPage(c.env.incoming.url ?? '') ? page(c) : next()))
    .use(async (c, next) => {
      const context = await identify(app, c).catch((error) => {
        // The pages and the command read the cause only from an answer in tRPC's own form.
        if (!c.req.path.startsWith(TRPC_PATH)) throw error;
        return toTrpcError(error, 'who is calling');
      });
      if (context instanceof TRPCError) return trpc(c, context);
      c.set('context', context);
      if (c.req.path.startsWith('/api/') || c.req.path === METRICS_PATH)
        c.env.outgoing.setHeader('cache-control', 'no-store');
      else if (!context.actor) return c.redirect(signInPageFor(c));
      // Each procedure checks for itself, and answers in tRPC's own way.
      if (!c.req.path.startsWith(TRPC_PATH)) authorised(context.actor, 'viewer');
      return next();
    })
    .all(`${TRPC_PATH}*`, (c) => trpc(c, c.var.context))
    .post('/api/auth/sign-out', async (c) => {
      setCookies(c, await (await app.accounts()).signOut(c.req.raw.headers));
      return c.json({});
    })
    .get(METRICS_PATH, (c) => serveMetrics(app, c))
    .all('/api/mcp', async (c) => (await import('./mcp/endpoint')).answerMcp(c.var.context, c.req.raw))
    .route('/api/v1', rest)
    .all('/api/*', noSuchRoute)
    .get('*', page);
}

/** What other commands see, through the socket in the data folder. Whoever can open that can read the key too. */
export function socketListener(context: () => Promise<Context>): RequestListener {
  return listenerOf(
    new Hono<Http>()
      .all(`${TRPC_PATH}*`, async (c) => trpc(c, await context()))
      .post('/api/v1/backup', async (c) => sendBackup(c, await context())),
  );
}

function listenerOf(routes: Hono<Http>): RequestListener {
  routes.onError(errorResponse).notFound(noSuchRoute);
  // Next and the model SDK need the real Request and Response.
  return getRequestListener(routes.fetch, { overrideGlobalObjects: false });
}

async function identify(app: App, c: HttpContext): Promise<Context> {
  const { authorization, cookie } = c.env.incoming.headers;
  const token = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
  async function findActor(): Promise<Actor | undefined> {
    if (token) return app.actorOfToken(token);
    return cookie ? (await app.accounts()).actorOfSession(c.req.raw.headers) : undefined;
  }
  return { app, actor: await findActor(), via: token ? 'api' : 'page', identifyAgain: findActor };
}

async function checkHealth({ database }: App, c: HttpContext): Promise<Response> {
  const status = await Promise.race([
    database.checkHealth().then(
      () => 'ok',
      (error) => outageIn(error)?.summary ?? NO_ANSWER,
    ),
    sleep(HEALTH_TIMEOUT_MS, NO_ANSWER, { ref: false }),
  ]);
  return c.json({ status }, status === 'ok' ? 200 : 503);
}

/** A browser that followed a link comes back to it. */
function signInPageFor({ req, env: { incoming } }: HttpContext): string {
  const isVisit = req.header('accept')?.includes('text/html') && incoming.url !== '/';
  return isVisit ? `/sign-in?next=${encodeURIComponent(incoming.url ?? '/')}` : '/sign-in';
}

async function serveMetrics(app: App, c: HttpContext): Promise<Response> {
  if (!app.metrics) return noSuchRoute(c);
  return c.text(await app.metrics.read(app), 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
}

async function trpc(c: HttpContext, context: Context | TRPCError): Promise<Response> {
  await nodeHTTPRequestHandler({
    router: appRouter,
    req: c.env.incoming,
    res: c.env.outgoing,
    path: c.req.path.slice(TRPC_PATH.length),
    maxBodySize: LIMITS.requestBytes,
    createContext: async () => (context instanceof TRPCError ? Promise.reject(context) : context),
  });
  return RESPONSE_ALREADY_SENT;
}

async function page(c: HttpContext): Promise<Response> {
  await servePage(c.env.incoming, c.env.outgoing);
  return RESPONSE_ALREADY_SENT;
}
