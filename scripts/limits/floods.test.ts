import { describe, expect, it } from 'vitest';
import { IS_HEAVY, served, shell } from './testing/served';

const MOST_MB = 1_500;
const SLOWEST_MS = 5_000;
const AT_LIMIT = { status: 'failed', error: { message: expect.stringContaining('limit of 256 MB') } };
const NO_HEAL = '    heal: false\n';
const LARGE = 'head -c 11000000 /dev/urandom | base64 -w 0';

const FLOODS = [
  ['short lines', shell('timeout 20 yes || true'), { status: 'succeeded' }],
  ['one endless line', shell('tr "\\0" x < /dev/zero', NO_HEAL), AT_LIMIT],
  ['large outputs in a fan-out', shell(LARGE, `${NO_HEAL}    for_each: "{{ (1..24) }}"\n`), AT_LIMIT],
];

describe.runIf(IS_HEAVY)('beside a flood', { timeout: 600_000 }, () => {
  it.each(FLOODS)('of %s, other runs go on and memory is bounded', async (name, flood, ending) => {
    // A run may keep 256 MB of outputs, and eight more are on their way to the database.
    const { run, finish, peakMb } = await served({ flood }, { env: { NODE_OPTIONS: '--max-old-space-size=1024' } });
    await run('small');
    const [before, startedAt] = [peakMb(), performance.now()];
    let report = null;
    const flooding = finish('flood').then(
      (ended) => (report = ended),
      (error) => (report = error),
    );
    const times = [];
    while (!report) {
      const start = performance.now();
      expect((await run('small')).status).toBe('succeeded');
      times.push(Math.round(performance.now() - start));
      await Promise.race([flooding, new Promise((resolve) => setTimeout(resolve, 100))]);
    }
    times.sort((a, b) => a - b);
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    console.log(
      `${name}: ${report.status} after ${seconds} s; a small run took ${times[times.length >> 1]} ms, at most ${times.at(-1)}; peak memory ${before} to ${peakMb()} MB`,
    );
    expect(report).toMatchObject(ending);
    expect(times.at(-1)).toBeLessThan(SLOWEST_MS);
    expect(peakMb()).toBeLessThan(MOST_MB);
  });
});
