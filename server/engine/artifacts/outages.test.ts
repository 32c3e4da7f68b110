import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

const building = (keys = '') => `
artifacts: [{ name: app, type: file, path: app }]
workflow:
  - { step: build, agent: shell, ${keys} inputs: { command: "echo x >> calls; printf built > app" }, outputs: [app] }
  - { step: use, agent: shell, inputs: { command: "cat {{ artifacts.app.path }}" } }`;

/** A run whose store refuses its first few uses. */
async function withOutage(yaml, failures) {
  const run = await shelveRun(memoryShelf, yaml, {});
  const { blobs } = run.engine.artifacts;
  const sizeOf = (sha256) => (failures-- > 0 ? Promise.reject(new Error('Connection lost')) : blobs.sizeOf(sha256));
  const flaky = { sizeOf, put: (source) => blobs.put(source), read: (sha256) => blobs.read(sha256) };
  run.engine.artifacts = { ...run.engine.artifacts, blobs: flaky };
  return run;
}

test('a short outage of the store is sat out', async () => {
  const run = await withOutage(building(), 3);
  expect([(await run.drive()).steps.use.output.stdout, await run.readFile('calls')]).toEqual(['built', 'x\n']);
});

test.each([
  ['', 'x\n'],
  ['for_each: [1, 2],', 'x\nx\n'],
  ['repeat: { until: index == 1, max: 2 },', 'x\nx\n'],
])('after a long one, a resume stores the work of a step %s and does not repeat it', async (keys, calls) => {
  const run = await withOutage(building(keys), 4);
  expect((await run.drive()).error.message).toContain('a resume only stores it');
  expect([(await run.resume()).steps.use.output.stdout, await run.readFile('calls')]).toEqual(['built', calls]);
});

test('the step runs again when it is named, or when its file has changed since', async () => {
  const [named, changed] = [await withOutage(building(), 4), await withOutage(building(), 4)];
  await Promise.all([named.drive(), changed.drive()]);
  expect([(await named.resume('build')).status, await named.readFile('calls')]).toEqual(['succeeded', 'x\nx\n']);
  writeFileSync(join(changed.engine.workDir, 'app'), 'of another run');
  expect((await changed.resume()).error.message).toContain('app has changed since the step wrote it');
  expect((await changed.resume()).steps.use.output.stdout).toBe('built');
});

test('an upload outlasts a 503 and a dropped connection', async () => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const count = bodies.push(await text(request));
    if (count === 1) request.socket.destroy();
    else response.writeHead(count === 2 ? 503 : 200).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const place = `type: s3-object, bucket: apps, key: app, endpoint: 'http://127.0.0.1:${server.address().port}'`;
  const run = await shelveRun(memoryShelf, building().replace('type: file', place), {});
  expect([(await run.drive()).status, bodies]).toEqual(['succeeded', ['built', 'built', 'built']]);
});
