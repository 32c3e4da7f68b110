import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { z } from 'zod';
import { EXPORT_FORMATS, exportHeals } from '@/server/services/healing/export';
import type { Http } from './http-context';
import { queryOf } from './rest-query';
import { appRouter } from './router';
import { healFilter } from './routers/healing';
import { authorised } from './trpc';

const exportQuery = z.looseObject({ format: z.enum(['ndjson', 'csv']).default('ndjson') });

export const restHeals = new Hono<Http>()
  .get('/report', async (c) => c.json(await appRouter.createCaller(c.var.context).healing.report(queryOf(c))))
  .get('/export', async (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'viewer');
    const { format, ...query } = exportQuery.parse(queryOf(c));
    const text = exportHeals(app, healFilter.parse(query), EXPORT_FORMATS[format]);
    const response = c.env.outgoing.writeHead(200, {
      'content-type': `${EXPORT_FORMATS[format].type}; charset=utf-8`,
      'content-disposition': `attachment; filename="heals.${format}"`,
      'content-security-policy': 'sandbox',
    });
    // A failure in mid-stream cuts the connection, which is how the client learns of it.
    await pipeline(Readable.from(text, { highWaterMark: 1 }), response).catch(() => {});
    return RESPONSE_ALREADY_SENT;
  });
