import { Hono } from 'hono';
import { EXPORT_FORMATS } from '@/server/services/export-formats';
import { exportHeals } from '@/server/services/healing/export';
import type { Http } from '../http-context';
import { healFilter } from '../routers/healing';
import { authorised } from '../trpc';
import { exportQuery, sendExport } from './export';
import { procedures } from './procedures';
import { queryOf } from './query';

export const restHeals = new Hono<Http>()
  .get('/report', async (c) => c.json(await procedures(c).healing.report(queryOf(c))))
  .get('/export', (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'viewer');
    const { format, ...query } = exportQuery.parse(queryOf(c));
    return sendExport(c, 'heals', format, exportHeals(app, healFilter.parse(query), EXPORT_FORMATS[format]));
  });
