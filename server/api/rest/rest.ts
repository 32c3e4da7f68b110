import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { didYouMean } from '@/lib/routine/suggest';
import { fileStepId, isParent } from '@/lib/run/elements';
import { UserError } from '@/server/platform/errors';
import { describeRun } from '@/server/services/runs/history';
import { logText } from '@/server/services/runs/logs';
import { readJsonBody } from '../body';
import type { Http } from '../http-context';
import { logName } from '../routers/logs';
import { authorised } from '../trpc';
import { restAgents } from './agents';
import { restArtifacts } from './artifacts';
import { sendBackup } from './backup';
import { restEvents } from './events';
import { restHeals } from './heals';
import { restHistory } from './history';
import { restPeople } from './people';
import { procedures } from './procedures';
import { restPublishing } from './publishing';
import { restReviews } from './reviews';
import { planBody, resumeBody, startBody } from './run-bodies';
import { restSchedules } from './schedules';
import { restSecrets } from './secrets';

/** The procedures again, for scripts. */
export const rest = new Hono<Http>()
  .route('/agents', restAgents)
  .route('/', restArtifacts)
  .route('/', restReviews)
  .route('/heals', restHeals)
  .route('/', restEvents)
  .route('/', restHistory)
  .route('/', restPeople)
  .route('/', restPublishing)
  .route('/secrets', restSecrets)
  .route('/schedules', restSchedules)
  .get('/workers', async (c) => c.json({ items: await procedures(c).workers.list() }))
  .post('/routines/:name/runs', async (c) => {
    const body = startBody.parse(await readJsonBody(c.env.incoming));
    const request = { ...body, routine: c.req.param('name'), idempotencyKey: c.req.header('idempotency-key') };
    return c.json(await procedures(c, c.req.raw.signal).runs.execute(request));
  })
  .post('/routines/:name/plan', async (c) => {
    const body = planBody.parse(await readJsonBody(c.env.incoming));
    return c.json(await procedures(c).runs.plan({ ...body, routine: c.req.param('name') }));
  })
  .post('/backup', (c) => sendBackup(c, c.var.context))
  .get('/openapi.json', async (c) => {
    const { openApiDocument } = await import('../openapi/document');
    return c.json(await openApiDocument(c.var.context.app));
  })
  .get('/routines', async (c) => {
    const { routines } = await procedures(c).routines.list();
    return c.json({ items: routines.map(({ name, description, file }) => ({ name, description, file })) });
  })
  .get('/runs/:id', async (c) => c.json(await procedures(c).runs.report(c.req.param())))
  .post('/runs/:id/cancel', async (c) => {
    await procedures(c).runs.cancel(c.req.param());
    return c.json(await procedures(c).runs.report(c.req.param()), 202);
  })
  .post('/runs/:id/resume', async (c) => {
    await procedures(c).runs.resume({ ...c.req.param(), ...resumeBody.parse(await readJsonBody(c.env.incoming)) });
    return c.json(await procedures(c).runs.report(c.req.param()), 202);
  })
  .get('/runs/:id/log', async (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'viewer');
    const log = logName.parse({ ...c.req.param(), step: c.req.query('step') || undefined });
    // Fails for an unknown run, and so proves that the id is fit for a header.
    const { steps } = (await describeRun(app, log.id)).snapshot.routine;
    const step = steps.find(({ id }) => id === fileStepId(log.step ?? ''));
    if (log.step !== undefined && !step) {
      const hint = didYouMean(
        log.step,
        steps.map(({ id }) => id),
      );
      throw new UserError('not-found', `The run has no step "${log.step}".${hint}`);
    }
    const response = c.env.outgoing.writeHead(200, {
      'content-type': 'text/plain; charset=utf-8',
      'content-disposition': `attachment; filename="${log.id}.log"`,
      'content-security-policy': 'sandbox',
    });
    // A failure in mid-stream cuts the connection, which is how the client learns of it.
    await pipeline(Readable.from(logText(app, log, step && isParent(step)), { highWaterMark: 1 }), response).catch(
      () => {},
    );
    return RESPONSE_ALREADY_SENT;
  });
