import { execFileSync } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '@/server/cli/testing/workspace';
import { cableTo } from '@/server/platform/database/testing/cable';
import { smallDisk } from '@/server/platform/database/testing/small-disk';
import { POSTGRES_URL, testStorage } from '@/server/platform/database/testing/storage';
import { IS_HEAVY, served, shell } from './testing/served';

const ROUTINES = {
  gated: shell(
    'echo once >> effects; until [ -e open ]; do sleep 0.1; done; head -c 30000000 /dev/urandom | base64; touch done',
  ),
};

async function cookieOf({ server }) {
  const answer = await fetch(server.link, { redirect: 'manual' });
  return answer.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}

async function expectNamed({ ask, start, workspace, server, token }, cause) {
  const big = { method: 'POST', body: execFileSync('head', ['-c', '900000', '/dev/urandom']) };
  const unavailable = { status: 503, text: expect.stringContaining(cause) };
  expect(await ask('/api/v1/uploads?name=a', big)).toMatchObject(unavailable);
  expect(await ask('/healthz')).toMatchObject(unavailable);
  return { start, workspace, server, token, unavailable };
}

async function expectRecovery({ ask, run, report, server }, accepted) {
  await eventually(async () => expect((await ask('/healthz')).status).toBe(200));
  await eventually(async () => expect(await run('small')).toMatchObject({ status: 'succeeded' }));
  for (const id of accepted) await eventually(async () => expect((await report(id)).status).toBe('succeeded'));
  const { code, stderr } = await server.stop('SIGTERM');
  expect(code).toBe(0);
  expect(stderr.split('\n').length).toBeLessThan(12);
}

describe.runIf(IS_HEAVY)('the real server', { timeout: 240_000 }, () => {
  it.skipIf(POSTGRES_URL)('waits out a full disk with what a step printed, and repeats nothing', async () => {
    const disk = await smallDisk(300);
    onTestFinished(disk.remove);
    const site = await served(ROUTINES, { env: { ROUTINELY_DATA_DIR: disk.dir } });
    const accepted = [(await site.start('gated')).json.id];
    await eventually(() => expect(site.workspace.has('effects')).toBe(true));

    disk.fill();
    site.workspace.write({ open: '' });
    await site.server.printed(/is full/);
    for (let tries = 0; tries < 200; tries++) {
      const { status, json } = await site.start('small');
      if (status === 200) accepted.push(json.id);
      else
        expect({ status, json }).toMatchObject({
          status: 503,
          json: { error: { message: expect.stringContaining('disk is full') } },
        });
    }
    await expectNamed(site, 'disk is full');
    expect(await site.command('run small')).toMatchObject({ code: 1, stderr: expect.stringContaining('disk is full') });
    await new Promise((resolve) => setTimeout(resolve, 12_000));

    disk.free();
    await expectRecovery(site, accepted);
    expect(site.workspace.lines('effects')).toEqual(['once']);
  });

  it.runIf(POSTGRES_URL).each(['cut', 'silence'])('names a lost database (%s) on every way in', async (fault) => {
    const cable = await cableTo((await testStorage()).env.ROUTINELY_DATABASE_URL);
    onTestFinished(cable.remove);
    const waits = shell('sleep 3', '    idempotent: true\n');
    const site = await served({ waits }, { env: { ROUTINELY_DATABASE_URL: cable.url } });
    const cookie = await cookieOf(site);
    const accepted = [(await site.start('waits')).json.id];

    cable[fault]();
    const { unavailable } = await expectNamed(site, 'The database does not answer.');
    const remote = { ROUTINELY_URL: site.server.url, ROUTINELY_TOKEN: site.token };
    const [rest, trpc, page, viaServer, direct] = await Promise.all([
      site.start('small'),
      site.ask('/api/trpc/session.me', { headers: { cookie } }),
      site.ask('/runs', { headers: { cookie, accept: 'text/html' } }),
      site.workspace.run('runs list', { env: remote }),
      site.command('runs list'),
    ]);
    expect([rest, trpc, page]).toMatchObject([unavailable, unavailable, unavailable]);
    expect(trpc.json.error.data.code).toBe('SERVICE_UNAVAILABLE');
    expect(page.text).toContain('<h1');
    expect(viaServer).toMatchObject({ code: 1, stderr: expect.stringContaining('The database does not answer.') });
    expect(direct).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot use the Postgres server') });

    cable.mend();
    await expectRecovery(site, accepted);
  });
});
