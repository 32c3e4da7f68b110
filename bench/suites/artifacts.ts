import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MEGABYTE } from '@/lib/limits';
import { type Suite, timeMs } from '../measure';
import { type BenchServer, inProject, POSTGRES_URL } from '../project';

/** The embedded database keeps its own buffers in the server's process, so its figure has no budget. */
const SIZE_MB = POSTGRES_URL ? 500 : 100;

// The file is removed between the two steps, so the second must get it from the database.
const ROUND_TRIP = `
inputs: { mb: { type: integer } }
artifacts: [{ name: big, type: file, path: big.bin }]
workflow:
  - { step: make, agent: shell, inputs: { command: "head -c {{ mb }}M /dev/urandom > big.bin" }, outputs: [big] }
  - { step: lose, agent: shell, inputs: { command: rm big.bin }, depends_on: [make] }
  - { step: read, agent: shell, inputs: { command: test -s big.bin }, depends_on: [lose, big] }
outputs: { sha256: "{{ artifacts.big.sha256 }}" }`;

async function hashOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest('hex');
}

async function peakMb(server: BenchServer, work: () => Promise<void>): Promise<number> {
  let [peak, isOver] = [0, false];
  const working = work().finally(() => {
    isOver = true;
  });
  working.catch(() => {});
  for (; !isOver; await sleep(100)) peak = Math.max(peak, server.memoryMb());
  await working;
  return peak;
}

export const artifacts: Suite = (report) =>
  inProject(async ({ dir, define, serving }) => {
    define('round-trip', ROUND_TRIP);
    await serving(async (server) => {
      await server.run('round-trip', { mb: 1 });
      const idleMb = server.memoryMb();
      const speed = (what: string, ms: number) =>
        report({ what: `${what}, ${SIZE_MB} MB`, via: 'REST', value: (SIZE_MB * 1000) / ms, unit: 'MB/s' });

      const peak = await peakMb(server, async () => {
        let [id, stored, downloaded]: unknown[] = [];
        const runMs = await timeMs(async () => {
          const run = await server.run('round-trip', { mb: SIZE_MB });
          [id, stored] = [run.id, run.outputs.sha256];
        });
        speed('write, store and restore', runMs);
        const downloadMs = await timeMs(async () => {
          const { body } = await server.get(`/runs/${id}/artifacts/big`);
          downloaded = await hashOf(body as unknown as AsyncIterable<Uint8Array>);
        });
        speed('download', downloadMs);
        const restored = await hashOf(createReadStream(join(dir, 'big.bin'), { highWaterMark: MEGABYTE }));
        if (downloaded !== stored || restored !== stored)
          throw new Error('The artifact did not come back as it went in.');
      });
      const budget = POSTGRES_URL ? { atMost: 150 } : undefined;
      report({ what: `extra memory, ${SIZE_MB} MB in and out`, via: 'REST', value: peak - idleMb, unit: 'MB', budget });
    });
  });
