import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEGABYTE } from '@/lib/limits';
import { formatNumber } from '@/lib/words';
import { p95, type Report, type Suite, timeMs } from '../measure';
import { inProject } from '../project';

const SIZES = [
  { runs: 1_000, artifactMb: 10 },
  { runs: 10_000, artifactMb: 100 },
];
const RUNS_AT_ONCE = 50;

const ORDER = `
inputs: { order: { type: string } }
workflow:
  - { step: read, agent: set, inputs: { order: "{{ inputs.order }}" } }
  - { step: price, agent: set, depends_on: [read], inputs: { note: "For {{ workflow.read.output.order }}" } }`;

const BUILD = `
inputs: { mb: { type: integer } }
artifacts: [{ name: big, type: file, path: big.bin }]
workflow:
  - { step: make, agent: shell, inputs: { command: "seq {{ mb }}0000; head -c {{ mb }}M /dev/urandom > big.bin" }, outputs: [big] }`;

// Each command leaves the most memory that it had in a file.
const NOTE_PEAK = `import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;
const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(NOTE_PEAK)}`;

export const backup: Suite = async (report) => {
  for (const size of SIZES) await measure(size, report);
};

function measure({ runs, artifactMb }: (typeof SIZES)[number], report: Report): Promise<void> {
  const size = `${formatNumber(runs)} runs, ${artifactMb} MB`;
  const figure = (what: string, value: number, unit: string, via: 'command' | 'REST' = 'command') =>
    report({ what: `${what}, ${size}`, via, value, unit });

  return inProject(
    async ({ dir, define, command, serving }) => {
      async function timed(what: string, ...args: string[]): Promise<{ bytes: number; rows: { Run: number } }> {
        let output = '';
        const ms = await timeMs(async () => (output = await command(...args, '--json')));
        figure(what, ms / 1000, 's');
        figure(`${what}: peak memory`, Number(readFileSync(join(dir, 'peak'), 'utf8')) / 1024, 'MB');
        return JSON.parse(output);
      }

      define('order', ORDER);
      define('build', BUILD);
      await serving(async (server) => {
        for (let done = 0; done < runs; done += RUNS_AT_ONCE)
          await Promise.all(
            Array.from({ length: RUNS_AT_ONCE }, () => server.run('order', { order: crypto.randomUUID() })),
          );
        await server.run('build', { mb: artifactMb });

        const idleMb = server.memoryMb();
        let [peakMb, isOver] = [idleMb, false];
        const saving = timed('backup of a server', 'backup', 'served').finally(() => (isOver = true));
        saving.catch(() => {});
        const waits: number[] = [];
        while (!isOver) {
          waits.push(await timeMs(() => server.run('order', { order: 'meanwhile' })));
          if (waits.length % 10 === 1) peakMb = Math.max(peakMb, server.memoryMb());
        }
        await saving;
        figure('a run meanwhile, p95', p95(waits), 'ms', 'REST');
        figure("the server's extra memory", peakMb - idleMb, 'MB');
      });
      const saved = await timed('backup', 'backup', 'stopped');
      figure('the file', saved.bytes / MEGABYTE, 'MB');
      await timed('restore', 'restore', 'stopped', '--replace', '--moved');
      const again = JSON.parse(await command('backup', 'again', '--json'));
      if (again.rows.Run !== saved.rows.Run || saved.rows.Run < runs) throw new Error('Runs were lost.');
    },
    { NODE_OPTIONS },
  );
}
