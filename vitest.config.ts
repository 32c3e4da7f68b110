import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { LATE_TIERING_FLAG } from './server/platform/database/wasm-tiering.ts';

export default defineConfig({
  resolve: { alias: { '@/': `${import.meta.dirname}/` } },
  test: {
    include: ['{lib,server,components,docs,examples,library,scripts,faults}/**/*.test.ts'],
    globalSetup: 'server/platform/database/testing/template.ts',
    // Agents and rules are read from the home folder too, and a developer's own must not reach a test.
    env: { HOME: join(tmpdir(), `routinely-no-home-${process.pid}`) },
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: availableParallelism(),
    execArgv: [LATE_TIERING_FLAG],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
