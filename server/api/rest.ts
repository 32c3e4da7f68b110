import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { z } from 'zod';
import type { DecisionResult } from '@/lib/review/decision';
import { didYouMean } from '@/lib/routine/suggest';
import { fileStepId, isParent } from '@/lib/run/elements';
import { UserError } from '@/server/platform/errors';
import { logText } from '@/server/services/logs';
import { describeRun } from '@/server/services/run-history';
import { readJsonBody } from './body';
import type { Http, HttpContext } from './http-context';
import { restArtifacts } from './rest-artifacts';
import { restEvents } from './rest-events';
import { restHeals } from './rest-heals';
import { restHistory } from './rest-history';
import { restPeople } from './rest-people';
import { restPublishing } from './rest-publishing';
import { restSchedules } from './rest-schedules';
import { restSecrets } from './rest-secrets';
import { appRouter } from './router';
import { environment, jsonObject } from './routers/inputs';
import { logName } from './routers/logs';
import { decision, reviewFilter } from './routers/reviews';
import { authorised } from './trpc';

// Strict, so that a misspelt "input" or "wiat" is an error and not a run with the defaults.
const startBody = z.strictObject({
  inputs: jsonObject.optional(),
  environment: environment.optional(),
  wait: z.boolean().optional(),
});
const resumeBody = z.strictObject({ from: z.array(z.string()).optional() });
const reviewQuery = z.partialRecord(
  z.enum(['state', 'mine', 'kind', 'routine', 'step', 'error_type', 'run', 'cursor', 'limit']),
  z.string(),
);

/** A decision's own keys lie beside `comment`. The role comes first, so that a stranger learns nothing from a 400. */
async function decisionIn(c: HttpContext, isBulk = false) {
  authorised(c.var.context.actor, 'operator');
  const body = z.looseObject({
    comment: z.string().optional(),
    ids: isBulk ? z.array(z.string()) : z.never().optional(),
    hash: (isBulk ? z.never() : z.string()).optional(),
    hashes: (isBulk ? z.record(z.string(), z.string()) : z.never()).optional(),
  });
  const { comment, ids, hash, hashes, ...rest } = body.parse(await readJsonBody(c.env.incoming));
  return { comment, ids, hash, hashes, decision: decision.parse(rest) };
}

function onlyResult([result]: DecisionResult[]): DecisionResult | undefined {
  if (result?.ok === false) throw new UserError(result.code, result.message, result.problems);
  return result;
}

function procedures(c: HttpContext, signal?: AbortSignal): ReturnType<typeof appRouter.createCaller> {
  return appRouter.createCaller(c.var.context, { signal });
}

/** The procedures again, for scripts. */
export const rest = new Hono<Http>()
  .route('/', restArtifacts)
  .route('/heals', restHeals)
  .route('/', restEvents)
  .route('/', restHistory)
  .route('/', restPeople)
  .route('/', restPublishing)
  .route('/secrets', restSecrets)
  .route('/schedules', restSchedules)
  .post('/routines/:name/runs', async (c) => {
    const body = startBody.parse(await readJsonBody(c.env.incoming));
    const request = { ...body, routine: c.req.param('name'), idempotencyKey: c.req.header('idempotency-key') };
    return c.json(await procedures(c, c.req.raw.signal).runs.execute(request));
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
  .post('/runs/:id/steps/:step/decide', async (c) => {
    const { id: run, step } = c.req.param();
    return c.json(onlyResult(await procedures(c).reviews.decide({ ...(await decisionIn(c)), run, step })));
  })
  .get('/reviews', async (c) => {
    const given = Object.entries(reviewQuery.parse(c.req.query())).filter(([, value]) => value);
    const { limit, mine, error_type: errorType, ...filter } = Object.fromEntries(given);
    const flag = z.object({ mine: z.stringbool().optional() }).parse({ mine });
    const parsed = reviewFilter.parse({ ...filter, ...flag, errorType, limit: limit && Number(limit) });
    return c.json(await procedures(c).reviews.list(parsed));
  })
  .get('/reviews/:id', async (c) => c.json(await procedures(c).reviews.get(c.req.param())))
  .post('/reviews/decide', async (c) =>
    c.json({ items: await procedures(c).reviews.decide(await decisionIn(c, true)) }),
  )
  .post('/reviews/:id/assign', async (c) => {
    authorised(c.var.context.actor, 'operator');
    const { to } = z.strictObject({ to: z.string().nullable() }).parse(await readJsonBody(c.env.incoming));
    return c.json(await procedures(c).reviews.assign({ ...c.req.param(), to }));
  })
  .post('/reviews/:id/claim', async (c) => c.json(await procedures(c).reviews.claim(c.req.param())))
  .post('/reviews/:id/decide', async (c) => {
    const request = { ...(await decisionIn(c)), ids: [c.req.param('id')] };
    return c.json(onlyResult(await procedures(c).reviews.decide(request)));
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
