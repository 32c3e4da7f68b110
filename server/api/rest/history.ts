import { Hono } from 'hono';
import { z } from 'zod';
import { exportAudit } from '@/server/services/audit/log';
import { EXPORT_FORMATS } from '@/server/services/export-formats';
import { readJsonBody } from '../body';
import type { Http, HttpContext } from '../http-context';
import { auditFilter, auditPage } from '../routers/audit';
import { commentText } from '../routers/comments';
import { flag } from '../routers/inputs';
import { runFilter } from '../routers/runs';
import { authorised } from '../trpc';
import { exportQuery, sendExport } from './export';
import { procedures } from './procedures';
import { queryOf } from './query';

export const commentBody = z.strictObject({ text: commentText });
export const runQuery = runFilter.omit({ behind: true }).extend({ children: flag.optional() }).strict();

async function addComment(c: HttpContext, kind: 'run' | 'review', id: string): Promise<Response> {
  authorised(c.var.context.actor, 'operator');
  const { text } = commentBody.parse(await readJsonBody(c.env.incoming));
  return c.json(await procedures(c).comments.add({ kind, id, text }), 201);
}

// Where a route reads its input itself, the role comes first, so that a stranger learns nothing from a 400.
export const restHistory = new Hono<Http>()
  .get('/runs', async (c) => {
    authorised(c.var.context.actor, 'viewer');
    return c.json(await procedures(c).runs.list(runQuery.parse(queryOf(c, 'limit', 'version'))));
  })
  .get('/runs/:id/compare/:other', async (c) =>
    c.json(await procedures(c).runs.compare({ a: c.req.param('id'), b: c.req.param('other') })),
  )
  .get('/runs/:id/comments', async (c) =>
    c.json({ items: await procedures(c).comments.list({ kind: 'run', id: c.req.param('id') }) }),
  )
  .post('/runs/:id/comments', (c) => addComment(c, 'run', c.req.param('id')))
  .get('/reviews/:id/comments', async (c) =>
    c.json({ items: await procedures(c).comments.list({ kind: 'review', id: c.req.param('id') }) }),
  )
  .post('/reviews/:id/comments', (c) => addComment(c, 'review', c.req.param('id')))
  .get('/audit', async (c) => {
    authorised(c.var.context.actor, 'admin');
    return c.json(await procedures(c).audit.list(auditPage.strict().parse(queryOf(c, 'limit'))));
  })
  .get('/audit/export', (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'admin');
    const { format, ...query } = exportQuery.parse(queryOf(c));
    return sendExport(c, 'audit', format, exportAudit(app, auditFilter.strict().parse(query), EXPORT_FORMATS[format]));
  });
