import { request } from 'node:http';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import { testWorkspace } from '@/server/cli/testing/workspace';
import { CAPPED, IS_HEAVY, served, shell } from './testing/served';

const REFUSAL_MS = 20_000;
const STEP = 'workflow: [{ step: a, agent: set }]\n';
const NO_HEAL = '    heal: false\n';

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const padded = (bytes) => `${STEP}${'# padding\n'.repeat((bytes - STEP.length) / 10)}`;
const steps = (count) => `workflow:\n${lines(count, (index) => `  - { step: s${index}, agent: set }\n`)}`;
const nested = (depth) => `${STEP}x-a: ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}\n`;
const aliases = (count) => `${STEP}x-a: &a 1\nx-b: [${'*a, '.repeat(count)}]\n`;
const doubling = `${STEP}x-0: &a0 x\n${lines(50, (n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`)}`;
const chain = (name, depth) => ({
  ...Object.fromEntries(
    Array.from({ length: depth }, (_, n) => [`${name}${n}`, `workflow: [{ step: a, agent: ${name}${n + 1} }]`]),
  ),
  [`${name}${depth}`]: STEP,
});

const naming = (limit) => expect.stringContaining(limit);
const failedAt = (limit) => ({ status: 'failed', error: { message: naming(limit) } });
const SUCCEEDED = { status: 'succeeded' };

async function quickly(work) {
  const start = performance.now();
  const result = await work();
  if (IS_HEAVY) expect(performance.now() - start).toBeLessThan(REFUSAL_MS);
  return result;
}

describe('the command, under a cap on memory', { timeout: 240_000 }, () => {
  it.each([
    ['2 MB', () => [padded(LIMITS.routineBytes), padded(50 * LIMITS.routineBytes)]],
    ['64 levels', () => [nested(LIMITS.depth), nested(500_000)]],
    ['1,000 alias expansions', () => [aliases(LIMITS.aliasExpansions), doubling]],
    ...(IS_HEAVY ? [['5,000 steps', () => [steps(LIMITS.steps), steps(55_000)]]] : []),
  ])('runs a file at the limit of %s, and refuses one far past it', async (limit, texts) => {
    const [under, over] = texts();
    const { run } = await testWorkspace({ 'under.yaml': under, 'over.yaml': over }, { storage: false });
    expect(await run('run under.yaml --local', { env: CAPPED })).toMatchObject({ code: 0 });
    const refusal = await quickly(() => run('run over.yaml --local', { env: CAPPED }));
    expect(refusal).toMatchObject({ code: 2, stderr: naming(limit) });
  });
});

/** Sends `bytes` of the letter x in chunks, so that the server learns the size only by reading. */
function stream({ server, token }, path, bytes) {
  function* chunks() {
    for (let sent = 0; sent < bytes; sent += MEGABYTE) yield Buffer.alloc(Math.min(MEGABYTE, bytes - sent), 'x');
  }
  return new Promise((resolve, reject) => {
    const body = Readable.from(chunks());
    const sending = request(server.url + path, { method: 'POST', headers: { authorization: `Bearer ${token}` } });
    sending.on('error', reject).on('response', async (response) => {
      resolve({ status: response.statusCode, text: (await response.toArray()).join('') });
      body.destroy();
      sending.destroy();
    });
    body.pipe(sending);
  });
}

describe.runIf(IS_HEAVY)('the server, under a cap on memory', { timeout: 900_000 }, () => {
  it('takes 10,000 elements', async () => {
    const each =
      'inputs: { n: { type: integer } }\nworkflow: [{ step: a, agent: set, heal: false, for_each: "{{ (1..inputs.n) }}" }]';
    const { run } = await served({ each });
    expect(await run('each', { n: LIMITS.elements })).toMatchObject(SUCCEEDED);
    expect(await quickly(() => run('each', { n: 1_000_000 }))).toMatchObject(failedAt('limit of 10,000'));
  });

  it('takes child runs 8 deep', async () => {
    const { run, start } = await served({ ...chain('under', LIMITS.childDepth), ...chain('over', 100) });
    expect(await run('under0')).toMatchObject(SUCCEEDED);
    expect(await quickly(() => start('over0'))).toMatchObject({ status: 400, text: naming('limit of 8') });
  });

  it('takes a request of 10 MB', async () => {
    const site = await served({ takes: `inputs: { text: { type: string } }\n${STEP}` });
    expect(await site.run('takes', { text: 'x'.repeat(LIMITS.requestBytes - 100) })).toMatchObject(SUCCEEDED);
    const refusal = await quickly(() => stream(site, '/api/v1/routines/takes/runs', 100 * LIMITS.requestBytes));
    expect(refusal).toMatchObject({ status: 413, text: naming('limit of 10 MB') });
  });

  it('takes an output of 16 MB', async () => {
    const read = `${NO_HEAL}outputs: { size: "{{ workflow.a.output.stdout | size }}" }\n`;
    const size = LIMITS.outputBytes - 100;
    const { run } = await served({
      under: shell(`head -c ${size} /dev/zero | tr "\\0" x`, read),
      over: shell('tr "\\0" x < /dev/zero', read),
    });
    expect(await run('under')).toMatchObject({ ...SUCCEEDED, outputs: { size } });
    expect(await quickly(() => run('over'))).toMatchObject(failedAt('limit of 16 MB'));
  });

  // The floods go past this one.
  it('takes 256 MB of log', async () => {
    const { run, peakMb } = await served({
      under: shell(`head -c ${LIMITS.logBytes - 100} < <(yes "$(printf %099d 0)")`),
    });
    expect(await run('under')).toMatchObject(SUCCEEDED);
    expect(peakMb()).toBeLessThan(1_024);
  });

  it('takes an artifact of 1 GB', async () => {
    const sized = (bytes) =>
      `artifacts: [{ name: big, type: file, path: big.bin }]\n${shell(`truncate -s ${bytes} big.bin`, `${NO_HEAL}    outputs: [big]\n`)}`;
    const site = await served({ under: sized(LIMITS.artifactBytes), over: sized(100 * LIMITS.artifactBytes) });
    expect(await site.run('under')).toMatchObject(SUCCEEDED);
    expect(await quickly(() => site.run('over'))).toMatchObject(failedAt('limit of 1 GB'));
    expect(site.peakMb()).toBeLessThan(1_024);
  });

  it('refuses an upload once it passes 1 GB', async () => {
    const site = await served();
    const refusal = await stream(site, '/api/v1/uploads?name=a', 100 * LIMITS.artifactBytes);
    expect(refusal).toMatchObject({ status: 413, text: naming('limit of 1 GB') });
    expect(site.peakMb()).toBeLessThan(1_024);
  });
});
